"""The settings that records hold, as one flat map of plain values."""

import itertools
import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from mlaudit._base.files import open_text

MOST_SETTINGS = 2000
MOST_BYTES = 1 << 20  # of a file of settings

_MOST_VISITED = 50_000  # aliases can make a small file endless
_DEEPEST = 16
_LONGEST_LIST = 100
_LONGEST_NUMBER = 40
_WORDS = {"True": True, "False": False, "None": None}


def flat_settings(settings: Mapping[str, Any]) -> dict[str, Any]:
    """With dotted names. Text that spells a number or a switch becomes one, as MLflow stores all as text."""
    entries = itertools.islice(_entries("", settings, depth=0), _MOST_VISITED)
    given = ((name, value) for name, value in entries if value is not None)
    return dict(itertools.islice(given, MOST_SETTINGS))


def _entries(name: str, value: Any, depth: int) -> Iterator[tuple[str, Any]]:
    if not isinstance(value, Mapping | list):
        yield name, _typed(value)
    elif _is_short_list(value):
        yield name, list(map(_typed, value))
    else:
        yield name, None
        if depth < _DEEPEST:
            for key, inner in value.items() if isinstance(value, Mapping) else enumerate(value):
                yield from _entries(f"{name}.{key}" if name else str(key), inner, depth + 1)


def _is_short_list(value: object) -> bool:
    if not isinstance(value, list) or len(value) > _LONGEST_LIST:
        return False
    return not any(isinstance(item, Mapping | list) for item in value)


def _typed(value: Any) -> Any:
    if not isinstance(value, str) or len(value) > _LONGEST_NUMBER or value.startswith(("[", "{", '"')):
        return value
    try:
        return json.loads(value)
    except ValueError:
        return _WORDS.get(value, value)


def read_yaml_map(file: Path) -> dict[str, Any]:
    """With every value as text, so that no tag builds an object. Raises OSError, or ValueError."""
    import yaml  # a check of logs does without it

    if file.stat().st_size > MOST_BYTES or not file.is_file():
        raise ValueError(f"it is not a file of at most {MOST_BYTES >> 20} MiB")
    try:
        with open_text(file) as stream:
            data = yaml.load(stream, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        raise ValueError("it is not valid YAML") from None
    return data if isinstance(data, dict) else {}
