"""Reads the table of a DAWNBench training entry."""

import csv
from pathlib import Path
from typing import NamedTuple

from ._files import why_unreadable
from ._values import non_negative, shown

MAX_TABLE_BYTES = 16 << 20
_NOT_EVALUATED = ("", "nan", "n/a", "-")


class Row(NamedTuple):
    line: int
    epoch: float | None
    hours: float
    quality: float


class Fault(NamedTuple):
    problem: str
    line: int | None = None


def read_table(table: Path, metric: str) -> tuple[list[Row], Fault | None]:
    """The rows that have a quality, up to the first fault."""
    try:
        if table.stat().st_size > MAX_TABLE_BYTES or not table.is_file():
            return [], Fault(f"it is not a file of at most {MAX_TABLE_BYTES >> 20} MiB")
        with table.open(encoding="utf-8-sig", newline="") as stream:
            reader = csv.reader(stream, delimiter="\t")
            lines = [(reader.line_num, [cell.strip().lower() for cell in row]) for row in reader]
    except OSError as error:
        return [], Fault(why_unreadable(table, error))
    except (UnicodeDecodeError, csv.Error):
        return [], Fault("it is not a table in UTF-8 text")
    for index, (_, cells) in enumerate(lines):
        if cells.count("hours") == cells.count(metric.lower()) == 1:
            return _rows(cells, lines[index + 1 :], metric)
    return [], Fault(
        f"no line names the columns hours and {metric}, with tabs between them", 1 if lines else None
    )


def _rows(
    header: list[str], lines: list[tuple[int, list[str]]], metric: str
) -> tuple[list[Row], Fault | None]:
    rows: list[Row] = []
    for line, cells in lines:
        row = dict(zip(header, cells, strict=False))
        texts = {name: row.get(name.lower(), "") for name in ("hours", metric)}
        if texts[metric] in _NOT_EVALUATED:
            continue
        hours, quality = map(non_negative, texts.values())
        if hours is None or quality is None:
            name = "hours" if hours is None else metric
            return rows, Fault(f"{name} is {shown(texts[name])}, not a plain number such as 1.5", line)
        rows.append(Row(line, non_negative(row.get("epoch")), hours, quality))
    return rows, None if rows else Fault(f"no row has a {metric}")
