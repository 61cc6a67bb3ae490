"""What was found under the checked paths, before any of it is read."""

from collections.abc import Iterable
from pathlib import Path
from typing import Protocol

from msgspec import Struct

from mlaudit._base.errors import os_reason
from mlaudit._base.groups import unique
from mlaudit._base.words import join_words
from mlaudit._model.faults import Fault
from mlaudit._model.report import Result
from mlaudit._rules.ruleset import Ruleset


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


class StatedResult(Protocol):
    """A result that gives its own figures, so that its family can read it whole."""

    def read(self, ruleset: Ruleset, root: Path) -> tuple[Result, list[Fault]]: ...


class Layout(Struct, kw_only=True):
    sought: str  # what was looked for, such as `logs`
    advice: str  # how to tell one, for when none is found
    log_format: str | None = None  # where the names of the files show it
    folders: list[ResultFolder] = []
    stated_results: list[StatedResult] = []
    packages: list[Path] = []  # those that lie wholly under the paths
    unreadable: list[tuple[Path, OSError]] = []
    near_misses: list[Path] = []  # named almost like what was sought

    @property
    def has_runs(self) -> bool:
        return bool(self.stated_results) or any(place.logs for place in self.folders)

    @property
    def packages_touched(self) -> list[Path]:
        """With those of which only a part lies under the paths."""
        return unique([*self.packages, *(place.package for place in self.folders if place.package)])

    def why_nothing(self, paths: Iterable[Path]) -> str:
        if self.unreadable:
            folder, error = self.unreadable[0]
            return f"{folder} cannot be read: {os_reason(error)}"
        unlike = f", unlike {self.near_misses[0]}" if self.near_misses else ""
        return f"no {self.sought} in {join_words(map(str, paths))}; {self.advice}{unlike}"
