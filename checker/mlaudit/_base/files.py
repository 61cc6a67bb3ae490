"""Naming files and their faults, opening one, and writing one whole or not at all."""

import contextlib
import gzip
import hashlib
import io
import json
import os
import stat
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, TextIO, TypeAlias, cast

from .errors import MlauditError, os_reason

PathLike: TypeAlias = str | os.PathLike[str]
STANDARD_INPUT = Path("/dev/stdin")
GZIP_SUFFIX = ".gz"
_SQLITE = b"SQLite format 3\0"


def relative_name(path: Path, root: Path) -> str:
    """As reports give a path: from their root, with `/`."""
    text = str(path)
    prefix = f"{root}{os.sep}"
    # relpath for every path would cost a round 2%.
    inside = text.removeprefix(prefix) if text.startswith(prefix) else os.path.relpath(path, root)
    return inside.replace(os.sep, "/")


def from_here(path: Path) -> str:
    """As the user can open it: relative to the working directory, if it is under that."""
    return os.path.normpath(path).removeprefix(os.path.join(os.getcwd(), ""))


def why_unreadable(file: Path, error: OSError) -> str:
    if isinstance(error, FileNotFoundError) and file.is_symlink():
        return f"it is a link to {file.readlink()}, which does not exist"
    return os_reason(error)


def is_pipe(path: Path) -> bool:
    return path == STANDARD_INPUT or path.is_fifo()


def without_gzip(name: str) -> str:
    return name.removesuffix(GZIP_SUFFIX)


@contextlib.contextmanager
def open_unpacked(file: Path) -> Iterator[BinaryIO]:
    """A file that may be compressed with gzip. Damaged data is an OSError, like any other failure to read."""
    try:
        with gzip.open(file) if file.suffix == GZIP_SUFFIX else file.open("rb") as stream:
            yield cast(BinaryIO, stream)
    except (EOFError, zlib.error) as error:
        raise OSError(f"its gzip data is cut short or damaged ({error})") from None


@contextlib.contextmanager
def open_text(file: Path) -> Iterator[TextIO]:
    """In UTF-8 or UTF-16, with its line ends as they are."""
    with open_unpacked(file) as stream:
        encoding = json.detect_encoding(stream.read(4))
        stream.seek(0)
        yield io.TextIOWrapper(stream, encoding, errors="replace", newline="")


def digest_of_file(file: Path) -> bytes:
    """Without carriage returns, which a checkout on Windows adds."""
    digest = hashlib.sha256()
    with file.open("rb") as stream:
        while piece := stream.read(1 << 20):
            digest.update(piece.replace(b"\r", b""))
    return digest.digest()


def database_around(path: Path) -> Path | None:
    """The SQLite file that a path leads into, as `mlflow.db/Default` does."""
    file = next((above for above in path.parents if os.path.isfile(above)), None)
    return file if file and is_database(file) else None


def is_database(file: Path) -> bool:
    with file.open("rb") as stream:
        return stream.read(len(_SQLITE)) == _SQLITE


@contextlib.contextmanager
def replace_file(path: Path) -> Iterator[Path]:
    """Gives a scratch path to write to. If all goes well, it takes the place and the mode of `path`."""
    try:
        if path.exists() and not path.is_file() and not path.is_dir():
            yield path  # a device or a pipe, which must not be replaced
            return
        target = Path(os.path.realpath(path))
        scratch = target.with_name(f".{os.getpid()}.{target.name}")
        try:
            yield scratch
            if target.is_file():
                scratch.chmod(stat.S_IMODE(target.stat().st_mode))
            os.replace(scratch, target)
        finally:
            scratch.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise MlauditError(f"{path} cannot be written: {why_unreadable(path, error)}") from None
