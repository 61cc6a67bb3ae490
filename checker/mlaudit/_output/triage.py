"""The table of organisations by finding that a round opens with."""

from collections.abc import Sequence

from mlaudit._model.triage import TriageRow

from .findings import LEVEL_STYLES
from .terminal import Span, Terminal

NO_ORGANISATION = "no organisation"


def row_name(row: TriageRow) -> str:
    return f"{row.code} (dropped run)" if row.in_dropped_runs else row.code


def print_triage(rows: Sequence[TriageRow], terminal: Terminal) -> None:
    terminal.table(
        ("severity", "finding", "count", "organisations"), list(map(_cells, rows)), right=["count"]
    )
    terminal.line()


def _cells(row: TriageRow) -> list[Span]:
    owners = ", ".join(f"{name or NO_ORGANISATION} {count}" for name, count in row.by_organisation)
    return [(row.level, LEVEL_STYLES[row.level]), row_name(row), str(row.total), owners]
