"""The speed that the training code measured for itself, in its tracked_stats."""

from bisect import bisect_left, bisect_right
from functools import cached_property
from statistics import median

from msgspec import Struct

from mlaudit._base.numbers import LARGEST
from mlaudit._base.sampling import EvenSample
from mlaudit._check.run.history import EventsByKey
from mlaudit._model.event import Event
from mlaudit._model.report import Stretch

KEY = "tracked_stats"
STEP_TIME = "train_step_time"
THROUGHPUT = "throughput"

_MOST_READINGS = 2000


class Reading(Struct, frozen=True, gc=False):
    event: Event
    value: float


class StepRates:
    def __init__(self) -> None:
        self._readings: dict[str, EvenSample[Reading]] = {
            name: EvenSample(_MOST_READINGS) for name in (STEP_TIME, THROUGHPUT)
        }

    def add(self, piece: EventsByKey, batch_size: float | None) -> list[Reading]:
        """Returns the piece's readings, as the seconds of one step."""
        events = [event for event in piece.get(KEY, ()) if type(event.value) is dict]
        step_times, throughputs = _readings_of(STEP_TIME, events), _readings_of(THROUGHPUT, events)
        self._readings[STEP_TIME].extend(step_times)
        self._readings[THROUGHPUT].extend(throughputs)
        if step_times or not batch_size:
            return step_times
        return [Reading(each.event, batch_size / each.value) for each in throughputs]

    def brisk(self, name: str, halfway_ms: float) -> Reading | None:
        """The reading that only a quarter are faster than. None if all may be of the warm-up."""
        last = self._readings[name].last
        if last is None or last.event.time_ms < halfway_ms:
            return None
        readings = sorted(
            self._readings[name].items(), key=lambda each: each.value, reverse=name == THROUGHPUT
        )
        return readings[len(readings) // 4]

    def speed_in(self, stretch: Stretch) -> float | None:
        """What the steps report there, in a unit that holds only within this log."""
        lines, speeds = self._speeds
        inside = speeds[bisect_right(lines, stretch.from_line) : bisect_left(lines, stretch.to_line)]
        return median(inside) if inside else None

    def events_between(self, from_line: int, to_line: int) -> list[Event]:
        readings = self._readings[STEP_TIME].items() or self._readings[THROUGHPUT].items()
        return [each.event for each in readings if from_line < each.event.line < to_line]

    @cached_property
    def _speeds(self) -> tuple[list[int], list[float]]:
        if readings := self._readings[STEP_TIME].items():
            speeds = [1 / each.value for each in readings]
        else:
            readings = self._readings[THROUGHPUT].items()
            speeds = [each.value for each in readings]
        return [each.event.line for each in readings], speeds


def _readings_of(name: str, events: list[Event]) -> list[Reading]:
    readings = [Reading(event, event.value[name]) for event in events if name in event.value]
    return [each for each in readings if type(each.value) in (float, int) and 0 < each.value < LARGEST]
