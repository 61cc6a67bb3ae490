"""The events of a log by key, thinned out as it grows so that memory stays bounded."""

from collections import Counter

from .._log.event import Event

_MOST_KEYS = 2000

Group = dict[str, list[Event]]


class History:
    """After `thin`, a key keeps its first two events, the first with another value, and its last."""

    def __init__(self) -> None:
        self.events: Group = {}
        self._forgotten: Counter[str] = Counter()

    def add(self, group: Group) -> None:
        if not self.events:
            self.events = dict(group)
            return
        for key, events in group.items():
            self.events[key] = self.events.get(key, []) + events

    def thin(self, needed: set[str]) -> None:
        for index, (key, events) in enumerate(list(self.events.items())):
            if index >= _MOST_KEYS and key not in needed:
                del self.events[key]
            elif len(events) > 4:
                other = first_other_value(events[:1] + events[2:-1])
                kept = [*events[:2], *([other] if other else []), events[-1]]
                self._forgotten[key] += len(events) - len(kept)
                self.events[key] = kept

    def count(self, key: str) -> int:
        return len(self.events.get(key, ())) + self._forgotten.get(key, 0)

    def first(self, key: str) -> Event | None:
        events = self.events.get(key)
        return events[0] if events else None


def first_other_value(events: list[Event]) -> Event | None:
    value = events[0].value
    both_nan = value != value
    return next((e for e in events if e.value != value and not (both_nan and e.value != e.value)), None)
