"""A log of events as a record like any other, for a target that is named afterwards."""

import math
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mlaudit._base.dates import is_date
from mlaudit._base.files import without_gzip
from mlaudit._base.numbers import as_finite, is_number, restore_non_finite
from mlaudit._model.event import LOGGING_DELAY_MS, UNREADABLE, Event
from mlaudit._readers.events.log import event_log
from mlaudit._readers.interface import Point
from mlaudit._readers.mlperf import MlperfReader
from mlaudit._readers.registry import HEAD_BYTES

from .reader import RecordReader
from .recording import Query, RecordError, Recording
from .settings import MOST_SETTINGS

_STEP_FIELDS = ("samples_count", "step_num", "epoch_num", "step", "epoch")  # the first one counts
_TRACKED = "tracked_stats"


class EventLogReader(RecordReader):
    name = "mllog"

    def records_in_file(self, file: Path, query: Query, *, is_named: bool) -> Sequence[Path]:
        logs = MlperfReader()
        name = without_gzip(file.name)
        if name.startswith("result_") and name.endswith(".txt"):
            return [file]
        may_be_log = is_named or name.endswith(logs.suffixes)
        return [file] if may_be_log and logs.recognises(file, HEAD_BYTES) else []

    def read(self, record: Path, recording: Recording) -> None:
        log = event_log(record)
        later_lines = [launch.first_line for launch in log.launches()[1:]]
        launch = _Launch(recording, first_line=1)
        for event in log.events():
            if later_lines and event.line >= later_lines[0]:
                launch.finish()
                launch = _Launch(recording, later_lines.pop(0))
            launch.add(event)
        launch.finish()
        if not log.has_marker:
            raise RecordError(f"the log has no events: {log.seen.why_no_events()}")


class _Launch:
    def __init__(self, recording: Recording, first_line: int) -> None:
        self._recording = recording
        self._first_line = first_line
        self._first_ms: float | None = None
        self._start: Event | None = None
        self._stop: Event | None = None
        self._unreadable: list[Event] = []
        self._last_line = 0
        self._points: list[Point] = []
        self._settings: dict[str, Any] = {}
        self._counts: Counter[str] = Counter()

    def add(self, event: Event) -> None:
        self._last_line = event.line
        if event.key == UNREADABLE:
            self._unreadable = [*self._unreadable[:10], event]
            return
        if self._first_ms is None and is_date(event.time_ms):
            self._first_ms = event.time_ms
        if event.key == "run_start" and self._stop is None:
            self._start = event
        elif event.key == "run_stop":
            self._stop = self._stop or event
        elif event.key == "resumed_from":
            message = "the job was resumed from a checkpoint, and its time may lack the training before that"
            self._recording.add_flaw("resumed-record", message, event.line)
        elif event.value is not None:
            self._add_value(event)

    def _add_value(self, event: Event) -> None:
        fields = event.fields
        wanted = self._recording.query.how.step
        step_field = wanted or next((name for name in _STEP_FIELDS if name in fields), None)
        is_in_training = event.key == _TRACKED or any(name in fields for name in (wanted, *_STEP_FIELDS))
        if not is_in_training and len(self._settings) < MOST_SETTINGS:
            self._counts[event.key] += self._settings.get(event.key, math.nan) != event.value
            self._settings[event.key] = event.value
        for name, value in _numbers_of(event, fields).items():
            is_asked = name == self._recording.query.metric
            if is_asked or is_in_training or self._counts[event.key] > 1:
                step = as_finite(fields.get(step_field or ""))
                point = Point(quality=value, step=step, clock=event.time_ms / 1000, line=event.line)
                if is_asked:
                    self._points.append(point)
                else:
                    self._recording.add(name, point)

    def finish(self) -> None:
        recording = self._recording
        settings = {key: value for key, value in self._settings.items() if self._counts[key] == 1}
        recording.add_settings(settings, self._first_line)
        for event in self._unreadable:
            code = "incomplete-record" if event.line == self._last_line else "damaged-record"
            recording.add_flaw(code, f"an event is left out, because {event.value}", event.line)
        if self._points:
            self._add_points(recording.query.metric or "")

    def _add_points(self, metric: str) -> None:
        recording = self._recording
        start_ms = self._start.time_ms if self._start else self._first_ms
        recording.begin_launch((start_ms or 0) / 1000, self._first_line)
        if all(point.step is not None for point in self._points):
            self._points.sort(key=lambda point: point.step or 0)  # checkpoints are evaluated in any order
        for point in self._points:
            time_ms = 1000 * (point.clock or 0)
            is_after_stop = self._stop is not None and time_ms > self._stop.time_ms + LOGGING_DELAY_MS
            # Such a time does not say when the training had come so far.
            if start_ms is None or not is_date(start_ms) or not is_date(time_ms) or is_after_stop:
                point.clock = None
            recording.add(metric, point)


def _numbers_of(event: Event, fields: dict[str, Any]) -> dict[str, float]:
    """One of several metrics goes by its own name, which a tracked figure may have too."""
    values = event.value
    if isinstance(values, dict) and event.key == _TRACKED:
        values = {f"{_TRACKED}.{name}": value for name, value in values.items()}
    elif not isinstance(values, dict):
        name = fields.get("metric")
        values = {name if isinstance(name, str) else event.key: values}
    restored = {name: restore_non_finite(value) for name, value in values.items()}
    return {name: value for name, value in restored.items() if is_number(value)}
