"""Opens an archive for checking, and holds its files against its manifest."""

import contextlib
import posixpath
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from .._errors import MlauditError, reason_of
from .._findings import Findings
from .._layout import FLAGS_FILE, discover
from .._model import Finding
from .manifest import MANIFEST, read_manifest
from .tar_reader import extract

_CODE = "archive-changed"


class Archive(NamedTuple):
    root: Path
    ruleset: str | None  # as the manifest names it
    findings: list[Finding]


@contextlib.contextmanager
def unpacked(path: Path) -> Iterator[Archive]:
    """The archive in a temporary folder. Raises MlauditError if it is damaged, too large or unsafe."""
    with tempfile.TemporaryDirectory(prefix="mlaudit-") as scratch:
        # The name is evidence of the round, and of the organisation where there is no top folder.
        root = Path(scratch, path.name.removesuffix(".gz").rpartition(".")[0].strip(".") or "archive")
        try:
            archive = _opened(path, root)
        except MlauditError as error:
            raise MlauditError(f"{path} is refused: {error}") from None
        except OSError as error:
            raise MlauditError(f"{path} cannot be unpacked: {reason_of(error)}") from None
        yield archive


def _opened(path: Path, root: Path) -> Archive:
    checksums = extract(path, root)
    if checksums.pop(MANIFEST, None) is None:
        findings = Findings({}, MANIFEST)
        message = "the archive has no manifest, so a change to its files cannot be noticed"
        findings.add(_CODE, message, severity="warning", help="make the archive with `mlaudit pack`")
        return Archive(root, None, findings.items)
    manifest = read_manifest(root / MANIFEST)
    return Archive(root, manifest["ruleset"], _changes(root, manifest["files"], checksums))


def _changes(root: Path, listed: Mapping[str, str], found: Mapping[str, str]) -> list[Finding]:
    changed = sorted(path for path in {*listed, *found} if listed.get(path) != found.get(path))
    if not changed:
        return []
    results = {place.folder.relative_to(root).as_posix() for place in discover(root).results}
    items = []
    for path in changed:
        how = "added" if path not in listed else "removed" if path not in found else "changed"
        for result in _results_resting_on(path, results) or [None]:
            findings = Findings({}, path, result)
            findings.add(_CODE, f"{posixpath.basename(path)} was {how} after packing")
            items += findings.items
    return items


def _results_resting_on(path: str, results: set[str]) -> list[str | None]:
    """A system's description needs none: its path is enough to make its results invalid."""
    folders = path.split("/")[:-1]
    if posixpath.basename(path) == FLAGS_FILE:
        return [result for result in sorted(results) if result.split("/")[: len(folders)] == folders]
    above = ("/".join(folders[:depth]) for depth in range(len(folders), 0, -1))
    return [folder for folder in above if folder in results]
