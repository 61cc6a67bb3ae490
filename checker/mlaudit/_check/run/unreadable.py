"""Reports the lines that have a marker, but no event that can be read."""

from mlaudit._model.event import UNREADABLE, Event
from mlaudit._model.faults import Fault, Faults
from mlaudit._readers import trouble_with

from .context import RunContext
from .history import EventsByKey, History

_MOST_LISTED = 20


class UnreadableEvents:
    def __init__(self, context: RunContext, history: History) -> None:
        self._context = context
        self._history = history
        self._listed = 0
        self._first_of_lasting_cause: Event | None = None

    def add(self, piece: EventsByKey) -> None:
        for event in piece.get(UNREADABLE, ()):
            trouble = trouble_with(event)
            if trouble.lasting_fix and self._first_of_lasting_cause is None:
                self._first_of_lasting_cause = event
            if self._listed == _MOST_LISTED:
                continue
            if not trouble.is_wrapped or self._context.is_first_time(event.value):
                self._listed += 1
                self._report(event, is_last=trouble.is_wrapped or self._listed == _MOST_LISTED)

    def _report(self, event: Event, *, is_last: bool) -> None:
        key, fix, _ = trouble_with(event)
        message = f"{key or 'an event'} cannot be read: {event.value}"
        if is_last:
            message += "; later ones are not listed"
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
        return faults.add("unreadable-event", message, first, help=trouble_with(first).lasting_fix)
