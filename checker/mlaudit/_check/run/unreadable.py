"""Reports the lines that have a marker, but no event that can be read."""

import re

from mlaudit._families.mlperf.formats import LASTING_CAUSES, NO_TIME
from mlaudit._model.event import UNREADABLE, Event
from mlaudit._model.faults import Fault, Faults

from .context import RunContext
from .history import EventsByKey, History

_MOST_LISTED = 20
_KEY = re.compile(rb'"key": ?"(\w+)"')


class UnreadableEvents:
    def __init__(self, context: RunContext, history: History) -> None:
        self._context = context
        self._history = history
        self._listed = 0
        self._first_of_lasting_cause: Event | None = None

    def add(self, piece: EventsByKey) -> None:
        for event in piece.get(UNREADABLE, ()):
            is_lasting = event.value in LASTING_CAUSES
            if is_lasting and self._first_of_lasting_cause is None:
                self._first_of_lasting_cause = event
            # A wrapper is one fault, whereas each event without a time is logged by a line of its own.
            is_wrapped = is_lasting and event.value != NO_TIME
            if self._listed < _MOST_LISTED and (not is_wrapped or self._context.is_first_time(event.value)):
                self._listed += 1
                self._report(event, is_last=is_wrapped or self._listed == _MOST_LISTED)

    def _report(self, event: Event, *, is_last: bool) -> None:
        named = _KEY.search(event.raw[:1000])
        key = named[1].decode() if named else None
        message = f"{key or 'an event'} cannot be read: {event.value}"
        if is_last:
            message += "; later ones are not listed"
        fix = LASTING_CAUSES.get(event.value)
        self._context.faults.add("unreadable-event", message, event, key=key, help=fix)
        if key and key not in self._history.events:
            self._context.faulty.add(key)

    def check_some_are_readable(self) -> Fault | None:
        """Where none is, the cause is the log's one fault."""
        first = self._first_of_lasting_cause
        if first is None or self._history.events.keys() != {UNREADABLE}:
            return None
        message = f"this event cannot be read, nor can any other: {first.value}"
        faults = Faults(self._context.faults.subject)
        return faults.add("unreadable-event", message, first, help=LASTING_CAUSES[first.value])
