"""The three line formats. A parser takes the text after a marker; ValueError means no event."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any, BinaryIO

from msgspec import Struct

from mlaudit._base.numbers import as_finite
from mlaudit._model.event import MAX_EVENT_BYTES, MAX_NESTING, Event, make_event
from mlaudit._rules.ruleset import Ruleset

_DECODER = json.JSONDecoder()
_MLL = re.compile(r"\s*(?P<seconds>\d+(?:\.\d*)?) (?P<key>\w+) ?:\s*")
_MLP = re.compile(
    r"\s*(?P<model>\S+) (?P<seconds>\d+(?:\.\d*)?) "
    r"\((?P<place>[^()]*(?:\([^()]*\)[^()]*)*)\) "  # a file's name may have brackets of its own
    r"(?P<key>\w+)(?P<colon>:\s*)?"
)
_FAILURE = re.compile(r"""success["']?\s*:\s*false""", re.IGNORECASE)
_SINGLE_QUOTED = re.compile(r"'([^'\"]*)'")
_TOO_DEEP = f"it is nested deeper than the limit of {MAX_NESTING} levels"
_PIECE_BYTES = 1 << 20
_TEXT_TOLD_BY_BYTES = 1 << 16
_MOST_BINARY_BYTES = 16 << 20
_ESCAPED_QUOTE = re.compile(r'\{(\\+"|\\u0022)')
_DOUBLED_QUOTE = re.compile(r'\{""\w')

NO_TIME = "it has no time_ms"
IN_JSON = "it is wrapped in a JSON string, as containers and clouds store a job's output"
IN_CSV = "it is wrapped in a cell of a CSV file, as clouds export a job's output"
# These come from how a log was written or stored, and so usually hold for all of its events.
LASTING_CAUSES = {
    NO_TIME: 'give every event "time_ms", in milliseconds since 1970; mllog does that by itself',
    IN_JSON: "save the plain output, as `docker logs` prints it, or unwrap it with "
    "jq -r '.. | objects | .log // .textPayload // .message // .MESSAGE | strings' FILE",
    IN_CSV: "export the job's output as plain text",
}
SHALLOW_BYTES = 2 * MAX_NESTING  # JSON that is shorter cannot be nested too deeply


def _json_at(text: str, start: int = 0) -> Any:
    """The JSON value that starts there. Text after it is the job's other output."""
    try:
        value, end = _DECODER.raw_decode(text[: start + MAX_EVENT_BYTES], start)
    except json.JSONDecodeError:
        if _ESCAPED_QUOTE.match(text, start):
            raise ValueError(IN_JSON) from None
        if _DOUBLED_QUOTE.match(text, start):
            raise ValueError(IN_CSV) from None
        if len(text) - start > MAX_EVENT_BYTES:
            raise ValueError(f"it is broken, or over the limit of {MAX_EVENT_BYTES >> 20} MiB") from None
        raise ValueError("it is cut short or mixed with other output") from None
    except RecursionError:
        raise ValueError(_TOO_DEEP) from None
    except ValueError:
        raise ValueError("it holds a number with thousands of digits") from None
    if end - start > SHALLOW_BYTES and _is_too_deep(value):
        raise ValueError(_TOO_DEEP)
    return value


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_NESTING):
        level = [child for parent in level for child in _containers_in(parent)]
    return bool(level)


def _containers_in(value: Any) -> list[Any]:
    if not isinstance(value, dict | list):
        return []
    children = value.values() if isinstance(value, dict) else value
    return [child for child in children if isinstance(child, dict | list)]


def _milliseconds(time: Any, unit_ms: int = 1) -> float:
    try:
        time_ms = as_finite(float(time) * unit_ms)
    except (TypeError, ValueError, OverflowError):
        time_ms = None
    if time_ms is None or isinstance(time, bool):
        raise ValueError("its time_ms is not a number")
    return time_ms


