"""Holds a YAML file that a user wrote to its JSON Schema, and words what is wrong."""

from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

from mlaudit._base.errors import RuleFileError
from mlaudit._base.groups import unique
from mlaudit._base.words import format_value, join_words, suggest

from .bundled import schema_errors
from .document import Place

MOST_SHOWN = 20
_TYPE_NAMES = {"object": "a map", "array": "a list", "string": "text", "integer": "a whole number"}

Mistake: TypeAlias = tuple[Place, str]


def schema_mistakes(data: dict[str, Any], schema: dict[str, Any]) -> Iterator[Mistake]:
    for error in schema_errors(data, schema):
        yield from _in_our_words(error)


def as_one_error(errors: Iterable[RuleFileError]) -> RuleFileError:
    return RuleFileError("\n".join(unique(map(str, errors))[:MOST_SHOWN]))


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _in_our_words(error: Any) -> Iterator[Mistake]:
    place: Place = tuple(error.absolute_path)
    schema: Any = error.schema
    found: Any = error.instance
    if error.validator == "additionalProperties":
        known = sorted(schema["properties"])
        for key in found:
            if key not in known:
                yield (*place, key), f"unknown field; {suggest(key, known)}"
    elif error.validator == "enum":
        yield place, f"{format_value(found)} is not {join_words(map(format_value, schema['enum']), 'or')}"
    elif error.validator == "type":
        wanted = [_TYPE_NAMES.get(name, f"a {name}") for name in as_list(schema["type"])]
        yield place, f"{format_value(found)} is not {join_words(wanted, 'or')}"
    else:
        yield place, schema.get("x-problem", error.message[-300:])
