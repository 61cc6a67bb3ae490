"""What was found under the checked paths, before any of it is read."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from mlaudit._base.errors import os_reason
from mlaudit._base.groups import unique


class Listing(Struct):
    files: list[str] = []  # a dangling link counts as a file, so that it is reported
    folders: list[str] = []


class ResultFolder(Struct, frozen=True):
    """A result whose runs are logs."""

    folder: Path
    logs: list[Path]
    listing: Listing
    package: Path | None = None
    system: str | None = None
    between: tuple[str, ...] = ()  # the folders between the system's and this one, such as `strong`
    is_lone_log: bool = False  # one that was named by itself

    @property
    def location(self) -> Path:
        return self.logs[0] if self.is_lone_log else self.folder


class EntryFiles(Struct, frozen=True):
    """A result that lies in no package, and describes its own system."""

    file: Path
    record: Path  # which only a training entry has

    @property
    def task(self) -> str:
        return self.file.parent.parent.name

    @property
    def is_training(self) -> bool:
        return self.file.parent.name == "train"


class Description(Struct, frozen=True):
    """A system's description that was named by itself, or by its folder."""

    file: Path
    package: Path | None


class PassedOver(Struct, frozen=True):
    """A file or a folder that no check reads, and the finding that names it."""

    path: Path
    message: str
    help: str
    code: str = "unchecked-path"
    is_pruned: bool = False  # which is in order where the rules have throughput results

    @property
    def is_grave(self) -> bool:
        return self.code == "unchecked-path" and not self.is_pruned


class Layout(Struct, kw_only=True):
    sought: str = ""  # what was looked for, such as `logs`
    advice: str = ""  # how to tell one, for when none is found
    log_format: str | None = None  # of the entries
    folders: list[ResultFolder] = []
    elsewhere: list[ResultFolder] = []  # in these packages, but checked as another round
    entries: list[EntryFiles] = []
    descriptions: list[Description] = []
    packages: list[Path] = []  # those that lie wholly under the paths
    unreadable: list[tuple[Path, OSError]] = []
    passed_over: list[PassedOver] = []
    near_misses: list[Path] = []  # named almost like what was sought

    @property
    def has_anything_to_check(self) -> bool:
        return bool(self.entries or self.descriptions) or any(place.logs for place in self.folders)

    @property
    def packages_touched(self) -> list[Path]:
        """With those of which only a part lies under the paths."""
        parts: list[ResultFolder | Description] = [*self.folders, *self.descriptions]
        return unique([*self.packages, *(part.package for part in parts if part.package)])

    def why_nothing(self, path: Path) -> str:
        if self.unreadable:
            folder, error = self.unreadable[0]
            return f"{folder} cannot be read: {os_reason(error)}"
        for passed in self.passed_over:
            if passed.is_grave:
                return f"no {self.sought} to check in {path}: {passed.message}; {passed.help}"
        unlike = f", unlike {self.near_misses[0]}" if self.near_misses else ""
        return f"no {self.sought} in {path}; {self.advice}{unlike}"


def merged(layouts: Sequence[Layout]) -> Layout:
    """What lies under several paths is there once."""
    folders: dict[Path, ResultFolder] = {}
    for layout in layouts:
        for place in layout.folders:
            # From inside, a package that lacks its other folders looks like loose logs.
            if place.package or place.location not in folders:
                folders[place.location] = place
    lone_logs = {location for location, place in folders.items() if place.is_lone_log}
    for log in lone_logs:
        if log.parent in folders and log in folders[log.parent].logs:
            del folders[log]
    entries = {each.file: each for layout in layouts for each in layout.entries}
    return Layout(
        log_format=next((layout.log_format for layout in layouts if layout.log_format), None),
        folders=list(folders.values()),
        elsewhere=[place for layout in layouts for place in layout.elsewhere],
        entries=list(entries.values()),
        descriptions=unique(each for layout in layouts for each in layout.descriptions),
        packages=unique(package for layout in layouts for package in layout.packages),
        unreadable=[each for layout in layouts for each in layout.unreadable],
        passed_over=unique(each for layout in layouts for each in layout.passed_over),
    )
