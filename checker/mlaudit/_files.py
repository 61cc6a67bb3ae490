"""Reading the small JSON files of a package, and writing any output file whole or not at all."""

import contextlib
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ._errors import MlauditError, reason_of
from ._findings import Findings

MAX_JSON_BYTES = 1 << 20
_MAX_BRACKETS = 500  # so that nothing later can recurse too deeply


def why_unreadable(file: Path, error: OSError) -> str:
    if isinstance(error, FileNotFoundError) and file.is_symlink():
        return f"it is a link to {file.readlink()}, which does not exist"
    return reason_of(error)


def read_json_object(file: Path, findings: Findings, code: str) -> tuple[dict[str, Any], str] | None:
    """The object and the file's text, or None after a finding with that code."""
    line = None
    try:
        if file.stat().st_size > MAX_JSON_BYTES or not file.is_file():
            raise ValueError(f"it is not a file of at most {MAX_JSON_BYTES >> 20} MiB")
        text = file.read_text(encoding="utf-8-sig")
        if text.count("{") + text.count("[") > _MAX_BRACKETS:
            raise ValueError(f"it holds more than {_MAX_BRACKETS} objects and lists")
        data = json.loads(text)
        if isinstance(data, dict):
            return data, text
        problem = "it is not a JSON object"
    except OSError as error:
        problem = why_unreadable(file, error)
    except UnicodeDecodeError:
        problem = "it is not saved as UTF-8"
    except json.JSONDecodeError as error:
        before = error.doc[: error.pos + error.doc.startswith(",", error.pos)].rstrip()
        if before.endswith(",") and error.doc[len(before) :].lstrip()[:1] in ("}", "]"):
            line, problem = before.count("\n") + 1, "JSON allows no comma after the last entry"
        else:
            line, problem = error.lineno, f"it is not valid JSON ({error.msg.removesuffix(' at').lower()})"
    except ValueError as error:
        problem = str(error)
    findings.add(code, f"{file.name} cannot be read: {problem}", line=line)
    return None


def line_of_field(text: str, field: str) -> int | None:
    position = text.find(json.dumps(field))
    return text.count("\n", 0, position) + 1 if position >= 0 else None


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a scratch path to write to, which takes the place of `path` only if all goes well."""
    try:
        if path.exists() and not path.is_file() and not path.is_dir():
            yield path  # a device or a pipe, which must not be replaced
            return
        target = Path(os.path.realpath(path))
        scratch = target.with_name(f".{os.getpid()}.{target.name}")
        try:
            yield scratch
            os.replace(scratch, target)
        finally:
            scratch.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise MlauditError(f"{path} cannot be written: {why_unreadable(path, error)}") from None
