"""A digest of the files that a waiver or a decision was given for."""

import functools
import hashlib
import os
from collections.abc import Collection, Iterator
from pathlib import Path

from mlaudit._base.files import database_around, digest_of_file, relative_name
from mlaudit._check.code.submitted import Submitted
from mlaudit._check.result.power.folder import power_logs_of
from mlaudit._model.decisions import Decision
from mlaudit._model.faults import Waiver
from mlaudit._packages.code import PackageCode
from mlaudit._packages.layout import Layout, ResultFolder
from mlaudit._packages.names import SCALING_FILE, system_file
from mlaudit._packages.passed_over import KEPT_BY_TOOLS
from mlaudit._rules.codes import ABOUT_SCALING, ABOUT_THE_CODE, ABOUT_THE_SYSTEM
from mlaudit._rules.ruleset import Ruleset

_DECISION = "decision"  # in place of a finding's code


class Digests:
    def __init__(self, layout: Layout, root: Path, rulesets: Collection[Ruleset]) -> None:
        self._root = root
        self._rulesets = rulesets
        self._places = {relative_name(place.location, root): place for place in layout.folders}
        self._entries = {relative_name(each.file, root): each for each in layout.entries}
        self._of_file = functools.cache(digest_of_file)
        self._code_of = functools.cache(PackageCode)

    def of(self, entry: Waiver | Decision) -> str | None:
        """Of all that it rests on. None where no file does."""
        return self._digest(self._files(entry.result, entry.code if isinstance(entry, Waiver) else _DECISION))

    def holds(self, entry: Waiver | Decision) -> bool:
        """A stored digest may be of the logs alone."""
        if entry.digest is None or entry.digest == self.of(entry):
            return True
        return entry.digest == self._digest(self._files(entry.result, code=None))

    def _files(self, path: str, code: str | None) -> list[Path]:
        location = self._root / path
        if path in self._places:
            return list(self._of_result(self._places[path], code)) or _files_under(location)
        if path in self._entries:
            return [self._entries[path].file, self._entries[path].record]
        if inside := [place for place in self._places.values() if place.package == location]:
            return [file for place in inside for file in self._of_result(place, code)]
        return _files_under(location) if location.is_dir() else [location]

    def _of_result(self, place: ResultFolder, code: str | None) -> Iterator[Path]:
        for log in place.logs:
            yield from _files_under(log) if log.is_dir() else [database_around(log) or log]
        for log in place.logs:
            yield from power_logs_of(log)
        if code in ABOUT_SCALING:
            yield place.folder / SCALING_FILE
        if code in ABOUT_THE_CODE and place.package:
            files = (Submitted(self._code_of(place.package, each), place).files for each in self._rulesets)
            yield from (place.package / file for file in sorted({file for own in files for file in own}))
        if code in (*ABOUT_THE_SYSTEM, _DECISION) and place.package and place.system:
            yield from sorted({system_file(place.package, place.system, each) for each in self._rulesets})

    def _digest(self, files: list[Path]) -> str | None:
        try:
            digests = [self._of_file(file) for file in files if file.is_file()]
        except OSError:  # which the check itself reports
            return None
        return f"sha256:{hashlib.sha256(b''.join(digests)).hexdigest()}" if digests else None


def _files_under(top: Path) -> list[Path]:
    files = []
    for folder, folders, names in os.walk(top):
        folders[:] = sorted(set(folders) - KEPT_BY_TOOLS)
        files += [Path(folder, name) for name in sorted(names)]
    return files
