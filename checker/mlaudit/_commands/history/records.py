"""The history as CSV, which `--history` reads back, and as JSON."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import asdict, astuple

from mlaudit._base.groups import unique
from mlaudit._history.row import COLUMNS, Row
from mlaudit._history.sources import Sources
from mlaudit._history.table import Line
from mlaudit._output.spreadsheet import AsTyped, Value, csv_text

from .selection import Selection
from .standing import Place, Standing

_NAMING_COLUMNS = (*COLUMNS[: COLUMNS.index("memory_gb") + 1], "availability", "published", "marks")
_PLACES = ("like", "same_size", "overall")
_PLACE_COLUMNS = ("unverified_rank", "of", "fastest_score", "fastest_system", "fastest_round")


def history_csv(lines: Sequence[Line]) -> str:
    """Cells that were read from the file are written as they were."""
    columns = unique([*COLUMNS, *(column for line in lines for column in line.cells)])
    records = [
        asdict(line.row) | {name: AsTyped(cell) for name, cell in line.cells.items()} for line in lines
    ]
    return _csv(list(map(AsTyped, columns)), [list(map(record.get, columns)) for record in records])


def view_csv(selection: Selection, view: str) -> str:
    return _csv(*_view(selection, view))


def _csv(columns: Sequence[str], records: Sequence[Sequence[Value]]) -> str:
    return csv_text([columns, *(list(map(_compact, record)) for record in records)])


def _compact(value: Value) -> Value:
    return int(value) if isinstance(value, float) and value.is_integer() else value


def history_json(selection: Selection, views: Sequence[str], sources: Sources | None, notice: str) -> str:
    data: dict[str, Any] = {"schema": 1}
    for view in views:
        columns, records = _view(selection, view)
        data[view] = [dict(zip(columns, record, strict=True)) for record in records]
    if "missing" in views:
        data["absent"] = [asdict(absence) for absence in sources.absent] if sources else []
    return json.dumps({**data, "notice": notice}) + "\n"


def named_row(row: Row) -> Mapping[str, Value]:
    """The fields that say which result it is."""
    return {column: getattr(row, column) for column in _NAMING_COLUMNS}


def _view(selection: Selection, view: str) -> tuple[Sequence[str], list[Sequence[Value]]]:
    """Its columns, and a record for each of its lines."""
    if view in ("results", "missing"):
        return COLUMNS, [
            astuple(row) for row in (selection.rows if view == "results" else selection.unscored)
        ]
    if view == "standings":
        places = (f"{place}_{column}" for place in _PLACES for column in _PLACE_COLUMNS)
        return [*_NAMING_COLUMNS, "note", *places], list(map(_standing, selection.standings))
    ratio = "unverified_efficiency" if view == "scaling" else "unverified_speed_up"
    return [*_NAMING_COLUMNS, "comparable_since", ratio], [
        [*named_row(point.result.row).values(), section.version.first_round, point.ratio]
        for section in selection.sections
        for series in section.trends[view]
        for point in series
    ]


def _standing(standing: Standing) -> Sequence[Value]:
    places = (standing.like, standing.same_size, standing.overall)
    figures = (figure for place in places for figure in _place(place))
    return [*named_row(standing.row).values(), standing.row.note, *figures]


def _place(place: Place | None) -> Sequence[Value]:
    if place is None:
        return [None] * len(_PLACE_COLUMNS)
    return place.rank, place.of, place.fastest.minutes, place.fastest.row.label, place.fastest.round
