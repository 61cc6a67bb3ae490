"""Looks at every file of a dump, whatever its name, and tells the logs of runs from the rest."""

import os
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from mlaudit._base.errors import MlauditError, os_reason
from mlaudit._base.files import why_unreadable
from mlaudit._packages.names import archive_stem, is_compressed_log, is_log_name, number_order
from mlaudit._packages.passed_over import KEPT_BY_TOOLS
from mlaudit._packages.sources import Source
from mlaudit._readers import EventLog, Launch, event_log

NOT_A_RUN = "its events are not those of a run"
AN_ARCHIVE = "it is an archive, which is not opened"


class LogFile(Struct, frozen=True):
    path: Path  # as the user knows it
    content: EventLog  # of that file, or of the copy of a pipe
    launches: list[Launch]


class LeftOut(Struct, frozen=True):
    path: Path
    reason: str
    line: int | None = None  # where only the launch that begins there is meant


def sort_files(source: Source) -> tuple[list[LogFile], list[LeftOut]]:
    """Raises MlauditError for a file that may hold a run, but cannot be read as it is."""
    logs: list[LogFile] = []
    left_out: list[LeftOut] = []
    seen: set[str] = set()
    for target in source.targets:
        for path in _walk(target, seen, left_out):
            readable = source.copies.get(path, path)
            try:
                if not readable.is_file():
                    os.stat(readable)  # raises for a link to nothing
                    left_out.append(LeftOut(path, "it is a pipe or a device"))
                elif archive_stem(path.name) is not None:
                    left_out.append(_as_archive(path))
                else:
                    log = event_log(readable)
                    if log.has_marker and (launches := log.launches()):
                        logs.append(LogFile(path, log, launches))
                    else:
                        left_out.append(LeftOut(path, _why_no_run(path, log)))
            except OSError as error:
                raise unusable(path, f"it cannot be read: {why_unreadable(path, error)}") from None
    return logs, left_out


def unusable(path: Path, why: str) -> MlauditError:
    return MlauditError(
        f"{os.path.relpath(path)} may be a run that counts, but {why}; mend that, or move it away"
    )


def _walk(top: Path, seen: set[str], left_out: list[LeftOut]) -> Iterator[Path]:
    """Each file once, whatever the links that lead to it."""
    waiting = [top]
    while waiting:
        path = waiting.pop()
        identity = os.path.realpath(path)
        if identity in seen:
            if path.is_symlink():
                left_out.append(LeftOut(path, "it is a link to what is read under another name"))
            continue
        seen.add(identity)
        if not os.path.isdir(path):
            yield path
        elif path.name in KEPT_BY_TOOLS and path != top:
            left_out.append(LeftOut(path, "it is a tool's own folder"))
        elif names := _names_in(path):
            waiting += [path / name for name in reversed(names)]
        else:
            left_out.append(LeftOut(path, "the folder is empty"))


def _names_in(folder: Path) -> list[str]:
    """Links come last, so that a file goes by its own name."""
    try:
        return sorted(
            os.listdir(folder), key=lambda name: (os.path.islink(folder / name), number_order(name))
        )
    except OSError as error:
        raise MlauditError(f"{folder} may hold runs, but cannot be read: {os_reason(error)}") from None


def _as_archive(path: Path) -> LeftOut:
    stem = archive_stem(path.name) or path.name
    if any(word in stem.lower() for word in ("result", "log")) and not path.with_name(stem).is_dir():
        raise unusable(path, AN_ARCHIVE)
    return LeftOut(path, AN_ARCHIVE)


def _why_no_run(path: Path, log: EventLog) -> str:
    has_events = bool(next(log.batches(), []))
    why = NOT_A_RUN if has_events else log.seen.why_no_events()
    if log.seen.may_hide_events():
        raise unusable(path, log.seen.why_no_events())
    if is_log_name(path.name) or (is_compressed_log(path.name) and is_log_name(path.stem)):
        raise unusable(path, f"it has no dated event of a run, and so no place in the order ({why})")
    return NOT_A_RUN if has_events else "it has no events"
