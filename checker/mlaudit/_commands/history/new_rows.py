"""From a report to rows of the history."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from mlaudit._base.errors import MlauditError
from mlaudit._base.groups import unique
from mlaudit._base.words import format_count, join_words
from mlaudit._commands.summary import Entry, entries_of
from mlaudit._history.row import Row, rounded_score, row_of
from mlaudit._model.report import Report
from mlaudit._rules.accelerators import model_name
from mlaudit._rules.bundled import DATA
from mlaudit._rules.document import read_document

PROVISIONAL = "provisional"


class _Correction(Struct, frozen=True):
    round: str
    results: dict[str, dict[str, Any]]  # fields, by a pattern for the end of a result's path
    because: str = ""


class Stated(NamedTuple):
    """What a user says of logs that have no system description."""

    accelerator: str | None = None
    accelerators: int | None = None
    system: str | None = None
    organisation: str | None = None


def own_rows(report: Report, stated: Stated) -> list[Row]:
    fields = {name: value for name, value in stated._asdict().items() if value is not None}
    if stated.accelerator:
        fields["accelerator"] = model_name(stated.accelerator)
    entries = entries_of(report)
    if fields and all(entry.description for entry in entries):
        flags = join_words(f"--{name}" for name in fields)
        raise MlauditError(f"each of these results has a system description, so leave out {flags}")
    return [_own_row(entry) if entry.description else replace(_own_row(entry), **fields) for entry in entries]


def _row_in_minutes(entry: Entry) -> Row:
    """The history holds only times, so a score in another unit is left out."""
    row, unit = row_of(entry.result), entry.result.unit
    return row if unit == "minutes" else replace(row, score=None, note=f"its score is in {unit}, not minutes")


def _own_row(entry: Entry) -> Row:
    """A lab seldom makes all the runs of a submission, but no other fault leaves a time to quote."""
    row = _row_in_minutes(entry)
    if entry.result.unit != "minutes":
        return row
    if set(entry.errors) - {"run-count"}:
        return replace(row, score=None, note=entry.remark)
    if row.score is None and entry.unscored_minutes:
        runs = format_count(sum(run.valid for run in entry.result.runs), "run")
        return replace(
            row,
            score=rounded_score(entry.unscored_minutes),
            note=f"{PROVISIONAL}: from {runs}",
            marks=", ".join(filter(None, (PROVISIONAL, row.marks))),
        )
    return replace(row, note=entry.remark)


def published_rows(report: Report) -> Iterator[Row]:
    """A committee admitted these, so an error leaves the score standing."""
    document = read_document(DATA / "history" / "corrections.yaml")
    corrections = msgspec.convert(document.data["corrections"], list[_Correction])
    for entry in entries_of(report):
        row = _row_in_minutes(entry)
        path = (report.root / entry.result.path).as_posix()
        notes = [row.note, *_doubts(entry)]
        for correction in corrections:
            for pattern, fields in correction.results.items():
                if correction.round == row.round and fnmatchcase(path, f"*/{pattern}"):
                    row = replace(row, **fields)
                    notes.append(correction.because)
        yield replace(row, published=True, note="; ".join(unique(filter(None, notes))))


def _doubts(entry: Entry) -> Iterator[str]:
    result = entry.result
    if result.no_score_because:
        yield result.no_score_because
    if codes := [code for code in entry.errors if code != "run-count"]:
        yield f"mlaudit finds {join_words(codes)}"
