"""Reads YAML files: a user's within limits, and the bundled ones from a copy that is already parsed.

Importing PyYAML and parsing the bundled files would cost one log 25%, and a round 2%.
"""

import functools
import json
import zlib
from pathlib import Path
from typing import Any

from mlaudit._base.errors import RuleFileError

from .bundled import DATA
from .document import Document

MAX_FILE_BYTES = 1 << 20
PARSED = DATA / "parsed.json"  # each file's data, by its checksum; the tests write it


def read_limited(path: Path, kind: str) -> bytes:
    """`kind` is for messages, such as `a rule file`."""
    with path.open("rb") as file:
        content = file.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise RuleFileError(f"{path}: {kind} may have at most {MAX_FILE_BYTES >> 20} MiB")
    return content


def read_document(
    path: Path, kind: str = "a rule file", usual_keys: str = "extends and benchmarks"
) -> Document:
    """`kind` and `usual_keys` are for messages."""
    from .yaml_parser import parse_document

    try:
        content = read_limited(path, kind)
    except (OSError, ValueError) as error:
        raise RuleFileError(f"{path}: cannot be read: {getattr(error, 'strerror', error)}") from None
    return parse_document(path, content, f"{kind} is one map, with keys such as {usual_keys}")


def read_bundled(path: Path) -> Document:
    """A file that was edited has another checksum, and so is parsed again."""
    data = _parsed().get(checksum(path))
    return Document(path, data, lines={(): 1}) if data else read_document(path)


def checksum(path: Path) -> str:
    return f"{zlib.crc32(path.read_bytes()):08x}"


@functools.cache
def _parsed() -> dict[str, dict[str, Any]]:
    return dict(json.loads(PARSED.read_bytes()))
