"""Names the files and folders that no check reads: as an error where logs would go unseen, else mildly."""

import itertools
import os
from collections.abc import Callable, Iterator
from pathlib import Path

from mlaudit._base.files import relative_name
from mlaudit._base.words import format_count, join_words
from mlaudit._readers import is_record, may_be_record

from .layout import Listing, PassedOver
from .names import FLAGS_FILE, PRUNED_FOLDER, archive_stem, is_compressed_log, is_log_name, is_spelling_of

# They hold copies of other files, if anything.
KEPT_BY_TOOLS = {".git", ".hg", ".svn", ".ipynb_checkpoints", ".snapshot", ".snapshots", ".zfs", "__MACOSX"}
_MAX_DEPTH = 128
_MOST_FOLDERS_SEARCHED = 1000
_MOST_FILES_OPENED = 20
_MOVE_LOGS = "put each run at results/<system>/<benchmark>/result_<n>.txt, or move it out of the submission"


def if_too_deep(folder: Path) -> PassedOver | None:
    if len(folder.parts) <= _MAX_DEPTH:
        return None
    message = f"{folder.name} is over {_MAX_DEPTH} folders deep, and is not searched"
    return PassedOver(folder, message, "move it up, or elsewhere")


def skipped_folder(folder: Path) -> Iterator[PassedOver]:
    """One that is not searched for results, for its name."""
    if folder.name in KEPT_BY_TOOLS:
        return
    if log := next(_files_under(folder, _is_any_log_name), None):
        yield PassedOver(
            folder,
            f"{folder.name} is skipped for its name, but holds logs, such as {relative_name(log, folder)}",
            "rename the folder, or move it elsewhere",
            is_pruned=folder.name == PRUNED_FOLDER,
        )


def logs_beside_results(path: Path, log: Path) -> PassedOver:
    """`path` is a file or a folder of the package's own folder."""
    what = "is a log" if path == log else f"holds logs, such as {relative_name(log, path)},"
    return PassedOver(path, f"{path.name} {what} outside results/, where none is checked", _MOVE_LOGS)


def beside_results(folder: Path) -> PassedOver:
    """A package's folder in which the search for results found none."""
    log = next(_files_under(folder, _is_any_log_name), None)
    return logs_beside_results(folder, log) if log else unused_folder(folder)


def without_results(folder: Path, *, is_submission: bool) -> PassedOver:
    """`is_submission`: it lies where an organisation's or a system's folder does."""
    sign = next(_files_under(folder, _is_any_log_name), None)
    sign = sign or next(_files_under(folder, lambda name: archive_stem(name) is not None), None)
    loose = _files_under(folder, may_be_record)
    sign = sign or next(filter(is_record, itertools.islice(loose, _MOST_FILES_OPENED)), None)
    if sign:
        message = f"{folder.name} has no result that can be checked, but holds {relative_name(sign, folder)}"
        return PassedOver(folder, message, _MOVE_LOGS)
    if is_submission:
        message = f"{folder.name} has no results"
        return PassedOver(folder, message, "add its results, or remove it", "empty-package")
    return unused_folder(folder)


def unused_folder(folder: Path) -> PassedOver:
    message = f"the folder {folder.name} has no result_*.txt, and is not checked"
    return PassedOver(folder, message, "nothing to do, unless it should hold results", "stray-file")


def compressed_logs(folder: Path, listing: Listing, logs: list[Path]) -> Iterator[PassedOver]:
    """Those that are not among the `logs` that are checked."""
    names = [name for name in listing.files if is_compressed_log(name) and folder / name not in logs]
    if names:
        count = format_count(len(names), "compressed log")
        yield PassedOver(
            folder,
            f"{folder.name} has {count}, which no check reads: {join_words(names, most=3)}",
            "decompress each, or move it elsewhere",
            "stray-file" if logs else "unchecked-path",
        )


def archives(folder: Path, listing: Listing, *, among_results: bool) -> Iterator[PassedOver]:
    for name in listing.files:
        stem = archive_stem(name)
        if stem is None:
            continue
        # `mlaudit pack` leaves an archive beside the folder that it was made from.
        may_hold_results = (among_results or "result" in stem.lower()) and stem not in listing.folders
        yield PassedOver(
            folder / name,
            f"{name} is an archive, and one that lies in a folder is not opened",
            "check it by itself, unpack it, or move it elsewhere",
            "unchecked-path" if may_hold_results else "stray-file",
        )


def dangling_links(folder: Path, listing: Listing) -> Iterator[PassedOver]:
    for name in listing.files:
        link = folder / name
        if link.is_symlink() and not os.path.exists(link):
            message = f"{name} is a link to {link.readlink()}, which does not exist"
            yield PassedOver(
                link, message, "put the folder itself there, or remove the link", "dangling-link"
            )


def misnamed_flag_files(folder: Path, listing: Listing) -> Iterator[PassedOver]:
    for name in listing.files:
        if name != FLAGS_FILE and is_spelling_of(name.partition(".")[0], FLAGS_FILE):
            message = f"{name} has no effect: flags are read from {FLAGS_FILE}"
            yield PassedOver(folder / name, message, "rename it, or remove it", "unknown-flag")


def _is_any_log_name(name: str) -> bool:
    return name.startswith("result_") and (is_log_name(name) or is_compressed_log(name))


def _files_under(top: Path, is_wanted: Callable[[str], bool]) -> Iterator[Path]:
    for folder, folders, files in itertools.islice(os.walk(top), _MOST_FOLDERS_SEARCHED):
        folders[:] = sorted(set(folders) - KEPT_BY_TOOLS - {PRUNED_FOLDER})
        yield from (Path(folder, name) for name in sorted(files) if is_wanted(name))
