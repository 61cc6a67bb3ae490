"""Turn an event into one line of strict JSON."""

from __future__ import annotations

import enum
import json
import os
import sys
from collections.abc import Mapping
from functools import lru_cache

from ._warning import warn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MARKER = ":::MLLOG "
NON_FINITE = {"nan": "NaN", "inf": "Infinity", "-inf": "-Infinity"}
_DEEPEST = 64


def encode_event(
    namespace: object,
    time_ms: Any,
    event_type: str,
    key: object,
    value: Any,
    metadata: Mapping[str, Any],
    file: str,
    lineno: int,
) -> str:
    """The event's line, with its newline. Assembled by hand, because ``json.dumps`` is too slow."""
    fields = ""
    for name, item in metadata.items():
        if name == "file":
            file = item
        elif name == "lineno":
            lineno = item
        else:
            fields += _field(name) + _json(item, key)
    try:
        head, middle, tail = _fixed_parts(namespace, event_type, key, file, lineno)
    except TypeError:  # not hashable
        head, middle, tail = _fixed_parts.__wrapped__(namespace, event_type, key, file, lineno)
    if type(time_ms) is not int:
        time_ms = _json(time_ms, key)
    return f"{head}{time_ms}{middle}{_json(value, key)}{tail}{fields}}}}}\n"


@lru_cache(maxsize=4096, typed=True)
def _fixed_parts(namespace: Any, event_type: str, key: Any, file: Any, lineno: Any) -> tuple[str, str, str]:
    """What stays the same each time that one line of a script logs."""
    return (
        f'{MARKER}{{"namespace": {_json(namespace, key)}, "time_ms": ',
        f', "event_type": "{event_type}", "key": {_json(key, key)}, "value": ',
        f', "metadata": {{"file": {_json(file, key)}, "lineno": {_json(lineno, key)}',
    )


@lru_cache(maxsize=4096, typed=True)
def _field(name: Any) -> str:
    return f", {_json(_name(name, name), name)}: "


def _json(value: Any, key: object) -> str:
    kind = type(value)
    if (kind is float and -1e308 < value < 1e308) or (kind is int and value.bit_length() < 1000):
        return f"{value!r}"
    if value is None:
        return "null"
    # Readers cut a line at its last marker, of this format or an older one.
    return json.dumps(value if kind is str else plain(value, key)).replace(":::ML", "::\\u003aML")


def plain(value: object, key: object, parents: tuple[int, ...] = ()) -> Any:
    """``value`` as JSON's own types. A part that has no such form becomes text, with a warning."""
    try:
        if id(value) in parents or len(parents) > _DEEPEST:
            raise ValueError("it contains itself or is nested too deeply")
        return _convert(value, key, (*parents, id(value)))
    except Exception as error:  # any object's own methods may raise anything
        warn(f"{_text(key)}: a value of type {type(value).__name__} is logged as text, because {error}")
        return _text(value)


def _convert(value: Any, key: object, parents: tuple[int, ...]) -> object:
    if isinstance(value, enum.Enum):
        return plain(value.value, key, parents)
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, int):
        return int(int.__repr__(value))  # raises for more digits than Python will read back
    if isinstance(value, float):
        return NON_FINITE.get(float.__repr__(value), float(value))
    if isinstance(value, Mapping):
        return {_name(name, key): plain(item, key, parents) for name, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [plain(item, key, parents) for item in value]
    if isinstance(value, set | frozenset):
        return sorted((plain(item, key, parents) for item in value), key=repr)
    return plain(_unwrap(value), key, parents)


def _unwrap(value: Any) -> object:
    """One step towards a built-in type, by protocol, so that no framework has to be imported."""
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if hasattr(value, "tolist"):  # numpy, torch, JAX
        listed = value.tolist()
        return float(listed) if type(listed) is type(value) else listed  # a long double lists as itself
    if hasattr(value, "numpy"):  # TensorFlow, Keras
        return value.numpy()
    if hasattr(value, "__dataclass_fields__"):
        return {field.name: getattr(value, field.name) for field in sys.modules["dataclasses"].fields(value)}
    if hasattr(value, "isoformat"):
        return value.isoformat()
    if hasattr(value, "__float__"):  # Decimal, Fraction
        return float(value)
    raise TypeError("JSON has no form for it")


def _name(name: object, key: object) -> str:
    converted = plain(name, key)
    return converted if isinstance(converted, str) else json.dumps(converted)


def _text(value: object) -> str:
    try:
        return str(value)
    except Exception:
        return object.__repr__(value)
