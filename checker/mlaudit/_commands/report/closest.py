"""Sets each implementation beside the closest one of another organisation, or of the previous round."""

import posixpath
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from mlaudit._history.versions import latest_names
from mlaudit._model.report import Implementation, Report, SourceFile
from mlaudit._output.patches import Patch, patch_between

_WEIGHT_OF_AN_UNUSED_LINE = 0.1  # of the other's, which a reviewer need not read
_LEAST_SHARED = 0.2  # of its lines, for another to be worth reading it against
_NEARLY_ALL = 0.9  # then no other benchmark is searched
_MOST_FILES = 100  # of an implementation whose lines are compared
_MOST_CANDIDATES = 200  # for the counterpart of a file
_MOST_LINES_ON_A_PAGE = 200_000  # later files are only named


class FileDifference(NamedTuple):
    name: str
    counterpart: str | None  # its name in the other implementation
    patch: Patch | None  # None where the lines cannot be compared
    patch_id: int | None  # by which the page has its lines, once for all copies


class Comparison(NamedTuple):
    implementation: Implementation
    lines: int
    closest: Implementation | None = None
    is_earlier: bool = False  # the closest is of the previous round
    differing: Sequence[FileDifference] = ()
    not_compared: Sequence[str] = ()  # further files that differ
    only_there: Sequence[str] = ()

    @property
    def lines_that_differ(self) -> int:
        return sum(each.patch.added + each.patch.removed for each in self.differing if each.patch)


class CodeComparisons:
    def __init__(self, report: Report) -> None:
        self.patches: list[Patch] = []
        self._lines_left = _MOST_LINES_ON_A_PAGE
        self._line_set = cache(_line_set)
        self._patch = cache(self._new_patch)
        self._earlier = set(map(id, report.earlier_implementations))
        self._all = [*report.implementations, *report.earlier_implementations]
        self._lines = {
            id(each): frozenset().union(*map(self._line_set, each.files.values())) for each in self._all
        }
        self.comparisons = list(map(self._compared, report.implementations))

    def _compared(self, own: Implementation) -> Comparison:
        lines = sum(len(file.text.splitlines()) for file in own.files.values() if file.text)
        closest = self._closest(own)
        if closest is None:
            return Comparison(own, lines)
        digests = {file.digest for file in closest.files.values()}
        changed = [
            name for name, file in own.files.items() if not _has_its_copy(name, file, closest, digests)
        ]
        differing = []
        for name in changed[:_MOST_FILES]:
            counterpart = self._counterpart(name, own.files[name], closest)
            patch = self._patch(closest.files[counterpart] if counterpart else None, own.files[name], name)
            differing.append(FileDifference(name, counterpart, *patch))
        used = {*own.files, *(each.counterpart for each in differing)}
        own_digests = {file.digest for file in own.files.values()}
        only_there = [
            name
            for name, file in closest.files.items()
            if name not in used and file.digest not in own_digests
        ]
        is_earlier = id(closest) in self._earlier
        return Comparison(own, lines, closest, is_earlier, differing, changed[_MOST_FILES:], only_there)

    def _closest(self, own: Implementation) -> Implementation | None:
        """Mostly of its own benchmark, but a new benchmark's code may come from another's."""
        others = [
            each for each in self._all if each.organisation != own.organisation or id(each) in self._earlier
        ]
        alike = [each for each in others if _benchmark_of(each) == _benchmark_of(own)]
        return self._closest_among(alike, own, _NEARLY_ALL) or self._closest_among(others, own, _LEAST_SHARED)

    def _closest_among(
        self, others: Sequence[Implementation], own: Implementation, least_share: float
    ) -> Implementation | None:
        lines = self._lines[id(own)]
        closeness = {}
        for index, other in enumerate(others):
            shared = len(lines & self._lines[id(other)])
            if shared > least_share * len(lines):
                unused = len(self._lines[id(other)]) - shared
                closeness[index] = shared - _WEIGHT_OF_AN_UNUSED_LINE * unused
        return others[max(closeness, key=closeness.__getitem__)] if closeness else None

    def _counterpart(self, name: str, file: SourceFile, other: Implementation) -> str | None:
        """The file at its path, or else the one that is most like it, if that is less to read than itself."""
        if name in other.files:
            return name
        namesakes = [each for each in other.files if posixpath.basename(each) == posixpath.basename(name)]
        candidates = namesakes or [each for each in other.files if _suffix_of(each) == _suffix_of(name)]
        lines = self._line_set(file)
        apart = {
            each: len(lines ^ self._line_set(other.files[each])) for each in candidates[:_MOST_CANDIDATES]
        }
        nearest = min(apart, key=apart.__getitem__, default=None)
        return nearest if nearest and apart[nearest] < len(lines) else None

    def _new_patch(
        self, old: SourceFile | None, new: SourceFile, name: str
    ) -> tuple[Patch | None, int | None]:
        patch = patch_between(old, new, name)
        if patch is None or len(patch.lines) > self._lines_left:
            return patch, None
        self._lines_left -= len(patch.lines)
        self.patches.append(patch)
        return patch, len(self.patches) - 1


def _has_its_copy(name: str, file: SourceFile, other: Implementation, digests: set[bytes]) -> bool:
    """At its own path. Only where the other has no such path does a copy elsewhere count."""
    return other.files[name].digest == file.digest if name in other.files else file.digest in digests


def _line_set(file: SourceFile) -> frozenset[int]:
    return frozenset(map(hash, filter(None, map(str.strip, (file.text or "").split("\n")))))


def _benchmark_of(implementation: Implementation) -> str | None:
    name = implementation.benchmark
    return latest_names().get(name, name) if name else None


def _suffix_of(name: str) -> str:
    return posixpath.splitext(name)[1]
