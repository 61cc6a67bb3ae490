"""What `pack` says of the archive that it wrote."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from mlaudit._base.words import format_count, join_words
from mlaudit._output.findings import print_note
from mlaudit._output.terminal import Terminal
from mlaudit._packages.names import FLAGS_FILE


def print_packed(
    output: Path, manifest: Mapping[str, Any], remarks: Iterable[str], terminal: Terminal
) -> None:
    terminal.line()
    for remark in remarks:
        print_note(remark, terminal)
    if manifest["options"]:
        options = join_words(manifest["options"])
        print_note(
            f"checking the archive needs {options} too; a bypass in {FLAGS_FILE} travels with it", terminal
        )
    parts = [format_count(len(manifest["files"]), "file")]
    if manifest["computed"]:
        parts.append(f"with {format_count(len(manifest['computed']), 'computed scaling factor')}")
    if git := manifest["git"]:
        changes = " and uncommitted changes" if git["dirty"] else ""
        parts.append(f"from commit {git['commit'][:12]}{changes}")
    terminal.line(("Wrote", "bold"), f" {output}: {', '.join(parts)}")
