"""Changes one entry of a committee's file, and keeps all else that the file holds, comments too."""

import io
from pathlib import Path
from typing import Any, TypeAlias

from msgspec.structs import asdict
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.scalarstring import DoubleQuotedScalarString

from mlaudit._base.errors import MlauditError
from mlaudit._check.review.waiver_file import WAIVERS_FORMAT, WaiverFile, read_waivers
from mlaudit._model.decisions import Decision
from mlaudit._model.faults import Waiver

Entry: TypeAlias = Waiver | Decision

_WIDEST_LINE = 1 << 20  # so that no line of the user's is folded


def fields_of(entry: Entry) -> dict[str, Any]:
    return {name: value for name, value in asdict(entry).items() if name != "line" and value is not None}


def list_of(entry: Entry) -> str:
    return "waivers" if isinstance(entry, Waiver) else "decisions"


def with_entry(file: Path, entry: Entry, earlier: int | None) -> str:
    """The file's new text. `earlier` is the index of the entry that this one renews."""
    document = _load(file)
    if not document.get(list_of(entry)):
        document[list_of(entry)] = []
    # In quotes, no text is read as a number or a switch.
    fields = {
        name: DoubleQuotedScalarString(value) if isinstance(value, str) else value
        for name, value in fields_of(entry).items()
    }
    if earlier is None:
        document[list_of(entry)].append(fields)
        return _dump(document)
    stored = document[list_of(entry)][earlier]
    outdated = ["digest", "by"]  # whoever renews it answers for it
    if stored.get("decision") != fields.get("decision"):
        outdated.append("link")
    for name in set(outdated) - fields.keys():
        stored.pop(name, None)
    del fields["result"]  # which the file may give from a folder above
    stored.update(fields)
    return _dump(document)


def without_entry(file: Path, entry: Entry, index: int) -> str:
    document = _load(file)
    del document[list_of(entry)][index]
    return _dump(document)


def stored_entries(file: Path) -> WaiverFile:
    return read_waivers(file) if _has_content(file) else WaiverFile([], [])


def _yaml() -> YAML:
    yaml = YAML()
    yaml.preserve_quotes = True
    yaml.width = _WIDEST_LINE
    yaml.indent(mapping=2, sequence=4, offset=2)
    return yaml


def _load(file: Path) -> Any:
    try:
        return _yaml().load(file) if _has_content(file) else {"format": WAIVERS_FORMAT}
    except YAMLError as error:
        raise MlauditError(f"{file} cannot be rewritten: {str(error).splitlines()[0]}") from None


def _dump(document: Any) -> str:
    text = io.StringIO()
    _yaml().dump(document, text)
    return text.getvalue()


def _has_content(file: Path) -> bool:
    return file.exists() and file.stat().st_size > 0
