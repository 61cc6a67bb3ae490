"""Works out what is where under a path: packages, their systems, results and logs."""

import os
from pathlib import Path

from mlaudit._base.files import without_gzip

from . import passed_over
from .layout import Layout, Listing, PassedOver, ResultFolder
from .loose import LooseLogs, as_description
from .names import (
    POWER_FOLDER,
    PRUNED_FOLDER,
    SYSTEMS_FOLDER,
    is_code_folder,
    is_log_name,
    is_misnamed_log,
    is_spelling_of,
    number_order,
    once_each,
)
from .package import is_package, results_around, results_folder

_SKIPPED = {PRUNED_FOLDER, "__MACOSX", "__pycache__", "node_modules"}
_BENCHMARK_DEPTHS = (2, 3)  # below results/: <system>/<benchmark>, or with a mode between them


def find_logs(target: Path) -> Layout:
    finder = _Finder(target)
    if target.is_dir():
        finder.search()
    elif description := as_description(target):
        finder.layout.descriptions.append(description)
    else:
        finder.layout.folders.append(ResultFolder(target.parent, [target], Listing(), is_lone_log=True))
    return finder.layout


class _Finder:
    def __init__(self, target: Path) -> None:
        self.layout = Layout(sought="logs", advice="a run's log is a file named result_*.txt")
        self._target = target
        self._loose_logs = LooseLogs()

    def search(self) -> None:
        layout = self.layout
        if results := results_around(self._target):
            self._walk_results(results, self._target)
            return
        self._walk(self._target, takes_any_logs=True)
        if folder := self._loose_logs.gave_up_at:
            message = f"the search for logs under other names than result_*.txt gave up at {folder.name}"
            code = "stray-file" if _has_named_logs(layout.folders) else "unchecked-path"
            layout.passed_over.append(PassedOver(folder, message, "name the folders of logs", code))
        if not layout.folders and not layout.packages:
            self._take_descriptions()

    def _take_descriptions(self) -> None:
        folder = self._target
        listing = self._list(folder)
        files = [folder / name for name in listing.files if not name.startswith(".")]
        self.layout.descriptions += filter(None, map(as_description, files))
        self.layout.passed_over += passed_over.archives(folder, listing, among_results=True)

    def _list(self, folder: Path) -> Listing:
        listing = Listing()
        try:
            with os.scandir(folder) as entries:
                for entry in entries:
                    if _is_folder(entry):
                        listing.folders.append(entry.name)
                    else:
                        listing.files.append(entry.name)
        except OSError as error:
            self.layout.unreadable.append((folder, error))
        listing.files.sort()
        listing.folders.sort()
        self.layout.near_misses += [folder / name for name in listing.files if is_misnamed_log(name)]
        self.layout.passed_over += passed_over.misnamed_flag_files(folder, listing)
        return listing

    def _subfolders(self, folder: Path, listing: Listing) -> list[Path]:
        """Those to search. Any other that holds logs is named."""
        children = []
        for name in listing.folders:
            child = folder / name
            if _is_link_to_above(child):
                continue
            if name in _SKIPPED or name.startswith("."):
                self.layout.passed_over += passed_over.skipped_folder(child)
            elif too_deep := passed_over.if_too_deep(child):
                self.layout.passed_over.append(too_deep)
            else:
                children.append(child)
        return children

    def _tally(self) -> int:
        """Grows with all that is checked, or named in an error."""
        layout = self.layout
        grave = sum(each.is_grave for each in layout.passed_over)
        return len(layout.folders) + len(layout.packages) + len(layout.unreadable) + grave

    def _walk(self, folder: Path, *, takes_any_logs: bool) -> None:
        """Outside any package."""
        layout = self.layout
        listing = self._list(folder)
        if is_package(folder, listing):
            self._walk_package(folder, listing)
            return
        first_place, first_package = len(layout.folders), len(layout.packages)
        logs = _logs(folder, listing, may_be_gzip=takes_any_logs)
        if logs:
            layout.folders.append(ResultFolder(folder, logs, listing))
        barren = []
        for child in self._subfolders(folder, listing):
            if logs and child.name == POWER_FOLDER:
                continue
            before = self._tally()
            self._walk(child, takes_any_logs=takes_any_logs and not logs)
            if self._tally() == before:
                barren.append(child)
        if takes_any_logs and not _has_named_logs(layout.folders[first_place:]):
            logs = self._loose_logs.among(folder, listing, reads_whole=folder == self._target)
            if logs:
                place = ResultFolder(folder, logs, Listing(folders=listing.folders))
                layout.folders.insert(first_place, place)
        if takes_any_logs:
            layout.passed_over += passed_over.compressed_logs(folder, listing, logs)
        packages = layout.packages[first_package:]
        if packages or len(layout.folders) > first_place:
            layout.passed_over += passed_over.archives(folder, listing, among_results=bool(packages))
        if packages:
            layout.passed_over += passed_over.dangling_links(folder, listing)
            self._name_beside_packages(barren, sum(package.parent == folder for package in packages))

    def _name_beside_packages(self, barren: list[Path], packages: int) -> None:
        """Where most folders are packages, the others are taken for organisations' too."""
        for folder in barren:
            if packages >= len(barren) and not is_code_folder(folder.name):
                self.layout.passed_over.append(passed_over.without_results(folder, is_submission=True))
            else:
                self.layout.passed_over.append(passed_over.unused_folder(folder))

    def _walk_package(self, package: Path, listing: Listing) -> None:
        layout = self.layout
        layout.packages.append(package)
        results = results_folder(package, listing)
        if results:
            self._walk_results(results, results)
        for child in self._subfolders(package, listing):
            if child != results and not is_code_folder(child.name):
                self._walk_beside_results(child)
        layout.passed_over += [passed_over.logs_beside_results(log, log) for log in _logs(package, listing)]
        layout.passed_over += passed_over.archives(package, listing, among_results=results is None)

    def _walk_beside_results(self, folder: Path) -> None:
        """A package in there is checked. Other logs would pass without their system, so they are not."""
        layout = self.layout
        before, first_place = self._tally(), len(layout.folders)
        self._walk(folder, takes_any_logs=False)
        found = layout.folders[first_place:]
        layout.folders[first_place:] = [place for place in found if place.package]
        if outside := [place for place in found if not place.package]:
            layout.passed_over.append(passed_over.logs_beside_results(folder, outside[0].logs[0]))
        elif self._tally() == before and not is_spelling_of(folder.name, SYSTEMS_FOLDER):
            layout.passed_over.append(passed_over.beside_results(folder))

    def _walk_results(self, results: Path, folder: Path) -> None:
        layout = self.layout
        parts = folder.parts[len(results.parts) :]
        listing = self._list(folder)
        logs = _logs(folder, listing)
        found_before = len(layout.folders)
        if not logs or len(parts) < _BENCHMARK_DEPTHS[0]:
            for child in self._subfolders(folder, listing):
                self._walk_results(results, child)
        has_found = len(layout.folders) > found_before
        if not logs and (not parts or any(place.logs for place in layout.folders[found_before:])):
            layout.passed_over += passed_over.compressed_logs(folder, listing, logs=[])
            layout.passed_over += passed_over.archives(folder, listing, among_results=True)
        # A folder without logs may be a result that lacks its runs. The ruleset knows by its name.
        if logs or (not has_found and 0 < len(parts) <= _BENCHMARK_DEPTHS[-1]):
            system = parts[0] if parts else None
            layout.folders.append(ResultFolder(folder, logs, listing, results.parent, system, parts[1:-1]))


def _has_named_logs(places: list[ResultFolder]) -> bool:
    return any(place.package or is_log_name(without_gzip(place.logs[0].name)) for place in places)


def _is_folder(entry: os.DirEntry[str]) -> bool:
    return os.path.isdir(entry) if entry.is_symlink() else entry.is_dir()


def _is_link_to_above(path: Path) -> bool:
    if not os.path.islink(path):
        return False
    target = os.path.realpath(path)
    return any(Path(os.path.realpath(above)).is_relative_to(target) for above in path.parents)


def _logs(folder: Path, listing: Listing, *, may_be_gzip: bool = False) -> list[Path]:
    if may_be_gzip:
        names = [name for name in once_each(listing.files) if is_log_name(without_gzip(name))]
    else:
        names = [name for name in listing.files if is_log_name(name)]
    return [folder / name for name in sorted(names, key=number_order)]
