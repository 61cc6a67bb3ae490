"""Opens the paths that were given: folders and files as they are, an archive or a pipe as a copy."""

import contextlib
import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from msgspec import Struct

from mlaudit._base.errors import MlauditError, os_reason
from mlaudit._base.files import STANDARD_INPUT, database_around, is_pipe, why_unreadable

from .archive.names import is_archive
from .archive.unpacking import Archive, unpacked


class Source(Struct, frozen=True):
    targets: Mapping[Path, Path]  # each absolute, with the path that the caller gave for it
    root: Path  # the folder that they have in common
    named_root: Path  # that folder, or the archive that was unpacked into it
    archive: Archive | None = None
    copies: Mapping[Path, Path] = {}  # of pipes, which can be read only once


@contextlib.contextmanager
def opened(paths: Sequence[Path]) -> Iterator[Source]:
    targets = _existing(paths)
    if not any(map(is_archive, targets)):
        root = Path(os.path.commonpath([target if target.is_dir() else target.parent for target in targets]))
        with contextlib.ExitStack() as cleanup:
            copies = {target: _copy_of(target, cleanup) for target in targets if is_pipe(target)}
            yield Source(targets, root, root, copies=copies)
        return
    if len(targets) > 1:
        raise MlauditError("an archive is checked by itself; name no other path with it")
    ((file, given),) = targets.items()
    with unpacked(file) as archive:
        yield Source({archive.root: given}, archive.root, file, archive)


def named_path(given: Path) -> Path:
    """`-` is standard input."""
    if str(given) != "-":
        return given
    if sys.stdin is None:
        raise MlauditError("standard input is closed, so there is no log to read from it")
    return STANDARD_INPUT


def _existing(paths: Sequence[Path]) -> dict[Path, Path]:
    """A folder is there once, whatever the links that lead to it."""
    if not paths:
        raise MlauditError("no path was given")
    targets: dict[object, tuple[Path, Path]] = {}
    for given in paths:
        path = named_path(given)
        try:
            status = os.stat(database_around(path) or path)  # a database has a path for each of its runs
        except OSError as error:
            raise MlauditError(f"{path}: {why_unreadable(path, error)}") from None
        except ValueError:
            raise MlauditError(f"{path}: not a path") from None
        target = Path(os.path.abspath(path))
        identity = os.path.realpath(target) if stat.S_ISDIR(status.st_mode) else target
        targets.setdefault(identity, (target, given))
    return dict(targets.values())


def _copy_of(pipe: Path, cleanup: contextlib.ExitStack) -> Path:
    copy = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="mlaudit-")), "log")
    try:
        # Standard input may be a socket, which cannot be opened by name.
        with open(os.dup(0) if pipe == STANDARD_INPUT else pipe, "rb") as stream, copy.open("wb") as target:
            shutil.copyfileobj(stream, target)
    except OSError as error:
        raise MlauditError(f"{pipe} cannot be copied to {copy.parent}: {os_reason(error)}") from None
    return copy
