"""Adds a waiver to a committee's file, and keeps all else that the file holds, comments too."""

import io
from pathlib import Path
from typing import Any

from msgspec.structs import asdict
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.scalarstring import DoubleQuotedScalarString

from mlaudit._base.errors import MlauditError
from mlaudit._check.review.waiver_file import WAIVERS_FORMAT, read_waivers
from mlaudit._model.faults import Waiver

_WIDEST_LINE = 1 << 20  # so that no line of the user's is folded


def fields_of(waiver: Waiver) -> dict[str, str]:
    return {name: value for name, value in asdict(waiver).items() if name != "line" and value is not None}


def with_waiver(file: Path, waiver: Waiver, earlier: int | None) -> str:
    """The file's new text. `earlier` is the index of the waiver that this one renews."""
    yaml = YAML()
    yaml.preserve_quotes = True
    yaml.width = _WIDEST_LINE
    yaml.indent(mapping=2, sequence=4, offset=2)
    try:
        document: Any = yaml.load(file) if _has_content(file) else {"format": WAIVERS_FORMAT}
    except YAMLError as error:
        raise MlauditError(f"{file} cannot be rewritten: {str(error).splitlines()[0]}") from None
    if not document.get("waivers"):
        document["waivers"] = []
    # In quotes, no text is read as a number or a switch.
    fields = {name: DoubleQuotedScalarString(value) for name, value in fields_of(waiver).items()}
    if earlier is None:
        document["waivers"].append(fields)
    else:
        entry = document["waivers"][earlier]
        entry.pop("digest", None)
        del fields["result"]  # which the file may give from a folder above
        entry.update(fields)
    text = io.StringIO()
    yaml.dump(document, text)
    return text.getvalue()


def stored_waivers(file: Path) -> list[Waiver]:
    return read_waivers(file) if _has_content(file) else []


def _has_content(file: Path) -> bool:
    return file.exists() and file.stat().st_size > 0
