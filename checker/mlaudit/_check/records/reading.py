"""Has the records under the paths read by workers, each once."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from mlaudit._base.errors import MlauditError
from mlaudit._check.workers import Job, Workers, running
from mlaudit._packages.layout import PassedOver
from mlaudit._packages.records import Record, RecordFinder
from mlaudit._packages.sources import Source
from mlaudit._readers import Content, Query, read_record

_Answer = TypeVar("_Answer")

WHAT_IS_READ = (
    "mlaudit reads TensorBoard's event files, MLflow's stores, trainer_state.json, mllog's logs, and tables "
    "with a column step or epoch; --step names another column, and --pattern reads any text"
)


def read_records(
    workers: Workers, records: Sequence[Record], query: Query, digest: Callable[[Content], _Answer]
) -> list[tuple[Record, _Answer]]:
    """`digest` makes something small of a record, within the worker."""
    jobs = []
    for record in records:
        path = workers.source.copies.get(record.path, record.path)
        jobs.append(Job(_size_of(path), _read, (path, record.format, query, digest)))
    answers = []
    with running(jobs, workers.processes, workers.progress) as arriving:
        for record, answer in zip(records, arriving, strict=True):
            if isinstance(answer, MlauditError):
                raise answer
            answers.append((record, answer))
    return answers


def find_records(source: Source, query: Query) -> tuple[list[Record], list[PassedOver]]:
    """With what is not read. A path without a record is among that."""
    finder = RecordFinder(query)
    records: list[Record] = []
    for target, given in source.targets.items():
        named_before = len(finder.passed_over)
        found = finder.under(target, source.copies.get(target))
        records += filter(finder.is_new, found)
        if not found and len(finder.passed_over) == named_before:
            finder.passed_over.append(PassedOver(target, f"no recorded run in {given}", WHAT_IS_READ))
    return records, finder.passed_over


def nothing_to_check(passed_over: Sequence[PassedOver]) -> MlauditError:
    return MlauditError("\n".join(f"{each.message}; {each.help}" for each in passed_over))


def _read(path: Path, format_name: str, query: Query, digest: Callable[[Content], Any]) -> Any:
    try:
        return digest(read_record(path, format_name, query))
    except MlauditError as error:  # which ends the whole check, and not only this worker
        return error


def _size_of(path: Path) -> int:
    """Roughly, to share out the work."""
    try:
        files = [*path.glob("*"), *path.glob("*/*")] if path.is_dir() else [path]
        return sum(map(os.path.getsize, files))
    except OSError:
        return 0
