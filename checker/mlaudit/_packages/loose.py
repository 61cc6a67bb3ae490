"""Tells logs and system descriptions from other files by their content, at a bounded cost."""

import os
import sys
from pathlib import Path

from mlaudit._base.files import without_gzip
from mlaudit._readers import HEAD_BYTES, is_record, may_be_record

from .layout import Description, Listing
from .names import POWER_FOLDER, RESULTS_FOLDER, SYSTEMS_FOLDER, is_spelling_of, number_order, once_each
from .package import results_around

_DESCRIPTION_BYTES = 1 << 16  # by which one is told
_MOST_BYTES_IN_VAIN = 1 << 30
_COST_OF_A_FILE = 100_000  # in bytes that take as long to read
_FIELDS_OF_A_SYSTEM = (b'"submitter"', b'"system_name"', b'"accelerator_model_name"')


class LooseLogs:
    """Finds logs that are not yet named as a package wants them, until too much was read in vain."""

    def __init__(self) -> None:
        self._bytes_left = _MOST_BYTES_IN_VAIN
        self.gave_up_at: Path | None = None

    def among(self, folder: Path, listing: Listing, *, reads_whole: bool) -> list[Path]:
        names = [name for name in once_each(listing.files) if may_be_record(without_gzip(name))]
        if folder.parent.name == POWER_FOLDER:
            names = [name for name in names if not name.startswith(("node_", "sw_"))]
        logs = []
        for name in sorted(names, key=number_order):
            if self._bytes_left < 0 and not reads_whole:
                self.gave_up_at = self.gave_up_at or folder
                break
            file = folder / name
            if is_record(file, sys.maxsize if reads_whole else HEAD_BYTES):
                logs.append(file)
            elif os.path.isfile(file):
                self._bytes_left -= _COST_OF_A_FILE + min(os.path.getsize(file), HEAD_BYTES)
        return logs


def as_description(file: Path) -> Description | None:
    """By its place, so that a broken one is known too, or else by its fields."""
    if file.suffix.lower() != ".json":
        return None
    if is_spelling_of(file.parent.name, SYSTEMS_FOLDER):
        above = file.parent.parent
        return Description(file, package=above if os.path.isdir(above / RESULTS_FOLDER) else None)
    results = results_around(file.parent)
    if results and file.name == "entry.json":
        return Description(file, package=results.parent)
    if not os.path.isfile(file) or is_record(file):
        return None
    with file.open("rb") as stream:
        head = stream.read(_DESCRIPTION_BYTES).replace(b"\0", b"")  # UTF-16 too
    return Description(file, None) if any(field in head for field in _FIELDS_OF_A_SYSTEM) else None
