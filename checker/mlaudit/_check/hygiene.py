"""What would trouble the repository that a package goes into: names, sizes, links and stray files."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from mlaudit._base.files import why_unreadable
from mlaudit._base.words import join_words
from mlaudit._model.faults import Fault, Faults
from mlaudit._packages.layout import Layout, ResultFolder
from mlaudit._packages.names import FLAGS_FILE, POWER_FOLDER, SCALING_FILE, is_log_name
from mlaudit._packages.scope import Scope

MAX_FILE_MB = 50
_USED_BESIDE_LOGS = {FLAGS_FILE, POWER_FOLDER, SCALING_FILE}


def check_packages(layout: Layout, places: Sequence[ResultFolder], scope: Scope) -> list[Fault]:
    found: list[Fault] = []

    def report(path: Path, code: str, message: str) -> None:
        Faults(scope.subject_at(path), found).add(code, message)

    for folder, error in dict(layout.unreadable).items():
        report(folder, "unreadable-file", f"the folder cannot be read: {why_unreadable(folder, error)}")
    with_results = {place.package for place in (*places, *layout.elsewhere)}
    for package in layout.packages:
        for entry in _everything_in(package):
            if trouble := _trouble_with(entry):
                report(Path(entry.path), *trouble)
        if package not in with_results:
            report(package, "empty-package", "the package has no results")
    for place in places:
        if place.package and (strays := _stray_names(place)):
            report(place.folder, "stray-file", f"the result does not use {join_words(strays, most=4)}")
    return found


def _everything_in(package: Path) -> Iterator[os.DirEntry[str]]:
    waiting = [str(package)]
    while waiting:
        try:
            with os.scandir(waiting.pop()) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
            for entry in entries:
                if entry.name != ".git":
                    yield entry
                if entry.is_dir(follow_symlinks=False) and not entry.name.startswith("."):
                    waiting.append(entry.path)
        except OSError:
            continue  # where it matters, reading the results has reported it


def _trouble_with(entry: os.DirEntry[str]) -> tuple[str, str] | None:
    """A code and a message."""
    name = entry.name
    try:
        if entry.is_symlink():
            if not os.path.exists(entry.path) and not is_log_name(name):
                return "dangling-link", f"{name} is a link to {os.readlink(entry.path)}, which does not exist"
        elif entry.is_file():
            megabytes = entry.stat().st_size / 2**20
            if megabytes > MAX_FILE_MB:
                return "large-file", f"{name} has {megabytes:.0f} MB, but the limit is {MAX_FILE_MB}"
    except OSError:
        return None
    if name.startswith("."):
        return "awkward-name", f'the name "{name}" starts with a dot'
    if " " in name:
        return "awkward-name", f'the name "{name}" has a space'
    return None


def _stray_names(place: ResultFolder) -> list[str]:
    return [
        name
        for name in (*place.listing.files, *place.listing.folders)
        if not is_log_name(name) and name not in _USED_BESIDE_LOGS and not name.startswith(".")
    ]
