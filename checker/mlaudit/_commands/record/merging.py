"""Puts new rows into a table, in place of those that they outdate, and keeps what a user typed there."""

import re
from collections.abc import Sequence

from msgspec.structs import asdict

from mlaudit._base.groups import group_by, unique
from mlaudit._commands.history import PROVISIONAL
from mlaudit._history.row import COLUMNS, Row, table_order
from mlaudit._history.table import Line
from mlaudit._output.spreadsheet import AsTyped, as_csv, data_table, without_point_zero

_PROVISIONAL = re.compile(r"provisional: from (\d+) runs?")
# The parts of a note that `record` itself writes, and so renews.
_OUR_REMARK = re.compile(
    rf"{_PROVISIONAL.pattern}|mlaudit finds .*|no scaling.json confirms .*|unknown benchmark|rejected|pending"
    r"|\d+ (of \d+ runs|runs? failed, and only \d+ may|valid runs? of at least \d+)"
)
# A user may have filled these in, where the logs do not tell.
_DESCRIBING = (
    "organisation",
    "accelerator",
    "accelerators",
    "memory_gb",
    "nodes",
    "availability",
    "framework",
)


def merged(lines: Sequence[Line], rows: Sequence[Row]) -> list[Line]:
    stored = group_by(lines, lambda line: (line.row.round, line.row.benchmark))
    outdated: set[int] = set()
    added = []
    for row in unique(rows):
        earlier = [line for line in stored.get((row.round, row.benchmark), ()) if _outdates(row, line.row)]
        outdated.update(map(id, earlier))
        # One system may have two results of a benchmark, and each keeps its own cells.
        with_its_score = [line for line in earlier if line.row.score == row.score]
        added.append(_in_place_of(with_its_score or earlier, row))
    kept = [line for line in lines if id(line) not in outdated]
    return sorted([*kept, *added], key=lambda line: table_order(line.row))


def history_csv(lines: Sequence[Line]) -> str:
    """Cells that were read from the file are written as they were."""
    columns = unique([*COLUMNS, *(column for line in lines for column in line.cells)])
    records = []
    for line in lines:
        values = asdict(line.row) | {name: AsTyped(cell) for name, cell in line.cells.items()}
        records.append([without_point_zero(values.get(column)) for column in columns])
    return as_csv(data_table(map(AsTyped, columns), records))


def _outdates(new: Row, old: Row) -> bool:
    """A lab may have many finished results on one system, so only its provisional ones give way."""
    has_same_score = old.score is not None and old.score == new.score
    if old.accelerators is None and not old.published and has_same_score:
        return True  # logs that were recorded without their system
    if (old.organisation, old.system, old.published) != (new.organisation, new.system, new.published):
        return False
    if new.published or has_same_score or _is_decided_anew(new, old):
        return True
    is_same_model = old.accelerator in ("", new.accelerator)
    is_same_size = old.accelerators in (None, new.accelerators)
    is_same_recipe = (old.division, old.batch_size) == (new.division, new.batch_size)
    return is_same_model and is_same_size and is_same_recipe and _runs_so_far(old) < _runs_so_far(new)


def _is_decided_anew(new: Row, old: Row) -> bool:
    """The same runs, whose score a committee has changed, taken away or given back."""
    times = [(row.train_s, row.eval_s, row.other_s, row.samples_per_s) for row in (old, new)]
    if new.train_s is None:
        return old.is_withheld and new.is_withheld and old.train_s is None
    return times[0] == times[1] and any(" by " in row.marks for row in (old, new))


def _runs_so_far(row: Row) -> float:
    if counted := _PROVISIONAL.search(row.note):
        return int(counted[1])
    return 0 if PROVISIONAL in row.marks else float("inf")  # a user may have rewritten the note


def _in_place_of(earlier: Sequence[Line], row: Row) -> Line:
    cells: dict[str, str] = {}
    typed = []
    for line in earlier:
        for column, cell in line.cells.items():
            if column not in COLUMNS:
                cells[column] = cell or cells.get(column, "")
            elif cell and column in _DESCRIBING and getattr(row, column) in ("", None):
                cells[column] = cell
        typed += [part for part in line.cells.get("note", "").split("; ") if not _OUR_REMARK.fullmatch(part)]
    if any(typed):
        cells["note"] = "; ".join(unique(filter(None, [*row.note.split("; "), *typed])))
    return Line(row, cells)
