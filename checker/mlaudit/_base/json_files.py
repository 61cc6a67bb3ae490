"""Reading the small JSON files of a package."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from .errors import MlauditError
from .files import why_unreadable

MAX_JSON_BYTES = 1 << 20
_MAX_BRACKETS = 500  # so that nothing later can recurse too deeply


class UnreadableJsonError(MlauditError):
    def __init__(self, file: Path, problem: str, line: int | None = None) -> None:
        self.message = f"{file.name} cannot be read: {problem}"
        self.line = line
        place = f"{file}:{line}" if line else file
        super().__init__(f"{place}: {self.message}")


class JsonObject(NamedTuple):
    fields: dict[str, Any]
    text: str

    def line_of(self, field: str) -> int | None:
        position = self.text.find(json.dumps(field))
        return self.text.count("\n", 0, position) + 1 if position >= 0 else None


def read_json_object(file: Path) -> JsonObject:
    """Raises a MlauditError that names the cause and the line."""
    try:
        if file.stat().st_size > MAX_JSON_BYTES or not file.is_file():
            raise ValueError(f"it is not a file of at most {MAX_JSON_BYTES >> 20} MiB")
        text = file.read_text(encoding="utf-8-sig")
        if text.count("{") + text.count("[") > _MAX_BRACKETS:
            raise ValueError(f"it holds more than {_MAX_BRACKETS} objects and lists")
        fields = json.loads(text)
    except OSError as error:
        raise UnreadableJsonError(file, why_unreadable(file, error)) from None
    except UnicodeDecodeError:
        raise UnreadableJsonError(file, "it is not saved as UTF-8") from None
    except json.JSONDecodeError as error:
        raise _syntax_error(file, error) from None
    except ValueError as error:
        raise UnreadableJsonError(file, str(error)) from None
    if not isinstance(fields, dict):
        raise UnreadableJsonError(file, "it is not a JSON object")
    return JsonObject(fields, text)


def read_optional_fields(file: Path) -> dict[str, Any]:
    """For a file that no rule requires: empty where it is missing or unreadable."""
    try:
        return read_json_object(file).fields
    except UnreadableJsonError:
        return {}


def _syntax_error(file: Path, error: json.JSONDecodeError) -> UnreadableJsonError:
    # Python 3.13 points at a trailing comma, and earlier versions at the bracket after it.
    end = error.pos + 1 if error.doc.startswith(",", error.pos) else error.pos
    before = error.doc[:end].rstrip()
    after = error.doc[end:].lstrip()
    if before.endswith(",") and after.startswith(("}", "]")):
        return UnreadableJsonError(file, "JSON allows no comma after the last entry", before.count("\n") + 1)
    detail = error.msg.removesuffix(" at").lower()
    return UnreadableJsonError(file, f"it is not valid JSON ({detail})", error.lineno)
