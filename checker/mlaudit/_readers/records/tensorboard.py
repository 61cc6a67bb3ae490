"""TensorBoard's folders of event files, as PyTorch, Keras, Lightning and the Trainer write them."""

import contextlib
import itertools
import json
import math
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct

from mlaudit._base.files import relative_name
from mlaudit._base.groups import group_by
from mlaudit._base.numbers import LARGEST
from mlaudit._readers.interface import Point

from .event_file import EventFile, hparams_in, scalar_in, text_of
from .reader import Folder, FolderRecord, RecordReader
from .recording import Query, Recording, require_few_enough
from .settings_files import read_settings_beside

_OF_KERAS = ("train", "validation")
_MARKER_FILES = (".profile-empty", ".sagemaker-uploaded", ":Zone.Identifier")
_HPARAMS = b"_hparams_/session_start_info"
_TRAINER_ARGUMENTS = b"args/text_summary"
_EVENTS_TO_TELL_BY = 200
_PROCESS = re.compile(r"tfevents\.\d+\.(.*\.\d+)\.\d+(?:\.v2)?$")  # the host, and the process's number
_PROCESSES_APART_S = 60  # at the most, where they are of one launch
_ROUNDING_S = 1  # TensorFlow dates a file's first event to the whole second


class _File(Struct):
    """What an event file held."""

    part: str  # its subfolder, or empty
    process: str | None
    opened: float = math.inf
    closed: float = -math.inf
    is_empty: bool = True
    tags: dict[str, None] = {}  # of its scalars
    points: dict[str, list[Point]] = {}  # by the tags that may be the metric


class TensorboardReader(RecordReader):
    name = "tensorboard"

    def records_in_file(self, file: Path, query: Query, *, is_named: bool) -> Sequence[Path]:
        return [file] if is_named and _is_event_file(file.name) else []

    def record_in_folder(self, folder: Folder) -> FolderRecord | None:
        has_own = any(map(_is_event_file, folder.files))
        parts = [name for name in folder.folders if _is_part(folder.path / name, of_a_writer=has_own)]
        return FolderRecord(folder.path, covers=parts) if has_own or parts else None

    def read(self, record: Path, recording: Recording) -> None:
        paths = _files_of(record) if record.is_dir() else [record]
        folder = record if record.is_dir() else record.parent
        files = [_read_file(path, folder, recording) for path in paths]
        files = sorted((file for file in files if file.opened <= file.closed), key=lambda file: file.opened)
        names = _names_of(files)
        recording.metrics = dict.fromkeys(names.values())
        metric = recording.query.metric or ""
        asked = [(part, tag) for (part, tag), name in names.items() if metric in (name, f"{part}/{tag}")]
        if asked:
            part, tag = asked[0]
            for file, start in zip(files, _launch_starts(files), strict=True):
                if file.part == part and tag in file.points:
                    recording.begin_launch(start)
                    recording.points += file.points[tag]
                    require_few_enough(len(recording.points), metric)
        read_settings_beside(folder, recording)


def _is_event_file(name: str) -> bool:
    return ".tfevents." in name and not name.startswith(".") and not name.endswith(_MARKER_FILES)


def _own_files(folder: Path) -> list[Path]:
    files = (folder / name for name in sorted(os.listdir(folder)) if _is_event_file(name))
    return [file for file in files if file.is_file() or not file.exists()]  # a dangling link is reported


def _files_of(folder: Path) -> list[Path]:
    own = _own_files(folder)
    subfolders = [each for each in sorted(folder.iterdir()) if each.is_dir()]
    parts = [each for each in subfolders if _is_part(each, of_a_writer=bool(own))]
    return [*own, *(file for part in parts for file in _files_of_part(part))]


def _files_of_part(part: Path) -> list[Path]:
    return [file for folder, _, _ in sorted(os.walk(part)) for file in _own_files(Path(folder))]


def _is_part(subfolder: Path, *, of_a_writer: bool) -> bool:
    """Keras's, or one that the writer of the folder above made for `add_scalars` or `add_hparams`."""
    if subfolder.name in _OF_KERAS:
        return bool(_own_files(subfolder))
    if not of_a_writer:
        return False
    has_tags = False
    for file in _files_of_part(subfolder):
        if tags := _first_tags(file):
            is_of_hparams = text_of(_HPARAMS) in tags and len(set(tags)) == len(tags)
            if not is_of_hparams and not _is_named_after(tags, relative_name(file.parent, subfolder.parent)):
                return False
            has_tags = True
    return has_tags


