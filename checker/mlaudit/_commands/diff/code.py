"""The files of code that changed, and the results that rest on them."""

import posixpath
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from mlaudit._model.report import Implementation, Report, Result, SourceFile
from mlaudit._output.patches import Patch, patch_between


class FileChange(Struct, frozen=True):
    path: str
    status: Literal["added", "removed", "changed"]
    patch: Patch | None  # None if it is not text, too long or secret, or its whole folder came or went


class CodeChange(Struct, frozen=True):
    """Of one implementation."""

    path: str
    status: Literal["added", "removed", "changed"]
    files: Sequence[FileChange]
    results: Sequence[str]  # that rest on it, or did


def code_changes(old: Report, new: Report) -> Iterator[CodeChange]:
    before = {each.path: each for each in old.implementations}
    after = {each.path: each for each in new.implementations}
    for path, either in sorted((before | after).items()):
        status = _status(before.get(path), after.get(path))
        old_files, new_files = (side[path].files if path in side else {} for side in (before, after))
        files = []
        for name in sorted({*old_files, *new_files}):
            was, now = old_files.get(name), new_files.get(name)
            if not was or not now or was.digest != now.digest:
                patch = patch_between(was, now, name) if status == "changed" else None
                files.append(FileChange(posixpath.normpath(f"{path}/{name}"), _status(was, now), patch))
        if files:
            resting = {each.path for each in (*old.results, *new.results) if _rests_on(each, either)}
            yield CodeChange(path, status, files, sorted(resting))


def _status(
    old: Implementation | SourceFile | None, new: Implementation | SourceFile | None
) -> Literal["added", "removed", "changed"]:
    if old is None:
        return "added"
    return "removed" if new is None else "changed"


def _rests_on(result: Result, implementation: Implementation) -> bool:
    is_shared = implementation.benchmark is None and implementation.package == result.package
    return is_shared or implementation.path in result.code
