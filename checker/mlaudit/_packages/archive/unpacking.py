"""Opens an archive for checking, and holds its files against its manifest."""

import contextlib
import posixpath
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from mlaudit._base.errors import MlauditError, os_reason
from mlaudit._model.faults import Circumstance, Fault, Faults, Subject
from mlaudit._model.report import Result
from mlaudit._packages.names import FLAGS_FILE
from mlaudit._packages.scope import Scope

from .manifest import read_manifest
from .names import MANIFEST


class Archive(NamedTuple):
    root: Path
    ruleset: str | None  # as the manifest names it
    changes: Mapping[str, str] | None  # by path: added, removed or changed; None without a manifest

    def faults(self, results: Sequence[Result], scope: Scope) -> list[Fault]:
        faults = Faults(Subject("package", MANIFEST))
        if self.changes is None and scope.ruleset.records:
            return []  # other tools' records are not packed by `mlaudit pack`
        if self.changes is None:
            faults.add(
                "archive-changed",
                "the archive has no manifest, so a change to its files cannot be noticed",
                help="make the archive with `mlaudit pack`",
                circumstance=Circumstance.NO_MANIFEST,
            )
            return faults.items
        for path, how in self.changes.items():
            subjects = [
                Subject("result", path, result.organisation, result.path)
                for result in results
                if _has_a_part_in(path, result)
            ]
            for subject in subjects or [scope.subject_at(self.root / path)]:
                faults.about(subject).add(
                    "archive-changed", f"{posixpath.basename(path)} was {how} after packing"
                )
        return faults.items


@contextlib.contextmanager
def unpacked(path: Path) -> Iterator[Archive]:
    """The archive in a temporary folder. Raises MlauditError if it is damaged, too large or unsafe."""
    # The name is evidence of the round, and of the organisation where there is no top folder.
    stem = path.name.removesuffix(".gz").rpartition(".")[0].strip(".")
    with tempfile.TemporaryDirectory(prefix="mlaudit-") as scratch:
        try:
            archive = _unpack(path, Path(scratch, stem or "archive"))
        except MlauditError as error:
            raise MlauditError(f"{path} is refused: {error}") from None
        except OSError as error:
            raise MlauditError(f"{path} cannot be unpacked: {os_reason(error)}") from None
        yield archive


def _unpack(path: Path, root: Path) -> Archive:
    from .tar_reader import extract  # with tarfile, it would cost every check 2 ms

    checksums = extract(path, root)
    if MANIFEST not in checksums:
        return Archive(root, ruleset=None, changes=None)
    del checksums[MANIFEST]
    manifest = read_manifest(root / MANIFEST)
    return Archive(root, manifest["ruleset"], _changes(manifest["files"], checksums))


def _changes(listed: Mapping[str, str], found: Mapping[str, str]) -> dict[str, str]:
    changes = {}
    for path in sorted({*listed, *found}):
        if path not in listed:
            changes[path] = "added"
        elif path not in found:
            changes[path] = "removed"
        elif listed[path] != found[path]:
            changes[path] = "changed"
    return changes


def _has_a_part_in(path: str, result: Result) -> bool:
    """A system's description is left out: an error at its path makes its results invalid by itself."""
    folder, name = posixpath.split(path)
    if name == FLAGS_FILE:
        return not folder or f"{result.path}/".startswith(f"{folder}/")
    return path.startswith(f"{result.path}/")
