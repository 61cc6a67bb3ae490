"""The three line formats. A parser takes the text after a marker; ValueError means no event."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from .event import MAX_EVENT_BYTES, MAX_NESTING, Event, made_event

_DECODER = json.JSONDecoder()
_MLL = re.compile(r"\s*(\d+(?:\.\d*)?) (\w+) ?:\s*")
_MLP = re.compile(r"\s*(\S+) (\d+(?:\.\d*)?) \(([^()]*(?:\([^()]*\)[^()]*)*)\) (\w+)(:\s*)?")


def _json_at(text: str, start: int = 0) -> Any:
    """The JSON value that starts there. Text after it is the job's other output."""
    try:
        value, end = _DECODER.raw_decode(text[: start + MAX_EVENT_BYTES], start)
    except json.JSONDecodeError:
        if len(text) - start > MAX_EVENT_BYTES:
            raise ValueError(f"it is broken, or over the limit of {MAX_EVENT_BYTES >> 20} MiB") from None
        raise ValueError("it is cut short or mixed with other output") from None
    except RecursionError:
        end = -1
    except ValueError:
        raise ValueError("it holds a number with thousands of digits") from None
    if end < 0 or (end - start > 2 * MAX_NESTING and _is_too_deep(value)):
        raise ValueError(f"it is nested deeper than the limit of {MAX_NESTING} levels")
    return value


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_NESTING):
        level = [
            child
            for parent in level
            if isinstance(parent, dict | list)
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, dict | list)
        ]
    return bool(level)


def _milliseconds(time: Any, unit: int = 1) -> float:
    try:
        if not isinstance(time, bool) and abs(time_ms := float(time) * unit) < 1e100:
            return time_ms
    except (TypeError, ValueError, OverflowError):
        pass
    raise ValueError("its time_ms is not a number")


def _parse_mllog(text: str) -> Iterator[Event]:
    fields = _json_at(text.lstrip(" "))
    if not isinstance(fields, dict):
        raise ValueError("it is not a JSON object")
    if "time_ms" not in fields:
        raise ValueError("it has no time_ms")
    if not isinstance(fields.get("key"), str):
        raise ValueError("it has no key")
    yield made_event(
        _milliseconds(fields["time_ms"]), fields["key"], fields.get("value"), fields.get("metadata")
    )


def _old_quality(value: Any) -> Any:
    """Before 0.7, a quality could be wrapped in an object of one field, or quoted."""
    if isinstance(value, dict) and len(value) == 1:
        (value,) = value.values()
    if isinstance(value, str) and re.fullmatch(r"\d{1,9}\.?\d*", value):
        return float(value)
    return value


def _parse_mll(text: str) -> Iterator[Event]:
    head = _MLL.match(text)
    if not head or not isinstance(fields := _json_at(text, head.end()), dict):
        raise ValueError("it is not a time, a key and a JSON object")
    key, value = head[2], fields.get("value")
    value = _old_quality(value) if key == "eval_accuracy" else value
    yield made_event(_milliseconds(head[1], 1000), key, value, fields.get("metadata"))


def _parse_mlp(text: str) -> Iterator[Event]:
    head = _MLP.match(text)
    if not head:
        raise ValueError("it is not a model, a time, a place and a key")
    model, seconds, place, key, colon = head.groups()
    time_ms = _milliseconds(seconds, 1000)
    file, _, lineno = place.rpartition(":")
    metadata: dict[str, Any] = {"file": file, "lineno": lineno}
    try:
        value = _json_at(text, head.end()) if colon else None
    except ValueError:
        value = text[head.end() : head.end() + 200].strip()  # this format let a value be free text
    if key == "run_start":
        yield made_event(time_ms, "submission_benchmark", model, metadata)
    elif key == "run_stop":
        failed = re.search(r"""success["']?\s*:\s*false""", text[:1000], re.IGNORECASE)
        metadata["status"], value = "aborted" if failed else "success", None
    elif key == "eval_accuracy" and isinstance(value, dict):
        metadata["epoch_num"] = value.get("epoch")
        value = _old_quality(value.get("value"))
    yield made_event(time_ms, key, value, metadata)


class LineFormat(NamedTuple):
    marker: bytes
    parse: Callable[[str], Iterator[Event]]


FORMATS = {
    "mllog": LineFormat(b":::MLLOG ", _parse_mllog),
    "mll": LineFormat(b":::MLL ", _parse_mll),
    "mlp": LineFormat(b":::MLPv0.5.0 ", _parse_mlp),
}
