"""Sets each implementation beside the closest one of another organisation, or of the previous round."""

import posixpath
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from mlaudit._base.groups import group_by
from mlaudit._history.versions import latest_names
from mlaudit._model.report import Implementation, Report, SourceFile
from mlaudit._output.patches import Patch, patch_between

_WEIGHT_OF_AN_UNUSED_LINE = 0.1  # of the other's, which a reviewer need not read
_LEAST_SHARED = 0.2  # of its lines, for another to be worth reading it against
_MOST_LINES_ON_A_PAGE = 150_000  # later files are only named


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
        pairs = dict(self._paired(own, closest))
        differing = [
            FileDifference(name, other, *self._patch(closest.files.get(other or ""), own.files[name], name))
            for name, other in pairs.items()
            if other is None or closest.files[other].digest != own.files[name].digest
        ]
        only_there = sorted(closest.files.keys() - set(pairs.values()))
        return Comparison(own, lines, closest, id(closest) in self._earlier, differing, only_there)

    def _closest(self, own: Implementation) -> Implementation | None:
        """Of its benchmark. A new benchmark's code may come from another's."""
        others = [
            each for each in self._all if each.organisation != own.organisation or id(each) in self._earlier
        ]
        alike = [each for each in others if _benchmark_of(each) == _benchmark_of(own)]
        lines = self._lines[id(own)]
        shared = {id(each): len(lines & self._lines[id(each)]) for each in alike or others}
        related = [each for each in alike or others if shared[id(each)] > _LEAST_SHARED * len(lines)]
        return max(
            related, key=lambda each: _closeness(shared[id(each)], len(self._lines[id(each)])), default=None
        )

    def _paired(self, own: Implementation, other: Implementation) -> Iterator[tuple[str, str | None]]:
        """Each file with its counterpart: at its path, a copy, a namesake, or one that is much like it."""
        copies = {file.digest: name for name, file in other.files.items()}
        by_name = group_by(other.files, posixpath.basename)
        by_suffix = group_by(other.files, _suffix_of)
        for name, file in own.files.items():
            if name in other.files:
                yield name, name
            elif file.digest in copies:
                yield name, copies[file.digest]
            else:
                namesakes = by_name.get(posixpath.basename(name))
                yield name, self._most_like(file, namesakes or by_suffix.get(_suffix_of(name), []), other)

    def _most_like(self, file: SourceFile, names: list[str], other: Implementation) -> str | None:
        lines = self._line_set(file)
        differing = {name: len(lines ^ self._line_set(other.files[name])) for name in names}
        nearest = min(names, key=differing.__getitem__, default=None)
        return nearest if nearest and differing[nearest] < len(lines) else None

    def _new_patch(
        self, old: SourceFile | None, new: SourceFile, name: str
    ) -> tuple[Patch | None, int | None]:
        patch = patch_between(old, new, name)
        if patch is None or len(patch.lines) > self._lines_left:
            return patch, None
        self._lines_left -= len(patch.lines)
        self.patches.append(patch)
        return patch, len(self.patches) - 1


def _line_set(file: SourceFile) -> frozenset[str]:
    return frozenset(filter(None, map(str.strip, (file.text or "").split("\n"))))


def _closeness(shared_lines: int, lines_of_other: int) -> float:
    return shared_lines - _WEIGHT_OF_AN_UNUSED_LINE * (lines_of_other - shared_lines)


def _benchmark_of(implementation: Implementation) -> str | None:
    name = implementation.benchmark
    return latest_names().get(name, name) if name else None


def _suffix_of(name: str) -> str:
    return posixpath.splitext(name)[1]
