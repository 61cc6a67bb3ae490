"""A YAML file as plain data, with the line of every entry."""

from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from mlaudit._base.errors import RuleFileError

MAX_ENTRIES = 100_000  # with every alias written out
MAX_DEPTH = 32

Place: TypeAlias = tuple[str | int, ...]


class Document(NamedTuple):
    path: Path
    data: dict[str, Any]
    lines: dict[Place, int]

    def known_part(self, place: Place) -> Place:
        """The longest start of that place which this file has."""
        while place not in self.lines:
            place = place[:-1]
        return place

    def error(self, place: Place, problem: str) -> RuleFileError:
        line = self.lines[self.known_part(place)]
        if place:
            problem = f"{'.'.join(map(str, place))}: {problem}"
        return RuleFileError(f"{self.path}:{line}: {problem}")
