"""Reads the table of a training entry."""

import csv
from pathlib import Path

from msgspec import Struct

from mlaudit._base.files import why_unreadable
from mlaudit._base.numbers import as_non_negative
from mlaudit._base.words import format_value

MAX_TABLE_BYTES = 16 << 20
_NOT_EVALUATED = ("", "nan", "n/a", "-")


class TableRow(Struct, frozen=True):
    line: int
    epoch: float | None
    hours: float
    quality: float


class TableFlaw(Struct, frozen=True):
    problem: str
    line: int | None = None


def read_table(table: Path, metric: str) -> tuple[list[TableRow], TableFlaw | None]:
    """The rows that have a quality, up to the first flaw."""
    try:
        if table.stat().st_size > MAX_TABLE_BYTES or not table.is_file():
            return [], TableFlaw(f"it is not a file of at most {MAX_TABLE_BYTES >> 20} MiB")
        with table.open(encoding="utf-8-sig", newline="") as stream:
            reader = csv.reader(stream, delimiter="\t")
            lines = [(reader.line_num, [cell.strip().lower() for cell in row]) for row in reader]
    except OSError as error:
        return [], TableFlaw(why_unreadable(table, error))
    except (UnicodeDecodeError, csv.Error):
        return [], TableFlaw("it is not a table in UTF-8 text")
    for index, (_, cells) in enumerate(lines):
        if cells.count("hours") == 1 and cells.count(metric.lower()) == 1:
            return _rows(cells, lines[index + 1 :], metric)
    problem = f"no line names the columns hours and {metric}, with tabs between them"
    return [], TableFlaw(problem, line=1 if lines else None)


def _rows(
    header: list[str], lines: list[tuple[int, list[str]]], metric: str
) -> tuple[list[TableRow], TableFlaw | None]:
    rows: list[TableRow] = []
    for line, cells in lines:
        by_column = dict(zip(header, cells, strict=False))
        hours_text = by_column.get("hours", "")
        quality_text = by_column.get(metric.lower(), "")
        if quality_text in _NOT_EVALUATED:
            continue
        hours = as_non_negative(hours_text)
        if hours is None:
            return rows, _not_a_number("hours", hours_text, line)
        quality = as_non_negative(quality_text)
        if quality is None:
            return rows, _not_a_number(metric, quality_text, line)
        rows.append(TableRow(line, as_non_negative(by_column.get("epoch")), hours, quality))
    if not rows:
        return [], TableFlaw(f"no row has a {metric}")
    return rows, None


def _not_a_number(column: str, text: str, line: int) -> TableFlaw:
    return TableFlaw(f"{column} is {format_value(text)}, not a plain number such as 1.5", line)
