"""The table of organisations by finding that a round opens with."""

from collections.abc import Sequence

from mlaudit._model.triage import TriageRow

from .document import Table, table_of
from .findings import LEVEL_STYLES
from .spans import Span

NO_ORGANISATION = "no organisation"


def row_name(row: TriageRow) -> str:
    return f"{row.code} (dropped run)" if row.in_dropped_runs else row.code


def triage_table(rows: Sequence[TriageRow]) -> Table:
    return table_of(("severity", "finding", "count", "organisations"), map(_cells, rows), right=["count"])


def _cells(row: TriageRow) -> list[Span]:
    owners = ", ".join(f"{name or NO_ORGANISATION} {count}" for name, count in row.by_organisation)
    return [(row.level, LEVEL_STYLES[row.level]), row_name(row), str(row.total), owners]
