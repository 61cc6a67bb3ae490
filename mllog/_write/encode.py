"""Turn an event into one line of strict JSON."""

import dataclasses
import enum
import json
import os
from collections.abc import Mapping, MutableSequence
from functools import lru_cache
from typing import Any

from .._secrets import is_secret_name
from .warning import masker, warn

MARKER = ":::MLLOG "
NON_FINITE = {"nan": "NaN", "inf": "Infinity", "-inf": "-Infinity"}
_MAX_DEPTH = 64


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
    """The event's line, with its newline. Assembled by hand: converting it whole takes 42 µs, not 2.4."""
    fields = ""
    for name, item in metadata.items():
        if name == "file":
            file = item
        elif name == "lineno":
            lineno = item
        else:
            fields += _field_prefix(name) + _to_json(item, key, name)
    try:
        head, middle, tail = _fixed_parts(namespace, event_type, key, file, lineno)
    except TypeError:  # an argument is not hashable, so go round the cache
        head, middle, tail = _fixed_parts.__wrapped__(namespace, event_type, key, file, lineno)
    if type(time_ms) is not int:
        time_ms = _to_json(time_ms, key)
    # The last four braces stand for two, which close the metadata and the event.
    return f"{head}{time_ms}{middle}{_to_json(value, key, key)}{tail}{fields}}}}}\n"


@lru_cache(maxsize=4096, typed=True)
def _fixed_parts(namespace: Any, event_type: str, key: Any, file: Any, lineno: Any) -> tuple[str, str, str]:
    """What stays the same each time that one line of a script logs."""
    return (
        f'{MARKER}{{"namespace": {_to_json(namespace, key)}, "time_ms": ',
        f', "event_type": "{event_type}", "key": {_to_json(key, key)}, "value": ',
        f', "metadata": {{"file": {_to_json(file, key)}, "lineno": {_to_json(lineno, key)}',
    )


@lru_cache(maxsize=4096, typed=True)
def _field_prefix(name: Any) -> str:
    text = _to_field_name(name, key=name)
    return f", {_to_json(text, key=name)}: "


def _to_json(value: Any, key: object, name: object = "") -> str:
    """``value`` as JSON text, with its secrets masked, which its ``name`` may give away.

    ``key`` serves only to name the event in a warning, here and below.
    """
    kind = type(value)
    if not isinstance(name, str):
        name = ""
    # Most values are ordinary numbers, whose repr is already JSON.
    if kind is float and -1e308 < value < 1e308:
        return f"{value!r}"
    if kind is int and value.bit_length() < 1000 and not is_secret_name(name):
        return f"{value!r}"
    if value is None:
        return "null"
    if kind is not str:
        value = to_plain(value, key)
    text = json.dumps(masker.value(name, value))
    # Readers cut a line at its last marker, of this format or an older one, and CI runners obey `##[...]`.
    return text.replace(":::ML", "::\\u003aML").replace("##[", "\\u0023#[").replace("##vso[", "\\u0023#vso[")


def to_plain(value: object, key: object, parents: tuple[int, ...] = ()) -> Any:
    """``value`` as JSON's own types. A part that has no such form becomes text, with a warning."""
    try:
        if id(value) in parents or len(parents) > _MAX_DEPTH:
            raise ValueError("it contains itself or is nested too deeply")
        return _convert(value, key, (*parents, id(value)))
    except Exception as error:  # any object's own methods may raise anything
        warn(f"{_to_text(key)}: a value of type {type(value).__name__} is logged as text, because {error}")
        return _to_text(value)


def _convert(value: Any, key: object, parents: tuple[int, ...]) -> object:
    if isinstance(value, enum.Enum):
        return to_plain(value.value, key, parents)
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, int):
        return int(int.__repr__(value))  # raises for more digits than Python will read back
    if isinstance(value, float):
        digits = float.__repr__(value)  # a subclass, such as numpy's, may have another repr
        return NON_FINITE.get(digits, float(value))
    if isinstance(value, Mapping):
        return {_to_field_name(name, key): to_plain(item, key, parents) for name, item in value.items()}
    if isinstance(value, list | tuple | range) or _is_list_like(value):
        return [to_plain(item, key, parents) for item in value]
    if isinstance(value, set | frozenset):
        return sorted((to_plain(item, key, parents) for item in value), key=repr)
    return to_plain(_unwrap(value), key, parents)


def _is_list_like(value: object) -> bool:
    """As a list in a Hydra configuration is."""
    return isinstance(value, MutableSequence) and not isinstance(value, bytearray)


def _unwrap(value: Any) -> object:
    """One step towards a built-in type, by protocol, so that no framework has to be imported."""
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if hasattr(value, "tolist"):  # numpy, torch, JAX
        listed = value.tolist()
        if type(listed) is type(value):  # a long double lists as itself
            return float(listed)
        return listed
    if hasattr(value, "numpy"):  # TensorFlow, Keras
        return value.numpy()
    if hasattr(value, "__dataclass_fields__"):
        return shown_fields(value)
    if hasattr(value, "isoformat"):
        return value.isoformat()
    if hasattr(value, "__float__"):  # Decimal, Fraction
        return float(value)
    raise TypeError("JSON has no form for it")


def shown_fields(instance: Any) -> dict[str, object]:
    """Of a dataclass. A field that is kept out of its repr is kept out of the log."""
    return {field.name: getattr(instance, field.name) for field in dataclasses.fields(instance) if field.repr}


def _to_field_name(name: object, key: object) -> str:
    converted = to_plain(name, key)
    return converted if isinstance(converted, str) else json.dumps(converted)


def _to_text(value: object) -> str:
    try:
        return str(value)
    except Exception:
        return object.__repr__(value)
