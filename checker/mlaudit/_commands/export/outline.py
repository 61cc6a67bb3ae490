"""What has to be known of a whole log before its first event is written."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from mlaudit._base.dates import is_date
from mlaudit._base.numbers import as_finite
from mlaudit._readers import LogEvent

_MOST_SERIES = 200
_LONGEST_NAME = 100
_QUALITY_KEYS = ("eval_accuracy", "eval_error", "eval_loss")


class Outline(NamedTuple):
    first_ms: float
    start_ms: float | None  # of the clock
    has_dates: bool  # if so, any other time is a placeholder
    series: set[str]  # the names of the numbers that are worth a curve

    def is_timed(self, event: LogEvent) -> bool:
        return is_date(event.time_ms) or not self.has_dates


class OutlinedLog(NamedTuple):
    name: str
    outline: Outline
    events: Iterable[LogEvent]


def outline_of(events: Iterable[LogEvent]) -> Outline:
    earliest: dict[bool, float] = {}  # of the dates, and of the other times
    start_ms = None
    has_stopped = False
    counts: Counter[str] = Counter()
    for event in events:
        is_dated = is_date(event.time_ms)
        earliest[is_dated] = min(event.time_ms, earliest.get(is_dated, event.time_ms))
        has_stopped = has_stopped or event.key == "run_stop"
        if event.key == "run_start" and (start_ms is None or not has_stopped):
            start_ms = event.time_ms
            counts.clear()  # each rank may log the settings
        for name in numbers_of(event):
            if name in counts or len(counts) < _MOST_SERIES:
                counts[name] += 1
    has_dates = True in earliest
    if start_ms is not None and is_date(start_ms) != has_dates:
        start_ms = None
    series = {name for name, count in counts.items() if count > 1 or name.startswith(_QUALITY_KEYS)}
    return Outline(earliest.get(has_dates, 0), start_ms, has_dates, series)


def numbers_of(event: LogEvent) -> dict[str, float]:
    """By the name of their curve."""
    metric = event.metadata.get("metric") if isinstance(event.metadata, dict) else None
    name = f"{event.key} {metric}" if isinstance(metric, str) else event.key
    values = {name: event.value}
    if isinstance(event.value, dict):
        values = {f"{name} {inner}": value for inner, value in event.value.items()}
    return {name[:_LONGEST_NAME]: value for name, value in values.items() if as_finite(value) is not None}
