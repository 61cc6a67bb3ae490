"""Events as CSV and as JSON Lines."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, TextIO

from mlaudit._base.numbers import as_finite
from mlaudit._output.changes import strict_json
from mlaudit._output.document import Value
from mlaudit._output.spreadsheet import write_csv

from .outline import OutlinedLog

# The metadata that places an event in the training has columns of its own.
_PLACES = ("epoch_num", "samples_count")
_COLUMNS = (
    "log",
    "line",
    "time_ms",
    "seconds",
    "namespace",
    "event_type",
    "key",
    "value",
    *_PLACES,
    "metadata",
)


def write_json_lines(logs: Sequence[OutlinedLog], stream: TextIO) -> None:
    stream.writelines(f"{strict_json(record)}\n" for record in _records(logs))


def write_event_table(logs: Sequence[OutlinedLog], stream: TextIO) -> None:
    write_csv([_COLUMNS], stream)
    write_csv(map(_row, _records(logs)), stream)


def _records(logs: Sequence[OutlinedLog]) -> Iterator[dict[str, Any]]:
    for name, outline, events in logs:
        for event in events:
            seconds = None
            if outline.start_ms is not None and outline.is_timed(event):
                seconds = round((event.time_ms - outline.start_ms) / 1000, 6)
            yield {
                "log": name,
                "line": event.line,
                "time_ms": event.time_ms,
                "seconds": seconds,
                "namespace": event.namespace,
                "event_type": event.event_type,
                "key": event.key,
                "value": event.value,
                "metadata": event.metadata,
            }


def _row(record: dict[str, Any]) -> list[Value]:
    fields = record["metadata"] if isinstance(record["metadata"], dict) else {}
    cells = record | {name: fields.get(name) for name in _PLACES}
    return [_cell(cells[name]) for name in _COLUMNS]


def _cell(value: object) -> Value:
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, int | float) and as_finite(value) is not None:
        return value
    return json.dumps(value, ensure_ascii=False)
