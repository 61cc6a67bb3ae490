"""Tables and rows as CSV, in which users' text stays text."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import TextIO

from .document import Cell, Column, Row, Table, Value
from .spans import escape_controls

_FORMULA_STARTS = ("=", "+", "-", "@")


class AsTyped(str):
    """A cell of the user's own file, which goes back into that file."""


def write_csv(rows: Iterable[Sequence[Value]], stream: TextIO) -> None:
    csv.writer(stream, lineterminator="\n").writerows([_csv_cell(value) for value in row] for row in rows)


def as_csv(*tables: Table) -> str:
    """One under the other, each with its header."""
    text = io.StringIO()
    for table in tables:
        rows = ([cell.text if cell.value is None else cell.value for cell in row.cells] for row in table.rows)
        write_csv([table.names, *rows], text)
    return text.getvalue()


def data_table(names: Iterable[str], records: Iterable[Iterable[Value]]) -> Table:
    """For programs: with every digit, and every column even if it is empty."""
    return Table(list(map(Column, names)), list(map(data_row, records)))


def data_row(values: Iterable[Value], subject: object = None) -> Row:
    return Row([Cell("" if value is None else str(value), value) for value in values], subject)


def without_point_zero(value: Value) -> Value:
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _csv_cell(value: Value) -> Value:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str) or isinstance(value, AsTyped):
        return value
    text = escape_controls(value)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
