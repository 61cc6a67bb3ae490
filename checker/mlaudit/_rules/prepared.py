"""The bundled rulesets with their inheritance applied: a checksum of their files, then a JSON line for each.

Importing a YAML parser and following a chain of rule files takes longer than checking a log. The YAML files
remain the source: once one is edited, they are read again until the tests renew this copy.
"""

import functools
import json
import os
import zlib
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from mlaudit._base.files import relative_name

from .bundled import DATA, bundled_file, ruleset_names

PREPARED = DATA / "prepared-rulesets.jsonl"


class Rules(Struct, frozen=True):
    data: dict[str, Any]
    references: list[str]  # relative to DATA, the newest first

    @property
    def reference_files(self) -> list[Path]:
        return [DATA / name for name in self.references]


def bundled_rules(name: str) -> Rules:
    line = _current_lines().get(name)
    return Rules(**json.loads(line)) if line else _from_source(name)


def prepared_text() -> str:
    lines = [_checksum(), *(asdict(_from_source(name)) for name in ruleset_names())]
    return "".join(f"{json.dumps(line)}\n" for line in lines)


def _from_source(name: str) -> Rules:
    from .inheritance import resolve_bundled

    resolved = resolve_bundled(name)
    files = [relative_name(Path(os.path.normpath(file)), DATA) for file in resolved.references]
    return Rules(resolved.data, files)


@functools.cache
def _current_lines() -> dict[str, bytes]:
    checksum, *lines = PREPARED.read_bytes().splitlines()
    return dict(zip(ruleset_names(), lines, strict=True)) if int(checksum) == _checksum() else {}


def _checksum() -> int:
    return zlib.crc32(b"".join(name.encode() + bundled_file(name).read_bytes() for name in ruleset_names()))