def _is_named_after(tags: Sequence[str], part: str) -> bool:
    """`add_scalars("loss", {"val": ...})` writes the one tag loss into loss_val, or loss/val."""
    return len(set(tags)) == 1 and part.replace("/", "_").startswith(f"{tags[0].replace('/', '_')}_")


def _first_tags(path: Path) -> list[str]:
    events = itertools.islice(EventFile(path).events(on_damage=lambda offset: None), _EVENTS_TO_TELL_BY)
    return [text_of(value.tag) for event in events for value in event.summary.value]


def _read_file(path: Path, record: Path, recording: Recording) -> _File:
    part = "" if path.parent == record else relative_name(path.parent, record)
    process = _PROCESS.search(path.name)
    file = _File(part, process[1] if process else None)
    metric = recording.query.metric or ""
    asked = {metric, metric.removeprefix(f"{part}/")}
    shown = relative_name(path, record)
    tags: dict[bytes, str] = {}

    def on_damage(offset: int) -> None:
        recording.add_flaw("damaged-record", f"{shown} is damaged at byte {offset}", clock=file.closed)

    events = EventFile(path)
    for event in events.events(on_damage):
        clock = event.wall_time
        if not abs(clock) < LARGEST:
            continue
        if clock > file.closed:
            file.closed = clock
        if clock < file.opened:
            file.opened = clock
        if file.is_empty and not event.HasField("file_version"):
            file.is_empty = False
        for value in event.summary.value:
            tag = tags.get(value.tag) or tags.setdefault(value.tag, text_of(value.tag))
            if tag in file.tags and tag not in asked and tag not in recording.tracked:
                continue
            number = scalar_in(value)
            if number is None:
                _read_settings(value, clock, recording)
                continue
            file.tags[tag] = None
            point = Point(quality=number, step=event.step, clock=clock)
            if tag in asked:
                file.points.setdefault(tag, []).append(point)
                require_few_enough(len(file.points[tag]), metric)
            else:
                recording.track(tag, point)
    if events.is_cut:
        message = f"{shown} is cut short or still being written, and is read as far as it is whole"
        recording.add_flaw("incomplete-record", message, clock=file.closed)
    return file


def _read_settings(value: Any, clock: float, recording: Recording) -> None:
    if value.tag == _HPARAMS:
        recording.add_settings(hparams_in(value), clock)
    elif value.tag == _TRAINER_ARGUMENTS and value.tensor.texts:
        with contextlib.suppress(ValueError, RecursionError):  # a script's own text may have that tag
            arguments = json.loads(value.tensor.texts[0])
            if isinstance(arguments, dict):
                recording.add_settings(arguments, clock)


def _names_of(files: Sequence[_File]) -> dict[tuple[str, str], str]:
    """A tag that is in several parts of the record has its subfolder in front."""
    pairs = {(file.part, tag): None for file in files for tag in file.tags}
    return {
        (part, tag): f"{part}/{tag}" if part and len(alike) > 1 else tag
        for alike in group_by(pairs, lambda pair: pair[1]).values()
        for part, tag in alike
    }


def _launch_starts(files: Sequence[_File]) -> Iterator[float]:
    """For each file, when the first one of its launch was opened."""
    launch: list[_File] = []
    for file in files:
        if displaced := _displaced_by(file, launch):
            ended = max(each.closed for each in displaced)
            launch = [each for each in launch if each.is_empty and each.opened > ended]
        if not any(_may_share_a_launch(each, file) for each in launch):
            launch = []
        launch.append(file)
        yield launch[0].opened


def _displaced_by(file: _File, launch: Sequence[_File]) -> list[_File]:
    """A launch does not write one folder twice, except with writers of different metrics side by side."""
    if all(each.part != file.part for each in launch):
        return []
    written = [each for each in launch if not each.is_empty]
    if all(_has_ended(each, file) for each in written):
        return written
    beside = (each for each in written if each.part == file.part)
    return [each for each in beside if _has_ended(each, file) or (each.points and file.points)]


def _has_ended(earlier: _File, file: _File) -> bool:
    return earlier.closed <= file.opened + _ROUNDING_S


def _may_share_a_launch(earlier: _File, file: _File) -> bool:
    return earlier.process == file.process or file.opened - earlier.closed <= _PROCESSES_APART_S
