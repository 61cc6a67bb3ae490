"""Works out what is where under a path: packages, their systems, results and logs."""

import os
from collections.abc import Sequence
from pathlib import Path

from mlaudit._families.layout import Layout, Listing, ResultFolder

from .names import POWER_FOLDER, is_log_name, is_misnamed_log, number_order

_NOT_RESULTS = {"pruned_results", POWER_FOLDER, "__MACOSX", "__pycache__", "node_modules"}
_BESIDE_RESULTS = ("systems", "benchmarks", "submission.json")
_LOOSE_SUFFIXES = (".txt", ".log", ".out")
_START_OF_MARKER = b":::MLL"  # so that a log of broken events is found, and reported
_PIECE_BYTES = 1 << 20
_MAX_DEPTH = 128
_BENCHMARK_DEPTHS = (2, 3)  # below results/: <system>/<benchmark>, or with a mode between them
_DEEPEST_IN_RESULTS = 4  # one more, so that misplaced logs are noticed


def find_logs(targets: Sequence[Path]) -> Layout:
    finder = _Finder()
    for target in targets:
        finder.search(target)
    return finder.layout


def package_around(path: Path) -> Path | None:
    """The package in whose results/ that folder lies."""
    for folder in (path, *path.parents[:3]):
        if folder.name == "results" and any(os.path.exists(folder.parent / name) for name in _BESIDE_RESULTS):
            return folder.parent
    return None


class _Finder:
    def __init__(self) -> None:
        self.layout = Layout(sought="logs", advice="a run's log is an uncompressed file named result_*.txt")

    def search(self, path: Path) -> None:
        found_before = len(self.layout.folders)
        if not path.is_dir():
            self.layout.folders.append(ResultFolder(path.parent, [path], Listing(), is_lone_log=True))
        elif package := package_around(path):
            self._walk_results(package, path)
        else:
            self._walk(path)
            if len(self.layout.folders) == found_before:
                self._take_any_logs(path)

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
        return listing

    def _walk(self, folder: Path) -> None:
        listing = self._list(folder)
        if _is_package(folder, listing):
            if folder not in self.layout.packages:
                self.layout.packages.append(folder)
            self._walk_results(folder, folder / "results")
            return
        if logs := _logs(folder, listing):
            self.layout.folders.append(ResultFolder(folder, logs, listing))
        for child in _subfolders(folder, listing):
            self._walk(child)

    def _walk_results(self, package: Path, folder: Path) -> None:
        parts = folder.relative_to(package / "results").parts
        listing = self._list(folder)
        logs = _logs(folder, listing)
        found_before = len(self.layout.folders)
        may_hold_results = not logs or len(parts) < _BENCHMARK_DEPTHS[0]
        if may_hold_results and len(parts) < _DEEPEST_IN_RESULTS:
            for child in _subfolders(folder, listing):
                self._walk_results(package, child)
        # A benchmark's folder without logs is a result too, one that lacks its runs.
        is_empty_result = len(parts) in _BENCHMARK_DEPTHS and len(self.layout.folders) == found_before
        if logs or is_empty_result:
            system = parts[0] if parts else None
            self.layout.folders.append(ResultFolder(folder, logs, listing, package, system, parts[1:-1]))

    def _take_any_logs(self, folder: Path) -> None:
        """A folder of logs that are not yet named as a package wants them."""
        listing = self._list(folder)
        names = sorted((name for name in listing.files if name.endswith(_LOOSE_SUFFIXES)), key=number_order)
        if logs := [folder / name for name in names if _has_marker(folder / name)]:
            self.layout.folders.append(ResultFolder(folder, logs, Listing(folders=listing.folders)))


def _is_package(folder: Path, listing: Listing) -> bool:
    if "results" not in listing.folders:
        return False
    if any(name in listing.folders or name in listing.files for name in _BESIDE_RESULTS):
        return True
    return any((folder / "results").glob("*/*/result_*.txt"))


def _subfolders(folder: Path, listing: Listing) -> list[Path]:
    if len(folder.parts) > _MAX_DEPTH:
        return []
    names = [name for name in listing.folders if name not in _NOT_RESULTS and not name.startswith(".")]
    children = [folder / name for name in names]
    return [child for child in children if not _is_link_to_above(child)]


def _is_folder(entry: os.DirEntry[str]) -> bool:
    return os.path.isdir(entry) if entry.is_symlink() else entry.is_dir()


def _is_link_to_above(path: Path) -> bool:
    if not os.path.islink(path):
        return False
    target = os.path.realpath(path)
    return any(Path(os.path.realpath(above)).is_relative_to(target) for above in path.parents)


def _logs(folder: Path, listing: Listing) -> list[Path]:
    return [folder / name for name in sorted(filter(is_log_name, listing.files), key=number_order)]


def _has_marker(file: Path) -> bool:
    try:
        if not file.is_file():
            return False
        with file.open("rb") as stream:
            while piece := stream.read(_PIECE_BYTES):
                if _START_OF_MARKER in piece:
                    return True
        return False
    except OSError:
        return True  # to be reported as unreadable