def _parse_mllog(text: str) -> Iterator[Event]:
    fields = _json_at(text.lstrip(" "))
    if not isinstance(fields, dict):
        raise ValueError("it is not a JSON object")
    if "time_ms" not in fields:
        raise ValueError(NO_TIME)
    if not isinstance(fields.get("key"), str):
        raise ValueError("it has no key")
    time_ms = _milliseconds(fields["time_ms"])
    yield make_event(time_ms, fields["key"], fields.get("value"), fields.get("metadata"))


def _old_quality(value: Any) -> Any:
    """Before 0.7, a quality could be wrapped in an object of one field, or quoted."""
    if isinstance(value, dict) and len(value) == 1:
        (value,) = value.values()
    if isinstance(value, str) and re.fullmatch(r"\d{1,9}\.?\d*", value):
        return float(value)
    return value


def _json_or_python_at(text: str, start: int) -> Any:
    """Round 0.6 had no logging library, and some code printed its dicts with Python's quotes."""
    try:
        return _json_at(text, start)
    except ValueError:
        return _json_at(_SINGLE_QUOTED.sub(r'"\1"', text[start : start + MAX_EVENT_BYTES + 1]))


def _parse_mll(text: str) -> Iterator[Event]:
    head = _MLL.match(text)
    fields = _json_or_python_at(text, head.end()) if head else None
    if not head or not isinstance(fields, dict):
        raise ValueError("it is not a time, a key and a JSON object")
    value = fields.get("value")
    if head["key"] == "eval_accuracy":
        value = _old_quality(value)
    yield make_event(_milliseconds(head["seconds"], unit_ms=1000), head["key"], value, fields.get("metadata"))


def _parse_mlp(text: str) -> Iterator[Event]:
    head = _MLP.match(text)
    if not head:
        raise ValueError("it is not a model, a time, a place and a key")
    model, seconds, place, key, colon = head.groups()
    time_ms = _milliseconds(seconds, unit_ms=1000)
    file, _, lineno = place.rpartition(":")
    metadata: dict[str, Any] = {"file": file, "lineno": lineno}
    try:
        value = _json_at(text, head.end()) if colon else None
    except ValueError:
        value = text[head.end() : head.end() + 200].strip()  # this format let a value be free text
    if isinstance(value, str) and value.startswith("DEFERRED: "):
        value = None  # only a name for the value, which TensorFlow printed later, outside any event
    if key == "run_start":
        yield make_event(time_ms, "submission_benchmark", model, metadata)
    elif key == "run_stop":
        metadata["status"] = "aborted" if _FAILURE.search(text[:1000]) else "success"
        value = None
    elif key == "eval_accuracy" and isinstance(value, dict):
        metadata["epoch_num"] = value.get("epoch")
        value = _old_quality(value.get("value"))
    yield make_event(time_ms, key, value, metadata)


class LineFormat(Struct, frozen=True):
    marker: bytes
    parse: Callable[[str], Iterator[Event]]
    is_json: bool = False  # an event is one object, with all of its fields


FORMATS = {
    "mllog": LineFormat(b":::MLLOG ", _parse_mllog, is_json=True),
    "mll": LineFormat(b":::MLL ", _parse_mll),
    "mlp": LineFormat(b":::MLPv0.5.0 ", _parse_mlp),
}


_LONGEST_MARKER = max(len(line_format.marker) for line_format in FORMATS.values())


def detect_log_format(stream: BinaryIO) -> str | None:
    """Text is searched to its end, and a checkpoint of many gigabytes is not."""
    is_binary = b"\0" in stream.read(_TEXT_TOLD_BY_BYTES)
    stream.seek(0)
    carried = b""  # a marker may lie across two pieces
    while piece := stream.read(_PIECE_BYTES):
        piece = carried + piece
        for name, line_format in FORMATS.items():
            if line_format.marker in piece:
                return name
        if is_binary and stream.tell() >= _MOST_BINARY_BYTES:
            break
        carried = piece[-_LONGEST_MARKER:]
    return None


def has_loose_marks(ruleset: Ruleset) -> bool:
    """Round 0.5 marks where training starts but not where it stops, and counts its epochs from -1, 0 or 1."""
    return ruleset.log_format == "mlp"
