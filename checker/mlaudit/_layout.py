"""Works out what is where under a path: packages, their systems, results and logs."""

import os
from pathlib import Path

from msgspec import Struct

FLAGS_FILE = "package_checker_params"
SCALING_FILE = "scaling.json"
POWER_FOLDER = "power"
_NOT_RESULTS = {"pruned_results", POWER_FOLDER, "__MACOSX", "__pycache__", "node_modules"}
_BESIDE_RESULTS = ("systems", "benchmarks", "submission.json")
_LOOSE_SUFFIXES = (".txt", ".log", ".out")
_MAX_DEPTH = 128


class Listing(Struct):
    files: list[str] = []  # a dangling link counts as a file, so that it is reported
    folders: list[str] = []


class ResultFolder(Struct, frozen=True):
    folder: Path
    logs: list[Path]
    listing: Listing
    package: Path | None = None
    system: str | None = None
    between: tuple[str, ...] = ()  # the folders between the system's and this one, such as `strong`
    lone: bool = False  # a log that was named by itself


class Layout(Struct):
    results: list[ResultFolder] = []
    packages: list[Path] = []  # those that lie wholly under the path
    unreadable: list[tuple[Path, OSError]] = []
    near_misses: list[Path] = []  # named almost like a log


def is_log_name(name: str) -> bool:
    return name.startswith("result_") and name.endswith(".txt")


def number_order(name: str) -> tuple[tuple[int, str], ...]:
    """Sorts result_2 before result_10."""
    parts = (part.lstrip("0") for part in name.removesuffix(".txt").split("_"))
    return tuple((len(part), part) for part in parts)


def discover(path: Path) -> Layout:
    """`path` is absolute."""
    finder = _Finder()
    if not path.is_dir():
        finder.layout.results.append(ResultFolder(path.parent, [path], Listing(), lone=True))
    elif package := package_around(path):
        finder.walk_results(package, path)
    else:
        finder.walk(path)
        if not finder.layout.results:
            finder.take_any_logs(path)
    return finder.layout


def package_around(path: Path) -> Path | None:
    for folder in (path, *path.parents[:3]):
        if folder.name == "results" and any(os.path.exists(folder.parent / name) for name in _BESIDE_RESULTS):
            return folder.parent
    return None


class _Finder:
    def __init__(self) -> None:
        self.layout = Layout()

    def listing(self, folder: Path) -> Listing:
        listing = Listing()
        try:
            with os.scandir(folder) as entries:
                for entry in entries:
                    (listing.folders if _is_folder(entry) else listing.files).append(entry.name)
        except OSError as error:
            self.layout.unreadable.append((folder, error))
        listing.files.sort()
        listing.folders.sort()
        self.layout.near_misses += [
            folder / name
            for name in listing.files
            if name.lower().startswith("result") and not is_log_name(name)
        ]
        return listing

    def _subfolders(self, folder: Path, listing: Listing) -> list[Path]:
        if len(folder.parts) > _MAX_DEPTH:
            return []
        children = [folder / name for name in listing.folders if name not in _NOT_RESULTS and name[0] != "."]
        return [child for child in children if not (os.path.islink(child) and _leads_back(child))]

    def walk(self, folder: Path) -> None:
        listing = self.listing(folder)
        if "results" in listing.folders and self._is_package(folder, listing):
            self.layout.packages.append(folder)
            self.walk_results(folder, folder / "results")
            return
        if logs := _logs(folder, listing):
            self.layout.results.append(ResultFolder(folder, logs, listing))
        for child in self._subfolders(folder, listing):
            self.walk(child)

    def _is_package(self, folder: Path, listing: Listing) -> bool:
        beside = any(name in listing.folders or name in listing.files for name in _BESIDE_RESULTS)
        return beside or any((folder / "results").glob("*/*/result_*.txt"))

    def walk_results(self, package: Path, folder: Path) -> None:
        parts = folder.relative_to(package / "results").parts
        listing = self.listing(folder)
        logs, found_before = _logs(folder, listing), len(self.layout.results)
        if len(parts) < 2 or not logs:
            for child in self._subfolders(folder, listing) if len(parts) < 4 else ():
                self.walk_results(package, child)
        # A benchmark's folder without logs is a result too, one that lacks its runs.
        if logs or (len(parts) in (2, 3) and len(self.layout.results) == found_before):
            system = parts[0] if parts else None
            self.layout.results.append(ResultFolder(folder, logs, listing, package, system, parts[1:-1]))

    def take_any_logs(self, folder: Path) -> None:
        """A folder of logs that are not yet named as a package wants them."""
        listing = self.listing(folder)
        names = sorted((name for name in listing.files if name.endswith(_LOOSE_SUFFIXES)), key=number_order)
        if logs := [folder / name for name in names if _has_marker(folder / name)]:
            self.layout.results.append(ResultFolder(folder, logs, Listing(folders=listing.folders)))


def _is_folder(entry: os.DirEntry[str]) -> bool:
    return os.path.isdir(entry) if entry.is_symlink() else entry.is_dir()


def _leads_back(link: Path) -> bool:
    target = os.path.realpath(link)
    return any(Path(os.path.realpath(above)).is_relative_to(target) for above in link.parents)


def _logs(folder: Path, listing: Listing) -> list[Path]:
    return [folder / name for name in sorted(filter(is_log_name, listing.files), key=number_order)]


def _has_marker(file: Path) -> bool:
    try:
        if not file.is_file():
            return False
        with file.open("rb") as stream:
            return any(b":::MLL" in chunk for chunk in iter(lambda: stream.read(1 << 20), b""))
    except OSError:
        return True  # to be reported as unreadable
