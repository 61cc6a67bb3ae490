"""A table for people. The terminal, Markdown and the page each draw it in their own way."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from mlaudit._analysis.summary.entry import Entry


class Cell(NamedTuple):
    text: str
    value: float | None = None  # to sort by


class Heading(NamedTuple):
    name: str
    numeric: bool = False
    meaning: str = ""


class Row(NamedTuple):
    cells: list[Cell]
    entry: Entry | None = None


class Table(NamedTuple):
    title: str
    headings: list[Heading]
    rows: list[Row]
    note: str = ""
    main: Heading | None = None  # the column that stands out


class Column(NamedTuple):
    heading: Heading
    cell: Callable[[Entry], Cell]


def tabulate(title: str, columns: Sequence[Column], entries: Sequence[Entry], note: str = "") -> Table:
    """A column with nothing in it is left out."""
    headings = []
    rows = [Row([], entry) for entry in entries]
    for column in columns:
        cells = [column.cell(entry) for entry in entries]
        if any(cell.text for cell in cells):
            headings.append(column.heading)
            for row, cell in zip(rows, cells, strict=True):
                row.cells.append(cell)
    return Table(title, headings, rows, note)
