"""Collects what a reader finds in one record, and keeps only what the query needs."""

import math
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from msgspec import Struct

from mlaudit._base.sampling import EvenSample
from mlaudit._base.secrets import Masker
from mlaudit._model.report import MOST_TRACKED
from mlaudit._readers.interface import Flaw, Point
from mlaudit._rules.spec import RecordsSpec

from .settings import flat_settings

MOST_VALUES = 5_000_000  # of the metric, in one record
# The settings of a run in text that have to be the same in all runs of its result.
SCRIPT_KEY = "script"  # a digest
TOTAL_STEPS_KEY = "total_steps"

_MOST_METRICS = 10_000
_MOST_FLAWS = 20
_TRACKED_SAMPLE = 2000
_WORD = re.compile(r"[a-z]+")
_TRACKED_WORDS = {
    *("duration", "latency", "ms", "runtime", "sec", "second", "seconds", "time"),
    *("flops", "mfu", "speed", "tflops", "throughput"),
    *("mem", "memory", "power", "util", "utilization", "vram"),
}


class RecordError(Exception):
    """Nothing in the record can be trusted or found."""

    def __init__(self, message: str, fix: str | None = None, line: int | None = None) -> None:
        super().__init__(message)
        self.flaw = Flaw("unreadable-record", message, line, fix)


class Query(Struct, frozen=True):
    how: RecordsSpec
    metric: str | None = None  # without one, only the metrics' names are collected


class Launch(NamedTuple):
    """One start of a job, in a record with a wall clock."""

    first_point: int  # its index
    clock: float
    place: float


class Recording:
    def __init__(self, query: Query) -> None:
        self.query = query
        self.name = ""  # where the record has a better one than its path
        self.metrics: dict[str, None] = {}  # in the record's order
        self.points: list[Point] = []
        self.launches: list[Launch] = []  # none where the clock counts from zero
        self.tracked: dict[str, EvenSample[Point]] = {}
        self.settings: list[tuple[float, dict[str, Any]]] = []  # each with the place from which it holds
        self.dates: list[tuple[float, float | None]] = []  # in ms, likewise, where there is no wall clock
        self.flaws: list[Flaw] = []
        self.unlisted_damage: tuple[float, float] | None = None  # its first and its last place
        self.masker = Masker(on_secret=lambda name: None)

    def needs(self, name: str) -> bool:
        """So that a reader can spare itself the other values."""
        return name == self.query.metric or name in self.tracked or name not in self.metrics

    def add(self, name: str, point: Point) -> None:
        if name == self.query.metric:
            self.points.append(point)
            require_few_enough(len(self.points), name)
        elif self.needs(name):
            self.track(name, point)
        if len(self.metrics) < _MOST_METRICS:
            self.metrics[name] = None

    def track(self, name: str, point: Point) -> None:
        """Keeps it if its name speaks of time, speed or memory."""
        if name not in self.tracked:
            if len(self.tracked) >= MOST_TRACKED or _TRACKED_WORDS.isdisjoint(_WORD.findall(name.lower())):
                return
            self.tracked[name] = EvenSample(_TRACKED_SAMPLE)
        self.tracked[name].extend([point])

    def begin_launch(self, clock: float, line: int | None = None) -> None:
        """Of the points that follow. `clock` is in seconds since 1970."""
        if not self.launches or self.launches[-1].clock != clock:
            self.launches.append(Launch(len(self.points), clock, clock if line is None else line))

    def add_settings(self, settings: Mapping[str, Any], place: float = -math.inf) -> None:
        self.settings.append((place, self.masker.value("", flat_settings(settings))))

    def add_flaw(self, code: str, message: str, line: int | None = None, clock: float | None = None) -> None:
        """In a record without lines, `clock` is that of the last value before it."""
        place = line if clock is None else math.nextafter(clock, math.inf)
        if len(self.flaws) < _MOST_FLAWS:
            self.flaws.append(Flaw(code, self.masker.text("", message), line, place=place))
        elif code == "damaged-record" and place is not None:
            first, last = self.unlisted_damage or (place, place)
            self.unlisted_damage = min(first, place), max(last, place)

    def add_cut_line(self, line: int) -> None:
        message = "the last line is cut short or still being written, and is left out"
        self.add_flaw("incomplete-record", message, line)


def require_few_enough(count: int, metric: str) -> None:
    if count > MOST_VALUES:
        raise RecordError(f"{metric} has over {MOST_VALUES} values", "name a metric with fewer")
