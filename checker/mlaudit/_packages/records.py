"""Finds the records of any tool under a path, and says which of them make up one result."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from mlaudit._base.files import database_around, relative_name, why_unreadable
from mlaudit._base.groups import group_by, unique
from mlaudit._base.words import suggest
from mlaudit._readers import Folder, Query, readers_for
from mlaudit._rules.spec import EACH_FOLDER

from .layout import Listing, PassedOver
from .names import POWER_FOLDER, is_code_folder, is_log_name, once_each
from .package import is_package
from .passed_over import KEPT_BY_TOOLS, if_too_deep

_NEVER_SEARCHED = {*KEPT_BY_TOOLS, "__pycache__", "node_modules", "site-packages"}


class Record(NamedTuple):
    path: Path
    format: str
    target: Path  # the checked path under which it was found


class RecordFinder:
    """A record is found once, whatever the paths and links that lead to it."""

    def __init__(self, query: Query) -> None:
        self.passed_over: list[PassedOver] = []
        self._query = query
        self._readers = readers_for(query.how)
        self._seen: set[str] = set()

    def under(self, target: Path, copy: Path | None = None) -> list[Record]:
        """`copy` is read in place of a pipe."""
        found: Iterator[tuple[Path, str]]
        if target.is_dir():
            found = self._in_folder(target, searched=set())
        elif store := database_around(target):
            found = self._in_store(store, target)
        else:
            found = (
                (target if copy else path, name)
                for path, name in self._in_file(copy or target, is_named=True)
            )
        return [Record(path, name, target) for path, name in found]

    def is_new(self, record: Record) -> bool:
        identity = os.path.realpath(record.path)
        is_new = identity not in self._seen
        self._seen.add(identity)
        return is_new

    def _in_file(self, file: Path, is_named: bool) -> Iterator[tuple[Path, str]]:
        try:
            for reader in self._readers:
                if paths := reader.records_in_file(file, self._query, is_named=is_named):
                    yield from ((path, reader.name) for path in paths)
                    return
        except OSError as error:
            self._report_unreadable(file, error)

    def _in_store(self, store: Path, target: Path) -> Iterator[tuple[Path, str]]:
        runs = [(path, name) for path, name in self._in_file(store, is_named=True) if path != store]
        wanted = [(path, name) for path, name in runs if path.is_relative_to(target)]
        if runs and not wanted:
            experiments = unique(path.parent.name for path, _ in runs)
            message = f"{store.name} has no runs under {relative_name(target, store)}"
            self.passed_over.append(PassedOver(target, message, suggest(target.name, experiments)))
        yield from wanted

    def _in_folder(self, path: Path, searched: set[str]) -> Iterator[tuple[Path, str]]:
        identity = os.path.realpath(path)
        if identity in searched:
            return
        searched.add(identity)
        if too_deep := if_too_deep(path):
            self.passed_over.append(too_deep)
            return
        try:
            folder = self._without_links(_listed(path))
            records = [(reader.name, reader.record_in_folder(folder)) for reader in self._readers]
        except OSError as error:
            self._report_unreadable(path, error)
            return
        covered = _without_runs(folder)
        for name, record in records:
            if record:
                yield record.path, name
                covered.update(record.covers)
        for name in folder.files:
            yield from self._in_file(path / name, is_named=False)
        for name in folder.folders:
            if name not in covered:
                yield from self._in_folder(path / name, searched)

    def _without_links(self, folder: Folder) -> Folder:
        """In a contest. A run counts once, so a link would take it from the entry that it leads to."""
        if self._query.how.results is None:
            return folder
        links = {name for name in (*folder.files, *folder.folders) if (folder.path / name).is_symlink()}
        for name in sorted(links):
            message = f"{name} is a link, which is not followed in a contest"
            self.passed_over.append(
                PassedOver(folder.path / name, message, "put a copy in its place", "record-left-out")
            )
        files, folders = (
            [name for name in names if name not in links] for names in (folder.files, folder.folders)
        )
        return Folder(folder.path, files, folders)

    def _report_unreadable(self, path: Path, error: OSError) -> None:
        path = Path(error.filename or path)
        message = f"{path.name} cannot be read: {why_unreadable(path, error)}"
        self.passed_over.append(PassedOver(path, message, "mend that, or move it elsewhere"))


def _listed(path: Path) -> Folder:
    """Links come last, so that a run goes by its own name. A pipe is left out, as it would never end."""
    with os.scandir(path) as found:
        entries = [entry for entry in found if not entry.name.startswith(".")]
    entries.sort(key=lambda entry: (entry.is_symlink(), _in_natural_order(entry.name), entry.name))
    files = [entry.name for entry in entries if os.path.isfile(entry) or not os.path.exists(entry)]
    return Folder(path, once_each(files), [entry.name for entry in entries if os.path.isdir(entry)])


def _in_natural_order(name: str) -> str:
    """Sorts seed-2 before seed-10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), name)


def _without_runs(folder: Folder) -> set[str]:
    """Of its subfolders."""
    names = set(_NEVER_SEARCHED)
    if any(map(is_log_name, folder.files)):
        names.add(POWER_FOLDER)
    if is_package(folder.path, Listing(list(folder.files), list(folder.folders))):
        names.update(filter(is_code_folder, folder.folders))
    return names


def by_stated_result(records: Sequence[Record], results: str) -> dict[Path, list[Record]]:
    """As a rule file's `results` has it. An entry beside theirs that has no records is there too."""
    if results == EACH_FOLDER:
        return group_by(records, lambda each: each.path if each.path == each.target else each.path.parent)
    entries = group_by(records, lambda record: _entry_of(record, results))
    targets = {record.target for record in records}
    for parent in unique(entry.parent for entry in entries if entry not in targets):
        for name in _listed(parent).folders:
            if (parent / name).match(results):
                entries.setdefault(parent / name, [])
    return entries


def _entry_of(record: Record, pattern: str) -> Path:
    """The outermost path that matches, so that no entry holds another. Without one, what was checked."""
    inside = (
        path for path in (*reversed(record.path.parents), record.path) if path.is_relative_to(record.target)
    )
    return next((path for path in inside if path.match(pattern)), record.target)


def by_result(records: Sequence[Record]) -> dict[Path, list[Record]]:
    """By the folder of each result. A record that was named by itself is one too."""
    return {
        folder: own
        for target, under in group_by(records, lambda record: record.target).items()
        for folder, own in _results_in(target, under)
    }


def _results_in(top: Path, records: list[Record]) -> Iterator[tuple[Path, list[Record]]]:
    """All are one result, unless a subfolder has several runs. Then each subfolder stands for itself."""
    paths = {record.path for record in records}
    if top in paths:
        yield top, records
        return
    by_child = group_by(records, lambda record: top / record.path.parts[len(top.parts)])
    subfolders = {child: own for child, own in by_child.items() if child not in paths}
    if all(len(own) == 1 for own in subfolders.values()):
        yield top, records
        return
    if direct := [record for child, own in by_child.items() if child in paths for record in own]:
        yield top, direct
    for child, own in subfolders.items():
        yield from _results_in(child, own)
