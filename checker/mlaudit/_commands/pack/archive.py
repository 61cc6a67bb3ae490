"""Writes a checked package as an archive whose bytes depend only on its files' names and contents."""

import contextlib
import gzip
import hashlib
import io
import json
import os
import stat
import tarfile
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO, Any

from mlaudit._base.errors import MlauditError
from mlaudit._base.files import replace_file, why_unreadable
from mlaudit._base.version import VERSION
from mlaudit._model.report import Report
from mlaudit._packages.archive import limits
from mlaudit._packages.archive.manifest import MANIFEST_FORMAT
from mlaudit._packages.archive.names import MANIFEST
from mlaudit._packages.names import SCALING_FILE

from .contents import NEVER_PACKED, Contents, Member

_COMPRESSION_LEVEL = 6


def write_archive(contents: Contents, report: Report, options: Sequence[str], output: Path) -> dict[str, Any]:
    """`contents` was listed before the check that gave `report`. Returns the manifest."""
    computed = _scaling_files(report)
    checksums: dict[str, str] = {}
    manifest = {
        "format": MANIFEST_FORMAT,
        "mlaudit": VERSION,
        "ruleset": report.rules.portable_name,
        "options": list(options),
        "git": git_state(report.root),
        "computed": sorted(computed),
        "files": checksums,
    }
    members: Mapping[str, Member | bytes] = {**contents.members, **computed}
    with replace_file(output) as scratch, scratch.open("wb") as raw:
        with _compressing(raw, output) as stream, _tar(stream) as tar:
            for name in sorted(members, key=lambda name: name.split("/")):
                if checksum := _add(tar, name, members[name]):
                    checksums[name] = checksum
            _add(tar, MANIFEST, (json.dumps(manifest, indent=2) + "\n").encode())
        try:
            limits.check_members(len(members) + 1)
            limits.check_size(tar.offset, raw.tell())
        except MlauditError as error:
            raise MlauditError(f"{output} could not be checked, so it is not written: {error}") from None
    return manifest


def is_archive_of(file: Path, package: Path) -> bool:
    """Whether `write_archive` made it from a package of that name."""
    try:
        with tarfile.open(file) as tar:
            names = tar.getnames()
    except (tarfile.TarError, OSError, EOFError, zlib.error):
        return False
    return {name.partition("/")[0] for name in names} == {package.name, MANIFEST}


def _scaling_files(report: Report) -> dict[str, bytes]:
    """For each computed factor that applies. It takes the place of a stored one that is too low."""
    files = {}
    for result in report.results:
        name = f"{report.root.name}/{result.path}/{SCALING_FILE}"
        if result.scaling_factor != 1 and not result.scaling_is_stored:
            files[name] = (json.dumps({"scaling_factor": result.scaling_factor}) + "\n").encode()
    return files


def git_state(package: Path) -> dict[str, Any] | None:
    """None where git does not track the package, or is not installed."""
    try:
        import git
    except ImportError:  # GitPython does not load without the git program
        return None
    command = git.Git(package)
    command.update_environment(GIT_OPTIONAL_LOCKS="0")  # or `status` would refresh the index
    try:
        if not command.ls_files():
            return None
        commit = command.rev_parse("--verify", "HEAD")
        changes = command.status("--porcelain", "-z", "--ignored", "--untracked-files=all", "--", ".")
    except git.GitError:
        return None
    paths = [change[len("XY ") :] for change in changes.split("\0") if change]
    packed = [path for path in paths if set(path.split("/")).isdisjoint(NEVER_PACKED)]
    return {"commit": commit, "dirty": bool(packed)}


def _compressing(raw: IO[bytes], output: Path) -> contextlib.AbstractContextManager[Any]:
    if output.suffix == ".tar":
        return contextlib.nullcontext(raw)
    return gzip.GzipFile(filename="", mode="wb", fileobj=raw, compresslevel=_COMPRESSION_LEVEL, mtime=0)


def _tar(stream: IO[bytes]) -> tarfile.TarFile:
    return tarfile.TarFile(fileobj=stream, mode="w", format=tarfile.PAX_FORMAT, encoding="utf-8")


class _Hashing:
    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self.checksum = hashlib.sha256()

    def read(self, size: int = -1) -> bytes:
        chunk = self._stream.read(size)
        self.checksum.update(chunk)
        return chunk


def _add(tar: tarfile.TarFile, name: str, member: Member | bytes) -> str | None:
    """Returns a file's checksum. A new TarInfo has no date and no owner."""
    header = tarfile.TarInfo(name)
    if isinstance(member, bytes):
        header.size = len(member)
        tar.addfile(header, io.BytesIO(member))
        return hashlib.sha256(member).hexdigest()
    if stat.S_ISDIR(member.status.st_mode):
        header.type, header.mode = tarfile.DIRTYPE, 0o755
        tar.addfile(header)
        return None
    header.size = member.status.st_size
    header.mode = 0o755 if member.status.st_mode & stat.S_IXUSR else 0o644
    try:
        stream = member.source.open("rb")
    except OSError as error:
        raise MlauditError(
            f"{member.source} cannot be read: {why_unreadable(member.source, error)}"
        ) from None
    with stream:
        hashing = _Hashing(stream)
        try:
            tar.addfile(header, hashing)
        finally:
            _refuse_if_changed(member, os.fstat(stream.fileno()))
    return hashing.checksum.hexdigest()


def _refuse_if_changed(member: Member, now: os.stat_result) -> None:
    if (now.st_size, now.st_mtime_ns) != (member.status.st_size, member.status.st_mtime_ns):
        raise MlauditError(f"{member.source} changed during packing; let its job finish, and pack again")
