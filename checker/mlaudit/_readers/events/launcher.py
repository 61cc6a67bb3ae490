"""The lines in which the reference launch scripts print the time, around the training program."""

import re
from datetime import datetime, timezone

from msgspec import Struct

IN_EVERY_STAMP = b"TIM"

_STAMP = re.compile(
    rb"(?P<local>(?:STARTING|ENDING) TIMING RUN) AT (?P<date>\d{4}-\d\d-\d\d \d\d:\d\d:\d\d) (?P<half>[AP]M)"
    rb"|(?P<epoch>RUNANDTIME_(?:START|STOP)) (?P<seconds>\d{10})\b"
)
_PAIRS = ((b"STARTING TIMING RUN", b"ENDING TIMING RUN"), (b"RUNANDTIME_START", b"RUNANDTIME_STOP"))
_RANK_LABEL = re.compile(rb" *(\d{1,6}): ")  # as srun writes it


class Stamp(Struct, frozen=True):
    line: int
    seconds: float  # since 1970, in a time zone that is not known
    is_around_container: bool  # and not just around the program


class LauncherStamps:
    """Keeps the first of each kind. Every rank may print its own, behind its number."""

    def __init__(self) -> None:
        self._first: dict[bytes, Stamp] = {}
        self.ranks = 0
        self.line_of_last_rank = 0

    def read(self, text: bytes, line: int) -> None:
        found = _STAMP.search(text)
        if not found:
            return
        label = _RANK_LABEL.match(text)
        if label and int(label[1]) >= self.ranks:
            self.ranks = int(label[1]) + 1
            self.line_of_last_rank = line
        kind = found["local"] or found["epoch"]
        if kind in self._first:
            return
        seconds = int(found["seconds"]) if found["epoch"] else _seconds(found["date"], found["half"])
        if seconds is not None:
            self._first[kind] = Stamp(line, seconds, is_around_container=bool(found["epoch"]))

    def around_the_program(self) -> tuple[Stamp, Stamp] | None:
        """A start and an end, the nearest to the program that the log has."""
        for start, end in _PAIRS:
            if start in self._first and end in self._first:
                return self._first[start], self._first[end]
        return None


def _seconds(date: bytes, half_of_day: bytes) -> int | None:
    year, month, day, hour, minute, second = map(int, re.split(rb"\D", date))
    hour = hour % 12 + (12 if half_of_day == b"PM" else 0)
    try:
        return int(datetime(year, month, day, hour, minute, second, tzinfo=timezone.utc).timestamp())
    except ValueError:
        return None
