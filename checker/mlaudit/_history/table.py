"""Reads a history's CSV file, as mlaudit wrote it or as a spreadsheet saved it."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

import msgspec

from mlaudit._base.errors import MlauditError
from mlaudit._base.files import why_unreadable
from mlaudit._base.words import format_value, join_words, letters_of, respelt_name
from mlaudit._rules.accelerators import model_name
from mlaudit._rules.bundled import DATA
from mlaudit._rules.loading import full_name

from .row import COLUMNS, Row
from .versions import respelt_benchmark, version_of

BUNDLED = DATA / "history" / "results.csv"

_MOST_CHARACTERS = 8 << 20
_MOST_COLUMNS = 200
_MOST_LINES_OF_A_TITLE = 10
_MOST_ROWS = 50_000
_REQUIRED = ("round", "benchmark", "division", "accelerator", "accelerators", "score")
_IN_LOWER_CASE = ("division", "published")
_WANTED = {
    "round": "a ruleset's name",
    "benchmark": "a benchmark's name",
    "division": "closed or open",
    "published": "true or false",
    "score": "minutes above 0, such as 12.5",
    **dict.fromkeys(("accelerators", "memory_gb", "nodes", "batch_size", "models"), "a count such as 1024"),
}
_GUARD_OF_TEXT = re.compile(r"^'(?=\s*[-=+@])")  # which keeps a spreadsheet from running it
_DECIMAL_COMMA = re.compile(r"\d+,\d+")  # of the spreadsheets that put semicolons between cells


class Line(NamedTuple):
    row: Row
    cells: dict[str, str]  # as the file has them, with those of columns that a user added


def read_history(file: Path = BUNDLED) -> list[Row]:
    return [line.row for line in read_lines(file)]


def bundled_rows_like(rows: Iterable[Row]) -> list[Row]:
    """Those of the same benchmark, division and model. A check has no time to read the others."""
    wanted = {f",{row.benchmark},{row.division},{row.accelerator}," for row in rows}
    pattern = re.compile("|".join(map(re.escape, sorted(wanted))))
    heading, *lines = _read_text(BUNDLED).splitlines()
    return [line.row for line in _parse("\n".join([heading, *filter(pattern.search, lines)]), BUNDLED)]


def read_lines(file: Path) -> list[Line]:
    return _parse(_read_text(file), file)


def is_history(head: bytes) -> bool:
    """By the start of a file, in which a user may have put a title above the columns' names."""
    lines = head.decode(errors="replace").splitlines()[:_MOST_LINES_OF_A_TITLE]
    return any(set(_REQUIRED) <= set(map(letters_of, re.split("[,;\t]", line))) for line in lines)


def is_readable(row: Row) -> bool:
    """An absurd figure in a log must not make the whole file unreadable."""
    try:
        msgspec.convert(msgspec.structs.asdict(row), Row)
    except msgspec.ValidationError:
        return False
    return True


def _read_text(file: Path) -> str:
    try:
        with file.open(encoding="utf-8-sig", newline="") as stream:
            text = stream.read(_MOST_CHARACTERS + 1)
    except OSError as error:
        raise MlauditError(f"{file} cannot be read: {why_unreadable(file, error)}") from None
    except UnicodeDecodeError:
        raise MlauditError(f"{file} is not a table in UTF-8 text; save it as CSV UTF-8") from None
    if len(text) > _MOST_CHARACTERS:
        raise MlauditError(f"{file}: a history may have at most {_MOST_CHARACTERS >> 20} MiB")
    return text


def _parse(text: str, file: Path) -> list[Line]:
    (_, headings), *records = _records(text, file) or [(1, [])]
    if len(records) > _MOST_ROWS:
        raise MlauditError(f"{file}: a history may have at most {_MOST_ROWS} rows")
    columns = _columns(headings, file)
    named = dict.fromkeys(filter(None, columns), "")
    lines = []
    for number, cells in records:
        filled = {column: cell for column, cell in zip_longest(columns, cells, fillvalue="") if cell}
        if "" in filled:
            raise MlauditError(
                f"{file}:{number}: {format_value(filled[''])} is under no column's name; "
                "put quotes around a cell that has a comma"
            )
        unguarded = {column: _without_guard(cell) for column, cell in filled.items()}
        lines.append(Line(_as_row(unguarded, f"{file}:{number}"), named | filled))
    return lines


def _as_row(cells: dict[str, str], place: str) -> Row:
    """`cells` are the filled ones, by their columns. `place` starts a message."""
    lowered = {column: cells[column].lower() for column in _IN_LOWER_CASE if column in cells}
    try:
        row = msgspec.convert(cells | lowered, Row, strict=False)
    except msgspec.ValidationError as error:
        column = re.findall(r"(\w+)`$", str(error))[0]
        found = format_value(cells[column]) if column in cells else "empty"
        wanted = _WANTED.get(column, "a number such as 12.5")
        raise MlauditError(f"{place}: {column} is {found}, but must be {wanted}") from None
    round_name = full_name(row.round)
    return msgspec.structs.replace(
        row,
        round=round_name,
        benchmark=version_of(respelt_benchmark(row.benchmark), round_name).benchmark,
        accelerator=model_name(row.accelerator),
    )


def _records(text: str, file: Path) -> list[tuple[int, list[str]]]:
    """Each with the number of its line, and without the blank ones."""
    delimiter = max(",;\t", key=text.lstrip().partition("\n")[0].count)
    stream = io.StringIO(text, newline="")
    reader = csv.reader(stream, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        records = [(reader.line_num, [_text(cell, delimiter) for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise MlauditError(f"{file}:{reader.line_num}: it is not valid CSV ({error})") from None
    return [(number, cells) for number, cells in records if any(cells)]


def _text(cell: str, delimiter: str) -> str:
    cell = cell.strip()
    if delimiter == ";" and _DECIMAL_COMMA.fullmatch(cell):
        return cell.replace(",", ".")
    return cell


def _without_guard(cell: str) -> str:
    return _GUARD_OF_TEXT.sub("", cell) if cell.startswith("'") else cell


def _columns(headings: Sequence[str], file: Path) -> list[str]:
    if len(headings) > _MOST_COLUMNS:
        raise MlauditError(f"{file}: a history may have at most {_MOST_COLUMNS} columns")
    columns = [respelt_name(name, COLUMNS) or name for name in headings]
    if missing := [column for column in _REQUIRED if column not in columns]:
        raise MlauditError(
            f"{file}: its first line lacks the columns {join_words(missing)}; "
            "`mlaudit history --format csv` writes such a table"
        )
    if repeated := [column for column in columns if column and columns.count(column) > 1]:
        raise MlauditError(f"{file}: it has the column {repeated[0]} twice; keep one")
    return columns
