"""Reads one configuration, in YAML, JSON or TOML, within the limits of a rule file."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from mlaudit._base.errors import MlauditError
from mlaudit._base.files import why_unreadable
from mlaudit._rules.document import MAX_DEPTH, MAX_ENTRIES, Place
from mlaudit._rules.reading import read_document, read_limited

from .config import flattened

_KIND = "a configuration"
_LONGEST_NAME = 1000
_TOO_DEEP = f"nested deeper than the limit of {MAX_DEPTH} levels"
# The parser of TOML takes minutes over a key of very many parts.
_DEEP_KEY = re.compile(rf"""(?<![\w-])(?:(?:[\w-]+|"[^"\n]*"|'[^'\n]*')[ \t]*\.[ \t]*){{{10 * MAX_DEPTH}}}""")


class Source(Struct, frozen=True):
    name: str
    entries: dict[str, Any]  # by dotted name
    lines: Mapping[str, int] = {}


def read_source(file: Path) -> Source:
    places: Mapping[Place, int] = {}
    if file.suffix.lower() == ".toml":
        data = _read_toml(file)
    else:
        _, data, places = read_document(file, _KIND, "global_batch_size")  # JSON is YAML too
    _require_within_limits(data, file)
    lines = {".".join(map(str, place)): line for place, line in places.items()}
    return Source(str(file), flattened(data), lines)


def _read_toml(file: Path) -> dict[str, Any]:
    try:
        text = read_limited(file, _KIND).decode("utf-8-sig")
        if _DEEP_KEY.search(text):
            raise MlauditError(f"{file}: {_TOO_DEEP}")
        data: dict[str, Any] = msgspec.toml.decode(text)
    except OSError as error:
        raise MlauditError(f"{file}: cannot be read: {why_unreadable(file, error)}") from None
    except UnicodeDecodeError:
        raise MlauditError(f"{file}: not UTF-8 text") from None
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise MlauditError(f"{file}: not valid TOML: {error}") from None
    return data


def _require_within_limits(data: dict[str, Any], file: Path) -> None:
    level: list[tuple[int, Any]] = [(0, data)]  # each value with the length of its dotted name
    entries = 0
    for _ in range(MAX_DEPTH + 1):
        level = [
            (length + len(str(key)) + 1, child) for length, value in level for key, child in _children(value)
        ]
        entries += len(level)
        if entries > MAX_ENTRIES:
            raise MlauditError(f"{file}: over the limit of {MAX_ENTRIES} entries")
        if any(length > _LONGEST_NAME + 1 for length, _ in level):
            raise MlauditError(
                f"{file}: an entry's dotted name is over the limit of {_LONGEST_NAME} characters"
            )
    if level:
        raise MlauditError(f"{file}: {_TOO_DEEP}")


def _children(value: Any) -> Iterable[tuple[object, Any]]:
    if isinstance(value, dict):
        return value.items()
    return enumerate(value) if isinstance(value, list) else ()
