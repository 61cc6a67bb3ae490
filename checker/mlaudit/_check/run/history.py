"""The events of a log by key, thinned out as it grows so that memory stays bounded."""

from collections import Counter
from collections.abc import Iterable
from typing import TypeAlias

from mlaudit._base.numbers import is_nan, restore_non_finite
from mlaudit._model.event import UNREADABLE, Event
from mlaudit._rules.formula import Settings
from mlaudit._rules.ruleset import Ruleset

_MOST_KEYS = 2000
_KEPT_OF_A_KEY = 4
_NEEDED_WITHOUT_A_RULE = {
    UNREADABLE,
    "resumed_from",
    "run_start",
    "run_stop",
    "seed",
    "submission_benchmark",
    "submission_division",
    "tracked_stats",
}

EventsByKey: TypeAlias = dict[str, list[Event]]


class History:
    """After `thin`, a key keeps its first two events, the first with another value, and its last."""

    def __init__(self) -> None:
        self.events: EventsByKey = {}
        self._forgotten: Counter[str] = Counter()

    def add(self, new: EventsByKey) -> None:
        if not self.events:
            self.events = dict(new)
            return
        for key, events in new.items():
            self.events[key] = self.events.get(key, []) + events

    def thin(self, ruleset: Ruleset) -> None:
        for index, (key, events) in enumerate(list(self.events.items())):
            if index >= _MOST_KEYS and not is_needed(key, ruleset):
                del self.events[key]
            elif len(events) > _KEPT_OF_A_KEY:
                first, second, *middle, last = events
                other = first_with_other_value(first, middle)
                kept = [first, second, other, last] if other else [first, second, last]
                self._forgotten[key] += len(events) - len(kept)
                self.events[key] = kept

    def count(self, key: str) -> int:
        return len(self.events.get(key, ())) + self._forgotten.get(key, 0)

    def first(self, key: str) -> Event | None:
        events = self.events.get(key)
        return events[0] if events else None


def is_needed(key: str, ruleset: Ruleset) -> bool:
    return key in _NEEDED_WITHOUT_A_RULE or key in ruleset.keys


def first_values(events: EventsByKey) -> Settings:
    return {key: restore_non_finite(own[0].value) for key, own in events.items()}


def first_with_other_value(model: Event, events: Iterable[Event]) -> Event | None:
    for event in events:
        if event.value != model.value and not (is_nan(event.value) and is_nan(model.value)):
            return event
    return None
