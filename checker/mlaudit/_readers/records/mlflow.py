"""MLflow's two stores: `mlruns` folders, and an SQLite file.

MLflow's own client is not used, because it writes into both: it makes folders, and migrates the database.
A run of a database has a path below its file, `mlflow.db/EXPERIMENT/RUN_ID`, as it would in `mlruns`.
"""

import contextlib
import math
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mlaudit._base.dates import is_date, other_unit_of
from mlaudit._base.files import database_around, is_database, open_text, relative_name
from mlaudit._base.numbers import as_finite, as_non_negative
from mlaudit._readers.interface import Point

from .reader import Folder, FolderRecord, RecordReader
from .recording import Query, RecordError, Recording, require_few_enough
from .settings import MOST_SETTINGS, read_yaml_map

if TYPE_CHECKING:
    from sqlite3 import Connection

_META = "meta.yaml"
_RUNNING = ("1", "RUNNING")
_COMMIT_TAG = "mlflow.source.git.commit"
_LONGEST_TEXT = 10_000
_DATABASE_SUFFIXES = (".db", ".sqlite", ".sqlite3")
_JOURNAL_BYTE = 18
_TABLES = {"experiments", "metrics", "params", "runs", "tags"}
_UNFIT_FOR_A_NAME = re.compile(r"[/\\\0]|^\.")


class MlflowReader(RecordReader):
    name = "mlflow"

    def record_in_folder(self, folder: Folder) -> FolderRecord | None:
        if _META not in folder.files or "metrics" not in folder.folders:
            return None
        with contextlib.suppress(OSError, ValueError):  # which reading it reports
            meta = read_yaml_map(folder.path / _META)
            if meta.get("lifecycle_stage") == "deleted" or "model_id" in meta:
                return None
        return FolderRecord(folder.path, covers=folder.folders)

    def records_in_file(self, file: Path, query: Query, *, is_named: bool) -> Sequence[Path]:
        if not (is_named or file.suffix in _DATABASE_SUFFIXES) or not is_database(file):
            return []
        try:
            with _opened(file) as database:
                return _runs_in(database, file) if _is_a_store(database) else []
        except RecordError:
            return [file]  # to be reported as unreadable

    def read(self, record: Path, recording: Recording) -> None:
        if record.is_dir():
            _read_folder(record, recording)
            return
        with _opened(database_around(record) or record) as database:
            _read_row(database, record.name, recording)


def _begin(run: Mapping[str, Any], commit: str | None, recording: Recording) -> None:
    start_ms = as_non_negative(run.get("start_time"))
    if start_ms is None:
        raise RecordError("the run has no start_time")
    if unit := other_unit_of(start_ms):
        raise RecordError(f"start_time is in {unit}, but MLflow's times are in milliseconds")
    recording.begin_launch(start_ms / 1000)
    recording.name = recording.masker.text("", str(run.get("run_name") or ""))
    recording.add_settings({"code_commit": commit})
    if run.get("status") in _RUNNING:
        recording.add_flaw("incomplete-record", "the run has not ended, and is read as far as it has come")


def _add_history(name: str, points: Iterable[Point], recording: Recording) -> None:
    """Values that are logged in the background may be stored out of turn."""
    kept = []
    for point in points:
        if name != recording.query.metric:
            recording.add(name, point)
            if not recording.needs(name):
                return
        else:
            _require_one_clock(name, point, recording)
            kept.append(point)
            require_few_enough(len(kept), name)
    for point in sorted(kept, key=lambda point: point.clock or 0):
        recording.add(name, point)


def _require_one_clock(name: str, point: Point, recording: Recording) -> None:
    """A caller may give MLflow any timestamp. One in seconds would make the run take no time."""
    if point.clock is not None and is_date(1000 * point.clock) != is_date(
        1000 * recording.launches[-1].clock
    ):
        raise RecordError(f"start_time and the times of {name} are not both in milliseconds since 1970")


def _read_folder(folder: Path, recording: Recording) -> None:
    try:
        meta = read_yaml_map(folder / _META)
    except ValueError as error:
        raise RecordError(f"{_META} cannot be read: {error}") from None
    tags = _files_under(folder / "tags")
    if "mlflow.runName" in tags:
        meta["run_name"] = _text_of(tags["mlflow.runName"])
    _begin(meta, _text_of(tags[_COMMIT_TAG]) if _COMMIT_TAG in tags else None, recording)
    parameters = list(_files_under(folder / "params").items())[:MOST_SETTINGS]
    recording.add_settings({name: _text_of(file) for name, file in parameters})
    for name, file in _files_under(folder / "metrics").items():
        _add_history(name, _points_in(file, name, recording), recording)


