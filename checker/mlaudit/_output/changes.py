"""Values that users logged or described, and their changes, as text and as JSON."""

import json
from collections.abc import Iterable

from msgspec.structs import asdict

from mlaudit._model.changes import Change

from .document import Changes


def strict_json(data: object) -> str:
    """Strict JSON has no NaN, so a logged one is spelt as text."""
    with_bare_nan = json.dumps(data, default=asdict)
    return json.dumps(json.loads(with_bare_nan, parse_constant=str))


def changes_of(noun: str, changes: Iterable[Change]) -> Changes:
    return Changes(
        noun, [(each.key, _format_in_full(each.old), _format_in_full(each.new)) for each in changes]
    )


def format_change(change: Change) -> str:
    return f"{change.key}: {_format_in_full(change.old)} -> {_format_in_full(change.new)}"


def _format_in_full(value: object) -> str:
    """A long description may differ only at its end."""
    return "none" if value is None else json.dumps(value, ensure_ascii=False)
