"""A summary as a spreadsheet: the published table for each division, then every figure."""

import datetime
import io
from collections.abc import Iterable, Sequence
from typing import Any

import xlsxwriter

from mlaudit._base.groups import group_by, unique
from mlaudit._base.numbers import as_non_negative
from mlaudit._output.decisions import decisions_table
from mlaudit._output.document import Cell, Column, Row, Table, Value
from mlaudit._output.spans import escape_controls
from mlaudit._output.spreadsheet import data_table

from .fields import marks_by_benchmark
from .official import official_tables
from .probe_tables import PROXY_NOTE
from .published import published_sheet
from .records import flat_table
from .summary import Summary

_CREATED = datetime.datetime(1980, 1, 1)  # in place of the present, so that the bytes never vary
_WIDEST_COLUMN = 44


class _Sheet:
    """Every cell is written by its type, so that no text can become a formula or a link."""

    def __init__(self, book: Any, name: str, header: Sequence[Value]) -> None:
        self._sheet = book.add_worksheet(name)
        self._band = book.add_format({"bold": True, "bg_color": "#E8ECF2"})
        self._decimals = book.add_format({"num_format": "0.000"})
        self._widths = [0] * len(header)
        self._rows = 0
        self.add([header], book.add_format({"bold": True, "bottom": 1}))
        self._sheet.freeze_panes(1, 1)

    def add(self, rows: Iterable[Sequence[Value]], style: Any = None) -> None:
        for row in rows:
            for column, value in enumerate(row):
                self._write(column, value, style)
                width = min(len(value) + 2 if isinstance(value, str) else 11, _WIDEST_COLUMN)
                if width > self._widths[column]:
                    self._widths[column] = width
                    self._sheet.set_column(column, column, width)
            self._rows += 1

    def band(self, title: str) -> None:
        self._sheet.set_row(self._rows, None, self._band)
        self._write(0, title, self._band)
        self._rows += 1

    def filter(self) -> None:
        self._sheet.autofilter(0, 0, self._rows - 1, len(self._widths) - 1)

    def _write(self, column: int, value: Value, style: Any) -> None:
        if isinstance(value, bool):
            self._sheet.write_boolean(self._rows, column, value, style)
        elif isinstance(value, str):
            if value:
                self._write_text(column, escape_controls(value), style)
        elif value is not None:
            rounded = isinstance(value, float) and value >= 0.1 and not value.is_integer()
            self._sheet.write_number(self._rows, column, value, self._decimals if rounded else style)

    def _write_text(self, column: int, text: str, style: Any) -> None:
        # XlsxWriter stores <r>...</r> unescaped, taking it for its own rich text.
        self._sheet.write_string(self._rows, column, f" {text}" if text.startswith("<r>") else text, style)


def workbook_bytes(summary: Summary) -> bytes:
    stream = io.BytesIO()
    with _new_book(stream) as book:
        if summary.layout.has_divisions:
            for table in official_tables(summary):
                _add_divisions(book, table, summary)
        _add_results(book, flat_table(summary))
        if (decisions := decisions_table(summary.report.results)).rows:
            _Sheet(book, "decisions", decisions.names).add(
                [cell.text for cell in row.cells] for row in decisions.rows
            )
        if summary.suite:
            _add_suite(book, summary)
        if summary.probes:
            _add_probes(book, summary)
    return stream.getvalue()


def published_workbook(summary: Summary) -> bytes:
    stream = io.BytesIO()
    table = published_sheet(summary)
    records = (map(_published_value, table.columns, row.cells) for row in table.rows)
    with _new_book(stream) as book:
        _add_results(book, data_table(table.names, records))
    return stream.getvalue()


def _new_book(stream: io.BytesIO) -> Any:
    book = xlsxwriter.Workbook(stream, {"in_memory": True})
    book.set_properties({"created": _CREATED})
    return book


def _add_results(book: Any, table: Table) -> None:
    sheet = _Sheet(book, "results", table.names)
    sheet.add(row.values for row in table.rows)
    sheet.filter()


def _published_value(column: Column, cell: Cell) -> Value:
    """A time such as 0:02:38, or an estimate, stays text."""
    number = as_non_negative(cell.text) if column.numeric else None
    return cell.text if number is None else number


def _add_divisions(book: Any, table: Table, summary: Summary) -> None:
    sections = unique((entry.result.division, entry.availability) for entry in summary.entries)

    def section_of(row: Row) -> tuple[str | None, str]:
        return row.subject[0].result.division, row.subject[0].availability

    in_order = sorted(table.rows, key=lambda row: sections.index(section_of(row)))
    sheets: dict[str | None, _Sheet] = {}
    for (division, availability), rows in group_by(in_order, section_of).items():
        if division not in sheets:
            name = f"{division or 'unknown division'} {table.title}".strip()
            sheets[division] = _Sheet(book, name, ["system_id", *table.names, "marks"])
        if availability:
            sheets[division].band(availability)
        for row in rows:
            sheets[division].add([[row.subject[0].system_id, *row.values, marks_by_benchmark(row.subject)]])


def _add_suite(book: Any, summary: Summary) -> None:
    header = ["system_id", "system", "division", "geometric_mean", *summary.weights]
    sheet = _Sheet(book, "custom subset" if summary.custom else "suite", header)
    sheet.band(summary.suite_title)
    if summary.custom:
        sheet.add([["weight", None, None, None, *summary.weights.values()]])
    for score in summary.suite:
        system = [score.first.system_id, score.first.label, score.first.result.division]
        sheet.add([[*system, score.geometric_mean, *(entry.speed_up for entry in score.entries)]])


def _add_probes(book: Any, summary: Summary) -> None:
    labels = {entry.system_id: entry.label for entry in summary.entries}
    sheet = _Sheet(book, "probes", ["system_id", "system", "probe", "median_ms", "rate", "unit"])
    sheet.band(PROXY_NOTE)
    for key, probes in summary.probes.items():
        sheet.add(
            [key, labels[key], each.name, each.median_ms, each.rate, each.unit]
            for each in probes.measurements
        )