def _files_under(top: Path) -> dict[str, Path]:
    """By their keys. One with a slash makes a subfolder."""
    files = (Path(folder, name) for folder, _, names in os.walk(top) for name in names)
    return {relative_name(file, top): file for file in sorted(files) if file.is_file()}


def _text_of(file: Path) -> str:
    with open_text(file) as stream:
        return stream.read(_LONGEST_TEXT).rstrip("\r\n")


def _points_in(file: Path, name: str, recording: Recording) -> Iterator[Point]:
    """A line has the time, the value and, since MLflow 1.0, the step."""
    is_asked = name == recording.query.metric
    clock = 0.0
    with open_text(file) as stream:
        for number, line in enumerate(iter(lambda: stream.readline(_LONGEST_TEXT), ""), 1):
            if not line.endswith("\n"):
                if is_asked:
                    message = f"the last line of metrics/{name} is cut short, and is left out"
                    recording.add_flaw("incomplete-record", message)
                return
            try:
                time_ms, value, *rest = line.split()
                clock = int(time_ms) / 1000
                yield Point(quality=float(value), step=as_finite(int(rest[0])) if rest else 0, clock=clock)
            except (ValueError, OverflowError):
                if is_asked and line.strip():
                    message = f"line {number} of metrics/{name} is not a time, a value and a step"
                    recording.add_flaw("damaged-record", message, clock=clock)


def _writes_ahead(file: Path) -> bool:
    with file.open("rb") as stream:
        return stream.read(_JOURNAL_BYTE + 1)[_JOURNAL_BYTE:] == b"\2"


@contextlib.contextmanager
def _opened(file: Path) -> Iterator["Connection"]:
    import sqlite3  # a check of logs does without it

    # Even a reader would leave two files beside a database in write-ahead mode that nobody has open.
    is_closed = _writes_ahead(file) and not os.path.exists(f"{file.resolve()}-wal")
    address = f"{file.resolve().as_uri()}?{'immutable=1' if is_closed else 'mode=ro'}"
    try:
        with contextlib.closing(sqlite3.connect(address, uri=True)) as database:
            database.text_factory = lambda text: text.decode(errors="replace")
            yield database
    except sqlite3.Error as error:
        raise RecordError(f"the database cannot be read: {error}") from None


def _is_a_store(database: "Connection") -> bool:
    """A view in place of a table could take for ever."""
    tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
    return _TABLES.issubset(name for (name,) in tables)


def _runs_in(database: "Connection", file: Path) -> list[Path]:
    experiments = database.execute(
        "SELECT experiment_id, name FROM experiments WHERE lifecycle_stage = 'active'"
    )
    names = {number: _UNFIT_FOR_A_NAME.sub("_", str(name)) for number, name in experiments}
    uses = Counter(names.values())
    folders = {number: name if name and uses[name] == 1 else str(number) for number, name in names.items()}
    runs = database.execute(
        "SELECT experiment_id, run_uuid FROM runs WHERE lifecycle_stage = 'active' ORDER BY start_time"
    )
    return [
        file / _UNFIT_FOR_A_NAME.sub("_", folders[number]) / _UNFIT_FOR_A_NAME.sub("_", str(run))
        for number, run in runs
        if number in folders
    ]


def _read_row(database: "Connection", run_id: str, recording: Recording) -> None:
    def ask(question: str, *more: str) -> Iterator[Any]:
        return database.execute(question, (run_id, *more))

    run = next(ask("SELECT name, start_time, status FROM runs WHERE run_uuid = ?"), None)
    if run is None:
        raise RecordError("the database has no such run")
    tags = dict(ask("SELECT key, value FROM tags WHERE run_uuid = ?"))
    name, start_time, status = run
    fields = {"run_name": tags.get("mlflow.runName", name), "start_time": start_time, "status": status}
    _begin(fields, str(tags[_COMMIT_TAG]) if _COMMIT_TAG in tags else None, recording)
    parameters = ask("SELECT key, value FROM params WHERE run_uuid = ? ORDER BY key")
    recording.add_settings({str(key): str(value) for key, value in parameters})
    for (key,) in list(ask("SELECT DISTINCT key FROM metrics WHERE run_uuid = ? ORDER BY key")):
        rows = ask(
            "SELECT timestamp, value, is_nan, step FROM metrics "
            "WHERE run_uuid = ? AND key = ? ORDER BY rowid",
            key,
        )
        _add_history(str(key), (_point_of(*row) for row in rows), recording)


def _point_of(time_ms: object, value: object, is_nan: object, step: object) -> Point:
    number, clock_ms = as_finite(value), as_finite(time_ms)
    return Point(
        quality=math.nan if is_nan or number is None else number,
        step=as_finite(step),
        clock=None if clock_ms is None else clock_ms / 1000,
    )
