"""Logs in the Trace Event Format, for Perfetto. Each is a process, and their clocks start together."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TextIO, TypeAlias

from mlaudit._output.changes import strict_json
from mlaudit._readers import LogEvent

from .outline import Outline, OutlinedLog, numbers_of

_FIRST_TRACKS = ("run", "init", "epoch", "block", "eval")
_OF_EVERY_RANK = ("run", "init")  # another start of these is the same span's
_OF_TRAINING = ("epoch", "block")
_EVENTS_TRACK = "events"
_MOST_TRACKS = 64
_LONGEST_MS = 1e12  # Perfetto counts nanoseconds in 64 bits

_Record: TypeAlias = dict[str, Any]


def write_trace(logs: Sequence[OutlinedLog], stream: TextIO) -> None:
    # Perfetto drops what lies before 0, so the clocks start after the longest set-up.
    lead_ms = max(_clock_ms(log.outline) - log.outline.first_ms for log in logs)
    processes = [
        _Process(number, log, _clock_ms(log.outline) - lead_ms) for number, log in enumerate(logs, 1)
    ]
    write_trace_records((record for process in processes for record in process.records()), stream)


def write_trace_records(records: Iterable[_Record], stream: TextIO) -> None:
    stream.write('{"schema": 1, "displayTimeUnit": "ms", "traceEvents": [')
    separator = "\n"
    for record in records:
        stream.write(separator + strict_json(record))
        separator = ",\n"
    stream.write("\n]}\n")


def _clock_ms(outline: Outline) -> float:
    return outline.first_ms if outline.start_ms is None else outline.start_ms


class _Track:
    """The spans of one name. They must not overlap, though logs may begin one before the last has ended."""

    def __init__(self, name: str, number: int) -> None:
        self.name = name
        self.number = number
        self.begun: tuple[LogEvent, float] | None = None  # the start that is open, and its time
        self.ended_us = 0.0
        self.stops_owed = 0  # of the spans that the next start cut short


class _Process:
    def __init__(self, number: int, log: OutlinedLog, origin_ms: float) -> None:
        self._number = number
        self._log = log
        self._origin_ms = origin_ms
        self._tracks = {name: _Track(name, index) for index, name in enumerate(_FIRST_TRACKS, 1)}
        self._used: dict[int, str] = {}  # the names of the tracks that have something, by number
        self._now_us = self._microseconds(log.outline.first_ms)

    def records(self) -> Iterator[_Record]:
        yield self._record("M", "process_name", args={"name": self._log.name})
        latest_us = 0.0
        for event in self._log.events:
            if self._log.outline.is_timed(event):
                self._now_us = self._microseconds(event.time_ms)
            latest_us = max(latest_us, self._now_us)
            yield from self._records_of(event)
        self._now_us = latest_us
        for track in self._tracks.values():
            if track.begun:
                yield self._span(track, *track.begun, stop=None)
        for number, name in self._used.items():
            yield self._record("M", "thread_name", number, args={"name": name})

    def _microseconds(self, time_ms: float) -> float:
        return round(1000 * min(max(time_ms - self._origin_ms, 0), _LONGEST_MS))

    def _records_of(self, event: LogEvent) -> list[_Record]:
        name, _, end = event.key.rpartition("_")
        if end == "start" and name not in self._tracks and len(self._tracks) < _MOST_TRACKS:
            self._tracks[name] = _Track(name, len(self._tracks) + 1)
        track = self._tracks.get(name)
        if track and end == "start":
            return self._start(track, event)
        if track and end == "stop":
            return [self._stop(track, event)]
        numbers = numbers_of(event)
        if numbers and numbers.keys() <= self._log.outline.series:
            return [
                self._record("C", name, ts=self._now_us, args={"value": value})
                for name, value in numbers.items()
            ]
        return [self._instant(event)]

    def _start(self, track: _Track, event: LogEvent) -> list[_Record]:
        if track.begun and track.name in _OF_EVERY_RANK:
            return [self._instant(event)]
        cut_short = []
        if track.begun:
            cut_short.append(self._span(track, *track.begun, stop=None))
            track.stops_owed += 1
        track.begun = event, self._now_us
        return cut_short

    def _stop(self, track: _Track, event: LogEvent) -> _Record:
        if track.begun:
            return self._span(track, *track.begun, stop=event)
        if track.stops_owed:
            track.stops_owed -= 1
            return self._span(track, event, track.ended_us, stop=event)
        if track.name in _OF_TRAINING and not track.ended_us:  # some logs begin the first block unmarked
            return self._span(track, event, self._microseconds(_clock_ms(self._log.outline)), stop=event)
        return self._instant(event)

    def _span(self, track: _Track, start: LogEvent, from_us: float, *, stop: LogEvent | None) -> _Record:
        from_us = max(from_us, track.ended_us)
        track.ended_us = max(self._now_us, from_us)
        track.begun = None
        self._used[track.number] = track.name
        args = _arguments(start) | {"stop": _arguments(stop) if stop else "not logged"}
        return self._record(
            "X", track.name, track.number, ts=from_us, dur=track.ended_us - from_us, args=args
        )

    def _instant(self, event: LogEvent) -> _Record:
        number = _MOST_TRACKS + 1
        self._used[number] = _EVENTS_TRACK
        return self._record("i", event.key, number, ts=self._now_us, s="t", args=_arguments(event))

    def _record(self, phase: str, name: str, track: int = 0, **fields: object) -> _Record:
        """A thread's number is of one process only."""
        thread = self._number * 100 + track
        return {"ph": phase, "name": name, "pid": self._number * 100, "tid": thread, **fields}


def _arguments(event: LogEvent) -> _Record:
    arguments = {"line": event.line, "value": event.value, "metadata": event.metadata}
    return {name: value for name, value in arguments.items() if value not in (None, {})}
