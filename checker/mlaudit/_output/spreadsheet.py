"""Rows as CSV, in which users' text stays text."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import TextIO, TypeAlias

from .terminal import escape_controls

Value: TypeAlias = str | float | bool | None
_FORMULA_STARTS = ("=", "+", "-", "@")


class AsTyped(str):
    """A cell of the user's own file, which goes back into that file."""


def write_csv(rows: Iterable[Sequence[Value]], stream: TextIO) -> None:
    csv.writer(stream, lineterminator="\n").writerows([_csv_cell(value) for value in row] for row in rows)


def csv_text(rows: Iterable[Sequence[Value]]) -> str:
    text = io.StringIO()
    write_csv(rows, text)
    return text.getvalue()


def _csv_cell(value: Value) -> Value:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str) or isinstance(value, AsTyped):
        return value
    text = escape_controls(value)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
