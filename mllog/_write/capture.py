"""Collect events in a test."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from .encode import MARKER
from .logger import listeners


@dataclass(frozen=True)
class Event:
    """An event as a reader of the log sees it."""

    namespace: str
    time_ms: float
    event_type: str
    key: str
    value: Any
    metadata: dict[str, Any]


@contextmanager
def capture() -> Iterator[list[Event]]:
    """Yield a list that receives every event logged in this process. The events are still written."""
    events: list[Event] = []

    def collect(line: str) -> None:
        events.append(Event(**json.loads(line.removeprefix(MARKER))))

    listeners.append(collect)
    try:
        yield events
    finally:
        listeners.remove(collect)
