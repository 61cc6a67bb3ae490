"""A table for people. The terminal, Markdown and the page each draw it in their own way."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from .entry import Entry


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
    rows = [Row([column.cell(entry) for column in columns], entry) for entry in entries]
    return without_empty_columns(Table(title, [column.heading for column in columns], rows, note))


def without_empty_columns(table: Table) -> Table:
    used = [index for index in range(len(table.headings)) if any(row.cells[index].text for row in table.rows)]
    return table._replace(
        headings=[table.headings[index] for index in used],
        rows=[Row([row.cells[index] for index in used], row.entry) for row in table.rows],
    )
