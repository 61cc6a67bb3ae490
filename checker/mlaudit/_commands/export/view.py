"""What `mlaudit export` says of the entry that it wrote."""

from collections.abc import Iterator, Sequence

from mlaudit._base.words import format_count, format_number, join_words
from mlaudit._model.report import Result
from mlaudit._output.document import Block, Line
from mlaudit._output.figures import format_minutes
from mlaudit._output.findings import note_line
from mlaudit._rules.benchmark import Benchmark

from .entry import ExportedTable


def exported_view(
    result: Result, task: Benchmark, table: ExportedTable, lacking: Sequence[str]
) -> Iterator[Block]:
    """`lacking` are the options that would complete the entry."""
    target = task.target()
    reached = next(row for row in table.rows if target.is_met(row.quality))
    minutes = format_minutes(reached.hours * 60)
    scale = "" if table.factor == 1 else f" (the logged quality times {format_number(table.factor)})"
    yield Line(f"{minutes} minutes to a {target.key} of {format_number(reached.quality)}{scale}")
    yield note_line(
        f"this is a run of {result.benchmark}; it compares with other {task.name} entries only if it "
        f"trained on that data and measured {target.key}"
    )
    if table.left_out:
        yield note_line(
            f"the table leaves out {format_count(table.left_out, 'earlier evaluation')} at or over the "
            "task's target, so that the entry has the run's time; --whole-curve keeps them"
        )
    if lacking:
        yield note_line(f"the entry is incomplete without {join_words(lacking)}")
