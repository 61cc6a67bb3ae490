"""What `record` says of the results that it added, and of those that it left out."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from mlaudit._base.groups import group_by
from mlaudit._base.words import format_count
from mlaudit._history.row import Row
from mlaudit._output.document import Block, Line, Note


def recorded_view(rows: Sequence[Row], left_out: Sequence[Row], file: Path, total: int) -> Iterator[Block]:
    for row in left_out:
        name = f"{row.benchmark or 'a result'} on {row.label}"
        yield Note(f"Not recorded: {name} ({_why_left_out(row)})", "yellow")
    for round_name, own in group_by(rows, lambda row: row.round).items():
        unscored = sum(row.score is None for row in own)
        remark = f", {unscored} without a score" if unscored else ""
        yield Line(f"{round_name}: {format_count(len(own), 'result')}{remark}")
    for row in rows:
        if row.is_withheld:
            yield Note(f"Without a score: {row.benchmark} on {row.label} ({row.marks})", "yellow")
    if undescribed := sum(not row.published and row.accelerators is None for row in rows):
        yield Note(
            f"No system description gives the size of {format_count(undescribed, 'result')}. For trends "
            "and estimates, record again with --accelerator and --accelerators.",
            "yellow",
        )
    if rows:
        yield Line(
            f"Wrote {file}, which has {format_count(total, 'result')}. Give it to `history` or `estimate` "
            "with --also, or with --history to use it alone."
        )


def _why_left_out(row: Row) -> str:
    if row.score and row.benchmark:
        return "a figure is out of range"
    return row.note or "no score"
