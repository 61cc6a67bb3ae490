"""An event, whichever line format it came in."""

from typing import Any

from msgspec import Struct, field

MAX_EVENT_BYTES = 4 << 20
MAX_NESTING = 256
UNREADABLE = ""  # the key of an event that could not be read; its value says why

_NO_FIELDS: dict[str, Any] = {}


class Event(Struct, gc=False):
    time_ms: float
    key: str
    value: Any = None
    metadata: Any = None
    # The reader fills these in. Their JSON names keep a log's own fields out of them.
    line: int = field(default=0, name=" line")
    column: int = field(default=0, name=" column")
    raw: bytes = field(default=b"", name=" raw")

    @property
    def fields(self) -> dict[str, Any]:
        return self.metadata if type(self.metadata) is dict else _NO_FIELDS

    @property
    def logged_at(self) -> str | None:
        fields = self.fields
        return (
            f"{fields['file']}:{fields['lineno']}"[-200:] if "file" in fields and "lineno" in fields else None
        )

    def precedes(self, other: "Event") -> bool:
        return (self.line, self.column) < (other.line, other.column)


def unreadable(reason: str) -> Event:
    return Event(0, UNREADABLE, reason)
