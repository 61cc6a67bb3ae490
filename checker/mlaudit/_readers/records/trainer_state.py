"""The `trainer_state.json` of Hugging Face's Trainer. It has steps, but no clock."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from mlaudit._base.files import open_text

from .reader import Folder, FolderRecord, RecordReader
from .recording import Query, RecordError, Recording
from .rows import Rows

MOST_BYTES = 256 << 20

_FILE = "trainer_state.json"
_HEAD = 1 << 14  # characters, by which a file is told
_CHECKPOINT = re.compile(r"checkpoint-(\d{1,18})")
_HISTORY = re.compile(r'"log_history"\s*:\s*\[\s*')
_STEP = re.compile(r'"global_step"\s*:\s*(\d{1,18})')
_NEXT = re.compile(r"[^\s,]")
_SETTINGS = (
    "eval_steps",
    "logging_steps",
    "max_steps",
    "num_train_epochs",
    "train_batch_size",
    "trial_params",
)
_DECODER = json.JSONDecoder()


class TrainerStateReader(RecordReader):
    name = "trainer-state"

    def records_in_file(self, file: Path, query: Query, *, is_named: bool) -> Sequence[Path]:
        if file.name == _FILE:
            return [file] if is_named else []  # otherwise it is found with its checkpoints
        may_be_renamed = is_named or file.suffix == ".json"
        return [file] if may_be_renamed and _HISTORY.search(_head(file)) else []

    def record_in_folder(self, folder: Folder) -> FolderRecord | None:
        """Each checkpoint has a copy of the state so far, so only the furthest is read."""
        checkpoints = [name for name in folder.folders if _CHECKPOINT.fullmatch(name)]
        states = [folder.path / name / _FILE for name in ("", *checkpoints)]
        if states := [state for state in states if state.is_file()]:
            return FolderRecord(max(states, key=_step_of), covers=checkpoints)
        return None

    def read(self, record: Path, recording: Recording) -> None:
        with open_text(record) as stream:
            text = stream.read(MOST_BYTES + 1)
        if len(text) > MOST_BYTES:
            raise RecordError(f"it has over {MOST_BYTES >> 20} MiB", "save the metric as a table")
        history = _HISTORY.search(text)
        if history is None:
            raise RecordError("it is cut short before its log_history, or has none")
        entries = list(_entries(text, history.end(), recording))
        rows = Rows(recording, {name: None for _, entry in entries for name in entry})
        for line, entry in entries:
            rows.add(entry, line)
        recording.add_settings({name: _field(name, text) for name in _SETTINGS})


def _head(file: Path) -> str:
    with open_text(file) as stream:
        return stream.read(_HEAD)


def _step_of(state: Path) -> int:
    found = _STEP.search(_head(state))
    return int(found[1]) if found else -1


def _entries(text: str, position: int, recording: Recording) -> Iterator[tuple[int, dict[str, Any]]]:
    """One by one, so that each has its line, and a file that is cut short gives those that are whole."""
    line = text.count("\n", 0, position) + 1
    while not text.startswith("]", position):
        try:
            entry, end = _DECODER.raw_decode(text, position)
        except (ValueError, RecursionError):
            if "]" in text[position:]:
                recording.add_flaw("damaged-record", "log_history is not valid JSON from here on", line)
            else:
                message = "log_history is cut short or still being written, and is read up to here"
                recording.add_flaw("incomplete-record", message, line)
            return
        if isinstance(entry, dict):
            yield line, entry
        found = _NEXT.search(text, end)
        following = found.start() if found else len(text)
        line += text.count("\n", position, following)
        position = following


def _field(name: str, text: str) -> Any:
    """The file's own fields follow its history, where the same name may stand too."""
    _, found, rest = text.rpartition(f'"{name}":')
    try:
        return _DECODER.raw_decode(rest.lstrip())[0] if found else None
    except (ValueError, RecursionError):
        return None
