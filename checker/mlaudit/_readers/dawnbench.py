"""The table of a DAWNBench entry: a line for each epoch, with the hours so far and the quality."""

import csv
import re
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from mlaudit._base.files import why_unreadable
from mlaudit._base.numbers import as_non_negative
from mlaudit._base.words import format_number, format_value, join_words, respelt_name
from mlaudit._rules.target import Target

from .interface import Flaw, Point, Proof, Reader, Series

MAX_TABLE_BYTES = 16 << 20
_CODE = "entry-table"
_NOT_EVALUATED = ("", "nan", "n/a", "-")
_HEADING = re.compile(r"epoch|hour|time|acc|f1|top.?[15]", re.IGNORECASE)
_SEPARATORS = {",": "commas", ";": "semicolons", "|": "bars", " ": "spaces"}


class DawnbenchReader(Reader):
    formats = ("dawnbench",)
    suffixes = (".tsv",)
    proof = Proof.STATEMENT

    def recognises(self, record: Path, within_bytes: int) -> bool:
        return False  # a table is known by the entry beside it

    def read(self, record: Path, log_format: str, target: Target | None) -> Series:
        assert target  # an entry's table is read only once its benchmark is known
        rows, flaw = _read_table(record, target.key)
        scale = max((target.scale_of(row.quality) for row in rows), default=1)
        flaws = []
        if flaw:
            flaws.append(Flaw(_CODE, f"{record.name}: {flaw.problem}", flaw.line, flaw.fix))
        reached = next((row for row in rows if target.is_met(row.quality / scale)), None)
        if reached and (fall := _fall_of_hours(rows, reached)):
            flaws.append(fall)
        points = [
            Point(quality=row.quality, step=row.epoch, minutes=row.hours * 60, line=row.line) for row in rows
        ]
        return Series(points=points, flaws=flaws, scale=scale)


class TableRow(Struct, frozen=True):
    line: int
    epoch: float | None
    hours: float
    quality: float


class TableFlaw(Struct, frozen=True):
    problem: str
    line: int | None = None
    fix: str | None = None


def _fall_of_hours(rows: Sequence[TableRow], last: TableRow) -> Flaw | None:
    for row in rows:
        if row.line < last.line and row.hours > last.hours:
            fall = f"from {format_number(row.hours)} to {format_number(last.hours)}"
            return Flaw(_CODE, f"hours falls {fall}, but should add up", last.line)
    return None


def _read_table(table: Path, metric: str) -> tuple[list[TableRow], TableFlaw | None]:
    """The rows that have a quality, up to the first flaw."""
    try:
        if table.stat().st_size > MAX_TABLE_BYTES or not table.is_file():
            return [], TableFlaw(f"it is not a file of at most {MAX_TABLE_BYTES >> 20} MiB")
        with table.open(encoding="utf-8-sig", newline="") as stream:
            reader = csv.reader(stream, delimiter="\t")
            lines = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
    except OSError as error:
        if table.with_suffix(".csv").is_file() and not table.exists():
            fix = f"save it as {table.name}, with tabs between its columns"
            return [], TableFlaw(f"there is no such file, only {table.stem}.csv", fix=fix)
        return [], TableFlaw(why_unreadable(table, error))
    except (UnicodeDecodeError, csv.Error):
        return [], TableFlaw("it is not a table in UTF-8 text")
    for index, (_, cells) in enumerate(lines):
        header = [cell.lower() for cell in cells]
        if header.count("hours") == 1 and header.count(metric.lower()) == 1:
            return _rows(header, lines[index + 1 :], metric)
    return [], _why_no_header(lines, metric)


def _why_no_header(lines: list[tuple[int, list[str]]], metric: str) -> TableFlaw:
    no_header = TableFlaw(
        f"no line names the columns hours and {metric}",
        line=1 if lines else None,
        fix=f"start it with a line of epoch, hours and {metric}, with tabs between them",
    )
    header = next(((line, cells) for line, cells in lines if _HEADING.search(" ".join(cells))), None)
    if header is None:
        return no_header
    line, cells = header
    problems = []
    fixes = []
    if len(cells) == 1:
        separator = next((each for each in _SEPARATORS if each in cells[0]), None)
        if separator is None:
            return no_header
        problems.append(f"its columns have {_SEPARATORS[separator]} between them, not tabs")
        fixes.append("put tabs between the columns")
        cells = [cell.strip(' "') for cell in cells[0].split(separator)]
    names = [cell.lower() for cell in cells]
    others = [cell for cell in cells if cell and cell.lower() not in ("epoch", "hours", metric.lower())]
    for column in ("hours", metric):
        if names.count(column.lower()) > 1:
            problems.append(f"it has the column {column} more than once")
            fixes.append(f"keep one column {column}")
        elif column.lower() in names:
            continue
        elif respelt := respelt_name(column, others):
            problems.append(f"the column {respelt} must be named {column}")
            fixes.append(f"rename {respelt} to {column}")
        else:
            # A near name may be another figure, such as top-1 for top-5 or minutes for hours.
            found = join_words(format_value(cell) for cell in cells if cell)
            problems.append(f"it has no column {column}, only {found}")
            figure = "the cumulative training time in hours" if column == "hours" else "the task's quality"
            fixes.append(f"give {figure} in a column named {column}")
    return TableFlaw("; ".join(problems), line, "; ".join(fixes)) if problems else no_header


def _rows(
    header: list[str], lines: list[tuple[int, list[str]]], metric: str
) -> tuple[list[TableRow], TableFlaw | None]:
    rows: list[TableRow] = []
    for line, cells in lines:
        by_column = dict(zip(header, cells, strict=False))
        hours_text = by_column.get("hours", "")
        quality_text = by_column.get(metric.lower(), "")
        if quality_text.lower() in _NOT_EVALUATED:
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
