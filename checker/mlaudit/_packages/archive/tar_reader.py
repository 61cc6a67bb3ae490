"""Unpacks a tar file that may be hostile.

tarfile only parses the headers. All of them are vetted before a byte is written, and what is written is plain
files and folders, so nothing depends on the extraction filters that Python 3.10 may lack.
"""

import contextlib
import gzip
import hashlib
import io
import posixpath
import tarfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, NamedTuple, cast

from mlaudit._base.errors import MlauditError
from mlaudit._base.words import format_value

from . import limits

_GZIP_MAGIC = b"\x1f\x8b"
_MAX_HEADER_BYTES = 16 << 10
_MAX_PADDING_BYTES = 16 << 20
_CHUNK_BYTES = 1 << 20
_DAMAGE = (tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError, ValueError, OverflowError, IndexError)


class _File(NamedTuple):
    path: str
    offset: int
    size: int


class _Contents(NamedTuple):
    folders: set[str]
    files: list[_File]
    end: int  # where the closing zeros start


class _HeaderStream:
    """tarfile reads an extended header whole, however long it claims to be."""

    def __init__(self, stream: io.BufferedIOBase) -> None:
        self._stream = stream
        self.seek = stream.seek
        self.tell = stream.tell
        self.allowance = _MAX_HEADER_BYTES

    def read(self, size: int) -> bytes:
        if not 0 <= size <= self.allowance:
            raise MlauditError(f"a file's header is over the limit of {_MAX_HEADER_BYTES >> 10} KiB")
        self.allowance -= size
        return self._stream.read(size)


def extract(archive: Path, root: Path) -> dict[str, str]:
    """Returns each file's SHA-256 by its path. Of two files with one path the later stands, as with tar."""
    try:
        with _decompressed(archive) as stream:
            contents = _vetted(stream, archive.stat().st_size)
            for folder in sorted(contents.folders):
                (root / folder).mkdir(exist_ok=True)
            checksums = {file.path: _copy(stream, file, root) for file in contents.files}
            _check_end(stream, contents.end)
            return checksums
    except _DAMAGE as error:
        raise MlauditError(f"it is damaged or not a tar archive ({str(error).lower()})") from None


@contextlib.contextmanager
def _decompressed(archive: Path) -> Iterator[io.BufferedIOBase]:
    with archive.open("rb") as stream:
        yield gzip.GzipFile(fileobj=stream) if stream.peek(2).startswith(_GZIP_MAGIC) else stream


def _vetted(stream: io.BufferedIOBase, packed: int) -> _Contents:
    headers = _HeaderStream(stream)
    folders = {""}  # with the top one, which is no member
    files = []
    count = 0
    with tarfile.TarFile(fileobj=cast(IO[bytes], headers), encoding="utf-8") as tar:
        while member := tar.next():
            path = limits.safe_relative_path(member.name)
            if member.isdir():
                folders.add(path)
            elif member.isfile() and not member.issparse() and member.size >= 0:
                files.append(_File(path, member.offset_data, member.size))
            else:
                kind = "a link" if member.issym() or member.islnk() else "not a plain file"
                raise MlauditError(
                    f"{format_value(member.name)} is {kind}; only files and folders are unpacked"
                )
            count += 1
            parent = posixpath.dirname(path)
            while parent not in folders:
                folders.add(parent)
                parent = posixpath.dirname(parent)
            limits.check_members(max(count, len(files) + len(folders) - 1))
            limits.check_size(max(tar.offset, member.offset_data + member.size), packed)
            headers.allowance = _MAX_HEADER_BYTES
            # tarfile keeps every member, and copies the global headers into each.
            member.pax_headers = tar.pax_headers = {}
        return _Contents(folders, files, tar.offset)


def _copy(stream: io.BufferedIOBase, file: _File, root: Path) -> str:
    checksum = hashlib.sha256()
    left = file.size
    stream.seek(file.offset)
    with (root / file.path).open("wb") as copy:
        while left:
            chunk = stream.read(min(left, _CHUNK_BYTES))
            if not chunk:
                raise EOFError("it is cut short")
            checksum.update(chunk)
            copy.write(chunk)
            left -= len(chunk)
    return checksum.hexdigest()


def _check_end(stream: io.BufferedIOBase, end: int) -> None:
    """tarfile takes a broken header for the end. Reading on also makes gzip test its checksum."""
    stream.seek(end)
    rest = stream.read(_MAX_PADDING_BYTES)
    if not tarfile.BLOCKSIZE <= len(rest) < _MAX_PADDING_BYTES or rest.strip(b"\0"):
        raise EOFError("it does not end as one")
