"""The data that comes with mlaudit: rulesets, JSON Schemas and the layouts of published tables."""

import functools
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

import mlaudit_rules

DATA = Path(mlaudit_rules.__file__).parent
_RULESETS = DATA / "rulesets"


class PublishedTable(Struct, frozen=True):
    """How mlperf-logging's summariser lays out a round."""

    repository: str
    benchmarks: tuple[str, ...]  # its columns, in order


def ruleset_names() -> list[str]:
    """The names of the bundled rulesets."""
    return sorted(name.removesuffix(".yaml") for name in os.listdir(_RULESETS))


def bundled_file(name: str) -> Path:
    return _RULESETS / f"{name}.yaml"


def is_bundled(file: Path) -> bool:
    return file.parent == _RULESETS


@functools.cache
def load_schema(name: str) -> dict[str, Any]:
    schema: dict[str, Any] = json.loads((DATA / "schemas" / f"{name}.schema.json").read_bytes())
    return schema


def schema_errors(data: Any, schema: dict[str, Any]) -> Iterator[Any]:
    """jsonschema's ValidationErrors, each at the most telling of its causes."""
    import jsonschema  # at the top, it would add 28% to the check of one log

    for error in jsonschema.Draft202012Validator(schema).iter_errors(data):
        yield jsonschema.exceptions.best_match([error])


def published_tables() -> dict[str, PublishedTable]:
    """By the ruleset's name."""
    return msgspec.json.decode((DATA / "published-tables.json").read_bytes(), type=dict[str, PublishedTable])
