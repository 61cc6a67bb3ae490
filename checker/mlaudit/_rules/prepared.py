"""The bundled rulesets with their inheritance applied.

The lines are JSON: a checksum of the rule files, the outlines of all, and then the rules of each.
Importing a YAML parser and following a chain of rule files takes longer than checking a log. The YAML files
remain the source: once one is edited, they are read again until the tests renew this copy.
"""

import functools
import json
import os
import zlib
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import asdict

from mlaudit._base.files import relative_name

from .bundled import DATA, bundled_file, ruleset_names
from .spec import RulesetSpec, as_spec

PREPARED = DATA / "prepared-rulesets.jsonl"


class Rules(Struct, frozen=True):
    data: dict[str, Any]
    references: list[str]  # relative to DATA, the newest first

    @property
    def reference_files(self) -> list[Path]:
        return [DATA / name for name in self.references]


class Outline(Struct, frozen=True):
    """Enough of a ruleset to choose it by, so that the others need not be loaded."""

    name: str
    log_format: str
    runs_until: str
    benchmarks: tuple[str, ...]
    aliases: tuple[str, ...]  # of all its benchmarks
    common_keys: tuple[str, ...]

    def has_benchmark(self, name: str) -> bool:
        return name in self.benchmarks or name in self.aliases


class _Lines(Struct, frozen=True):
    outlines: bytes
    rules: dict[str, bytes]  # by the ruleset's name


def bundled_rules(name: str) -> Rules:
    lines = _current_lines()
    return Rules(**json.loads(lines.rules[name])) if lines else _from_source(name)


@functools.cache
def bundled_outlines() -> tuple[Outline, ...]:
    if lines := _current_lines():
        return msgspec.json.decode(lines.outlines, type=tuple[Outline, ...])
    return tuple(map(_outline_from_source, ruleset_names()))


def prepared_text() -> str:
    outlines = [asdict(_outline_from_source(name)) for name in ruleset_names()]
    lines = [_checksum(), outlines, *(asdict(_from_source(name)) for name in ruleset_names())]
    return "".join(f"{json.dumps(line)}\n" for line in lines)


def _from_source(name: str) -> Rules:
    from .inheritance import resolve_bundled

    resolved = resolve_bundled(name)
    files = [relative_name(Path(os.path.normpath(file)), DATA) for file in resolved.references]
    return Rules(resolved.data, files)


def _outline_from_source(name: str) -> Outline:
    spec = as_spec(_from_source(name).data, RulesetSpec)
    return Outline(
        name,
        spec.log_format,
        spec.runs_until,
        benchmarks=tuple(sorted(spec.benchmarks)),
        aliases=tuple(alias for benchmark in spec.benchmarks.values() for alias in benchmark.aliases),
        common_keys=tuple(spec.common),
    )


@functools.cache
def _current_lines() -> _Lines | None:
    checksum, outlines, *rules = PREPARED.read_bytes().splitlines()
    if int(checksum) != _checksum():
        return None
    return _Lines(outlines, dict(zip(ruleset_names(), rules, strict=True)))


def _checksum() -> int:
    return zlib.crc32(b"".join(name.encode() + bundled_file(name).read_bytes() for name in ruleset_names()))
