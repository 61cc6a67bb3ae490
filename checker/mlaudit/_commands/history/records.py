"""The history as CSV, which `--history` reads back, and as JSON."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import asdict, astuple

from mlaudit._history.row import COLUMNS, Row
from mlaudit._history.sources import Sources
from mlaudit._output.document import Table, Value
from mlaudit._output.spreadsheet import as_csv, data_table, without_point_zero

from .selection import Selection
from .standing import Place, Standing

_NAMING_COLUMNS = (*COLUMNS[: COLUMNS.index("memory_gb") + 1], "availability", "published", "marks")
_PLACES = ("like", "same_size", "overall")
_PLACE_COLUMNS = ("unverified_rank", "of", "fastest_score", "fastest_system", "fastest_round")


def view_csv(selection: Selection, view: str) -> str:
    table = _view(selection, view)
    return as_csv(data_table(table.names, (map(without_point_zero, row.values) for row in table.rows)))


def history_json(selection: Selection, views: Sequence[str], sources: Sources | None, notice: str) -> str:
    data: dict[str, Any] = {"schema": 1, "filters": selection.filters}
    for view in views:
        table = _view(selection, view)
        names = table.names
        data[view] = [dict(zip(names, row.values, strict=True)) for row in table.rows]
    if "missing" in views:
        data["absent"] = [asdict(absence) for absence in sources.absent] if sources else []
    return json.dumps({**data, "notice": notice}) + "\n"


def named_row(row: Row) -> Mapping[str, Value]:
    """The fields that say which result it is."""
    return {column: getattr(row, column) for column in _NAMING_COLUMNS}


def _view(selection: Selection, view: str) -> Table:
    if view == "results":
        return data_table(COLUMNS, map(astuple, selection.rows))
    if view == "missing":
        return data_table(COLUMNS, map(astuple, selection.unscored))
    if view == "standings":
        places = (f"{place}_{column}" for place in _PLACES for column in _PLACE_COLUMNS)
        return data_table([*_NAMING_COLUMNS, "note", *places], map(_standing, selection.standings))
    ratio = "unverified_efficiency" if view == "scaling" else "unverified_speed_up"
    records = [
        [*named_row(point.result.row).values(), comparable.version.first_round, point.ratio]
        for comparable in selection.versions
        for series in comparable.trends[view]
        for point in series
    ]
    return data_table([*_NAMING_COLUMNS, "comparable_since", ratio], records)


def _standing(standing: Standing) -> Sequence[Value]:
    places = (standing.like, standing.same_size, standing.overall)
    figures = (figure for place in places for figure in _place(place))
    return [*named_row(standing.row).values(), standing.row.note, *figures]


def _place(place: Place | None) -> Sequence[Value]:
    if place is None:
        return [None] * len(_PLACE_COLUMNS)
    return place.rank, place.of, place.fastest.minutes, place.fastest.row.label, place.fastest.round
