"""The places in the training code that a log's events name."""

import msgspec
from msgspec import Struct

from .facts import Place
from .history import EventsByKey

_MOST_PLACES = 1000
_LONGEST_FILE = 1000


class _Named(Struct, gc=False):
    file: str
    lineno: int


_decode = msgspec.json.Decoder(_Named, strict=False).decode  # round 0.5 has the number as text


class Places:
    def __init__(self) -> None:
        self._first_lines: dict[tuple[str, int], int] = {}

    def add(self, piece: EventsByKey) -> None:
        first_lines = self._first_lines
        for events in piece.values():
            for event in events:
                try:
                    named = _decode(event.metadata)
                except (ValueError, RecursionError):
                    continue
                place = (named.file, named.lineno)
                if place not in first_lines and len(first_lines) < _MOST_PLACES:
                    first_lines[place] = event.line

    def in_order(self) -> list[Place]:
        places = (
            Place(file[-_LONGEST_FILE:].replace("\\", "/"), lineno, line)
            for (file, lineno), line in self._first_lines.items()
            if file and lineno > 0
        )
        return sorted(places, key=lambda place: place.log_line)
