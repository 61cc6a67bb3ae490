"""What an archive may hold. Packing and unpacking share these, so whatever is packed can be checked."""

import re
from pathlib import PureWindowsPath

from mlaudit._base.errors import MlauditError
from mlaudit._base.words import format_value

MAX_MEMBERS = 100_000
MAX_UNPACKED_BYTES = 8 << 30
MAX_EXPANSION = 200  # logs shrink about 20-fold
ANY_EXPANSION_BYTES = 256 << 20
MAX_PATH_LENGTH = 1024
MAX_PATH_DEPTH = 64


def safe_relative_path(name: str) -> str:
    """The name without idle parts such as `./`. Refuses one that could lead outside, on any platform."""
    parts = [part for part in name.split("/") if part not in ("", ".")]
    has_drive = bool(parts and PureWindowsPath(parts[0]).anchor)
    if name.startswith("/") or has_drive or ".." in re.split(r"[/\\]", name) or "\0" in name:
        raise MlauditError(f"the path {format_value(name)} could lead outside")
    if len(name) > MAX_PATH_LENGTH or len(parts) > MAX_PATH_DEPTH:
        raise MlauditError(
            f"the path {format_value(name)} is over the limit of {MAX_PATH_LENGTH} characters "
            f"or {MAX_PATH_DEPTH} folders"
        )
    return "/".join(parts)


def check_members(count: int) -> None:
    if count > MAX_MEMBERS:
        raise MlauditError(f"it is over the limit of {MAX_MEMBERS} files and folders")


def check_size(unpacked: int, packed: int | None = None) -> None:
    if unpacked > MAX_UNPACKED_BYTES:
        raise MlauditError(f"it is over the limit of {MAX_UNPACKED_BYTES >> 30} GiB unpacked")
    if packed is not None and unpacked > max(ANY_EXPANSION_BYTES, MAX_EXPANSION * packed):
        raise MlauditError(
            f"it unpacks to over {ANY_EXPANSION_BYTES >> 20} MiB and over {MAX_EXPANSION} times its size, "
            "which is the limit; an uncompressed .tar has no such limit"
        )
