"""From a user's own results to rows of the history."""

from typing import NamedTuple

from msgspec.structs import replace

from mlaudit._base.errors import MlauditError
from mlaudit._base.words import format_count, join_words
from mlaudit._commands.summary import Entry, entries_of
from mlaudit._history.row import Row, rounded_score, row_of
from mlaudit._model.report import Report, Result
from mlaudit._rules.accelerators import model_name

PROVISIONAL = "provisional"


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


def row_in_minutes(result: Result) -> Row:
    """The history holds only times, so a score in another unit is left out."""
    row = row_of(result)
    if result.unit != "minutes":
        return replace(row, score=None, note=f"its score is in {result.unit}, not minutes")
    return row


def _own_row(entry: Entry) -> Row:
    """A lab seldom makes all the runs of a submission, but no other fault leaves a time to quote."""
    row = row_in_minutes(entry.result)
    if entry.result.unit != "minutes" or entry.result.withheld:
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
