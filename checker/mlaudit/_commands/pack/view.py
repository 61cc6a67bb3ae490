"""What `pack` says of the archive that it wrote."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from mlaudit._base.words import format_count, join_words
from mlaudit._output.document import Block, Line
from mlaudit._output.findings import note_line
from mlaudit._packages.names import FLAGS_FILE


def packed_view(output: Path, manifest: Mapping[str, Any], remarks: Iterable[str]) -> Iterator[Block]:
    yield Line()
    for remark in remarks:
        yield note_line(remark)
    if manifest["options"]:
        options = join_words(manifest["options"])
        yield note_line(f"checking the archive needs {options} too; a bypass in {FLAGS_FILE} travels with it")
    parts = [format_count(len(manifest["files"]), "file")]
    if manifest["computed"]:
        parts.append(f"with {format_count(len(manifest['computed']), 'computed scaling factor')}")
    if git := manifest["git"]:
        changes = " and uncommitted changes" if git["dirty"] else ""
        parts.append(f"from commit {git['commit'][:12]}{changes}")
    yield Line(("Wrote", "bold"), f" {output}: {', '.join(parts)}")
