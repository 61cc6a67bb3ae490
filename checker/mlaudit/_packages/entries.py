"""Finds entries: `<task>/train/<name>.json` with its record beside it, and `<task>/inference/<name>.json`."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from mlaudit._base.groups import unique
from mlaudit._base.words import closest_name
from mlaudit._readers import READERS, Proof, Reader

from .layout import EntryFiles, Layout, PassedOver

_KINDS = ("train", "inference")
_PLACES = "<task>/train/<name>.json and <task>/inference/<name>.json"


def entry_suffixes(reader: Reader) -> tuple[str, ...]:
    return ".json", *reader.suffixes


def is_record_of_an_entry(file: Path) -> bool:
    is_named = any(file.suffix in reader.suffixes for reader in READERS if reader.proof == Proof.STATEMENT)
    return is_named and file.with_suffix(".json").is_file()


def find_entries(target: Path, reader: Reader) -> Layout:
    layout = Layout(sought="entries", advice=f"they are {_PLACES}", log_format=reader.formats[0])
    suffixes = entry_suffixes(reader)
    files = []
    if target.is_dir():
        files = sorted(file for file in target.rglob("[!.]*") if file.suffix in suffixes)
    elif target.suffix in suffixes:
        files = [target.with_suffix(".json")]
    for file in files:
        if file.suffix == ".json" and file.parent.name in _KINDS:
            layout.entries.append(EntryFiles(file, record=file.with_suffix(reader.suffixes[0])))
    if layout.entries:
        layout.passed_over += _passed_over(files)
    return layout


def _passed_over(files: Sequence[Path]) -> Iterator[PassedOver]:
    for file in files:
        if file.parent.name == "train" and not file.with_suffix(".json").exists():
            message = f"{file.name} has no entry {file.stem}.json beside it"
            yield PassedOver(file, message, "add the entry, or remove the table")
    for folder in unique(file.parent for file in files if file.parent.name not in _KINDS):
        if kind := closest_name(folder.name.lower(), _KINDS, 0.75):
            message = f"the files in {folder.name} are not checked: entries are {_PLACES}"
            yield PassedOver(folder, message, f"rename {folder.name} to {kind}")
