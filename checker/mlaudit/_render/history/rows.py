"""Rows of the history as the CSV file that `--history` reads."""

from collections.abc import Sequence

from msgspec.structs import astuple

from mlaudit._base.groups import unique
from mlaudit._history.row import COLUMNS
from mlaudit._history.table import Line
from mlaudit._render.spreadsheet import Value, csv_text


def history_csv(lines: Sequence[Line]) -> str:
    others = unique(column for line in lines for column in line.others)
    records = [
        [*map(_compact, astuple(line.row)), *(line.others.get(column) for column in others)] for line in lines
    ]
    return csv_text([[*COLUMNS, *others], *records])


def _compact(value: Value) -> Value:
    return int(value) if isinstance(value, float) and value.is_integer() else value
