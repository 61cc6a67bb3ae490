"""Takes the secrets out of a log's events as they are read, so that no message or export can repeat one."""

import json
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from operator import attrgetter
from typing import Any

import msgspec

from mlaudit._base.secrets import Masker, lines_to_search
from mlaudit._model.event import UNREADABLE, Event
from mlaudit._model.faults import Faults

_MOST_LISTED = 20
_DECODER = json.JSONDecoder()
_line_of = attrgetter("line")


class LogSecrets:
    """Keeps the first place of each, for the findings."""

    def __init__(self) -> None:
        self._names_found: list[str] = []
        self._masker = Masker(self._names_found.append)
        self._places: dict[str, tuple[int, Event | None]] = {}

    def mask(self, chunk: bytes, first_line: int, events: Sequence[Event]) -> None:
        """`events` are those of the chunk. The job's other output is searched too."""
        known = self._masker.remembered
        self._search(chunk, first_line, events)
        if self._masker.remembered != known:  # such a one may also stand where nothing gives it away
            self._search(chunk, first_line, events)

    def report(self, faults: Faults) -> None:
        for name, (line, event) in self._places.items():
            faults.add_secret(name, event, line=line)

    def _search(self, chunk: bytes, first_line: int, events: Sequence[Event]) -> None:
        for index, text in lines_to_search(chunk, self._masker.remembered):
            line = first_line + index
            own = events[bisect_left(events, line, key=_line_of) : bisect_right(events, line, key=_line_of)]
            masked = [self._mask_event(event) for event in own]
            if not any(masked) and not self._has_place_at(line):
                self._mask_other_output(text, line, own)

    def _mask_event(self, event: Event) -> bool:
        """Whether it held one."""
        if event.key == UNREADABLE:
            event.raw = self._masker.text("", event.raw.decode(errors="replace")).encode()
            return self._note(event.line, event)
        logged = _fields_of(event)
        value = self._masker.value(event.key, logged.pop("value"))
        metadata = self._masker.value("", logged.pop("metadata"))
        logged = self._masker.value("", logged) | {"value": value, "metadata": metadata}
        if self._names_found:
            event.key, event.value = logged["key"], value
            event.metadata = msgspec.Raw(json.dumps(metadata))
            event.raw = json.dumps(logged).encode()
        return self._note(event.line, event)

    def _mask_other_output(self, text: str, line: int, events: Sequence[Event]) -> None:
        self._masker.text("", text)
        if self._note(line, None):
            for event in events:  # whose text runs on to the end of the line
                event.raw = json.dumps(_fields_of(event)).encode()

    def _has_place_at(self, line: int) -> bool:
        return any(line == place for place, _ in self._places.values())

    def _note(self, line: int, event: Event | None) -> bool:
        """Whether any was found since the last call."""
        for name in self._names_found:
            if len(self._places) < _MOST_LISTED:
                self._places.setdefault(_described(name, event), (line, event))
        has_found = bool(self._names_found)
        self._names_found.clear()
        return has_found


def _fields_of(event: Event) -> dict[str, Any]:
    """With those that no rule reads. The first rounds' lines are not one JSON object."""
    known = {"time_ms": event.time_ms, "key": event.key, "value": event.value, "metadata": event.fields}
    try:
        logged, _ = _DECODER.raw_decode(event.raw.decode(errors="replace").lstrip())
    except (ValueError, RecursionError):
        return known
    return known | logged if isinstance(logged, dict) else known


def _described(name: str, event: Event | None) -> str:
    if event is None or event.key == UNREADABLE:
        return name or "this line"
    return name if name.startswith(event.key) else f"{name or 'a field'} of {event.key}"
