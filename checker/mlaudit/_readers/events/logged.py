"""An event with all that was logged of it, for other tools."""

import json
from typing import Any

from msgspec import Struct

from mlaudit._base.numbers import int_if_whole
from mlaudit._model.event import Event

from .log import EventLog

_DECODER = json.JSONDecoder()


class LogEvent(Struct, frozen=True, kw_only=True):
    """An event as it was logged."""

    line: int
    time_ms: float
    key: str
    value: Any
    metadata: Any  #: nearly always a dict
    event_type: str | None = None  #: rounds 0.5 and 0.6 have neither of these
    namespace: str | None = None


def as_logged(event: Event, log: EventLog) -> LogEvent:
    """The checker's events leave out the fields that no rule reads."""
    fields = {"value": event.value, "metadata": event.fields}
    if log.line_format.is_json:
        fields, _ = _DECODER.raw_decode(event.raw.decode(errors="replace").lstrip())
    event_type, namespace = fields.get("event_type"), fields.get("namespace")
    return LogEvent(
        line=event.line,
        time_ms=int_if_whole(event.time_ms),
        key=event.key,
        value=fields.get("value"),
        metadata=fields.get("metadata", {}),
        event_type=event_type if isinstance(event_type, str) else None,
        namespace=namespace if isinstance(namespace, str) else None,
    )
