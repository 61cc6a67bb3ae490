"""The history's tables, and the remarks under a standing."""

import functools
from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from mlaudit._history.row import Row, fastest
from mlaudit._history.versions import round_order
from mlaudit._output.document import Cell, Table, table_of
from mlaudit._output.figures import format_factor, format_significant, number_cell
from mlaudit._output.history_words import (
    UNVERIFIED,
    format_kwh,
    hardware,
    marked_score,
    marks,
    short_round,
    short_span,
)
from mlaudit._output.ids import id_from

from .selection import Comparable
from .standing import Place, Standing
from .trends import Point, Series


def overview_table(versions: Sequence[Comparable]) -> Table:
    rows = []
    for comparable in versions:
        best = ["", ""]
        if comparable.closed:
            row = fastest(comparable.closed).row
            best = [format_significant(row.score), ", ".join(filter(None, (hardware(row), marks(row))))]
        rows.append(
            [comparable.version.benchmark, short_span(comparable.rounds), str(len(comparable.rows)), *best]
        )
    headers = ["benchmark", "comparable rounds", "results", "best minutes", "on"]
    return table_of(headers, rows, right=["results", "best minutes"])


def results_table(rows: Sequence[Row]) -> Table:
    cells: list[list[str | Cell]] = [
        [
            short_round(row.round),
            hardware(row),
            number_cell(row.score),
            marks(row),
            number_cell(row.batch_size, str),
            Cell(format_significant(row.samples_per_s, 3), row.samples_per_s),
            _evaluation_share(row),
            number_cell(row.joules, format_kwh),
            _system(row),
        ]
        for row in rows
    ]
    figures = ["batch", "samples/s", "eval", "kWh"]
    headers = ["round", "hardware", "minutes", "status", *figures, "system"]
    return _of_results(
        table_of(headers, cells, right=["minutes", *figures], folded_under="The results"), rows
    )


@functools.cache  # a page asks several times for each of thousands
def id_of(row: Row) -> str:
    return id_from("r", list(map(str, (*row.identity, row.division, row.accelerator, row.accelerators))))


def _system(row: Row) -> Cell:
    return Cell(row.label or "not named", anchor=f"result/{id_of(row)}")


def _of_results(table: Table, rows: Sequence[Row]) -> Table:
    return replace(
        table, rows=[replace(line, result=id_of(row)) for line, row in zip(table.rows, rows, strict=True)]
    )


def _evaluation_share(row: Row) -> str:
    total = (row.train_s or 0) + (row.eval_s or 0) + (row.other_s or 0)
    return f"{row.eval_s / total:.0%}" if row.eval_s is not None and total else ""


def missing_table(rows: Sequence[Row]) -> Table:
    cells: list[list[str | Cell]] = [
        [row.round, row.benchmark, _system(row), row.marks if row.is_withheld else row.note] for row in rows
    ]
    headers = ["round", "benchmark", "system", "why"]
    return _of_results(table_of(headers, cells, folded_under="The results", sorted_as="missing"), rows)


def _ranked_table(series: Sequence[Series]) -> Table:
    cells = [
        [
            short_round(result.round),
            hardware(result.row),
            format_significant(result.minutes),
            marks(result.row),
            "" if ratio is None else format_factor(ratio),
            result.row.label,
        ]
        for points in series
        for result, ratio in points
    ]
    headers = ["round", "hardware", "minutes", "status", "speed-up", "system"]
    return table_of(headers, cells, right=["minutes", "speed-up"])


def _software_table(series: Sequence[Series]) -> Table:
    rounds = sorted({point.result.round for points in series for point in points}, key=round_order)
    cells = []
    for points in series:
        scores = {point.result.round: marked_score(point.result.row) for point in points}
        gain = max(point.ratio or 0 for point in points[1:])
        cells.append(
            [hardware(points[0].result.row), *(scores.get(name, "") for name in rounds), format_factor(gain)]
        )
    headers = ["hardware", *map(short_round, rounds), "gain"]
    return table_of(headers, cells, right=headers[1:])


def _scaling_table(series: Sequence[Series]) -> Table:
    cells = [
        [
            short_round(points[0].result.round),
            hardware(points[0].result.row),
            marked_score(points[0].result.row),
            ", ".join(map(_efficiency, points[1:])),
        ]
        for points in series
    ]
    return table_of(["round", "from", "minutes", "efficiency at each size"], cells, right=["minutes"])


def _efficiency(point: Point) -> str:
    status = marks(point.result.row)
    return f"{point.result.size}: {point.ratio:.0%}" + (f" ({status})" if status else "")


class TrendView(NamedTuple):
    title: str
    meaning: str
    table: Callable[[Sequence[Series]], Table]


TREND_VIEWS = {
    "best": TrendView(
        "Best time by round",
        "The fastest closed result, and its speed-up since the round before.",
        _ranked_table,
    ),
    "software": TrendView(
        "The same hardware across rounds",
        "Best closed minutes. The gain is from the first round to the best since: that of software, though "
        "hosts, networks and submitters may differ.",
        _software_table,
    ),
    "scaling": TrendView(
        "Scaling efficiency by model",
        "In each model's latest round with several sizes. At 100%, twice the size takes half the time.",
        _scaling_table,
    ),
    "generations": TrendView(
        "Generations at equal size",
        "Each model's best closed result, and its speed-up over the slowest model of that size.",
        _ranked_table,
    ),
}


def trend_table(name: str, series: Sequence[Series]) -> Table:
    title, meaning, table = TREND_VIEWS[name]
    return replace(table(series), title=title, note=meaning)


def standings_table(standings: Sequence[Standing]) -> Table:
    cells = [
        [
            standing.row.benchmark or "unknown",
            f"{format_significant(standing.row.score)} {UNVERIFIED}" if standing.row.score else "",
            *map(_rank, (standing.like, standing.same_size, standing.overall)),
        ]
        for standing in standings
    ]
    headers = ["benchmark", "minutes", "like systems", "same size", "all"]
    return table_of(headers, cells, right=headers[1:])


def _rank(place: Place | None) -> str:
    return f"{place.rank} of {place.of}" if place else ""


def standing_remark(standing: Standing) -> str:
    """How far it is from the fastest like system, or why it has no such rank."""
    row = standing.row
    start = row.benchmark or "a result"
    if row.score is None:
        return f"{start} is not ranked: {row.note or 'it has no score'}"
    remarks = [mark for mark in row.marks.split(", ") if mark not in row.note] + [row.note]
    if any(remarks):
        start += f" ({'; '.join(filter(None, remarks))})"
    if row.models:
        return f"{start} is not ranked: it is a throughput result"
    if standing.overall is None:
        rival = f"{row.division} result that may be compared with one of {row.round}"
        return f"{start}: the history has no {rival}"
    if row.accelerators is None or (row.accelerators and not row.accelerator):
        return f"{start}: for its like systems, give --accelerator and --accelerators"
    if standing.like is None:
        return f"{start}: no result is on {hardware(row)}"
    best = standing.like.fastest
    change = row.score / best.minutes - 1
    gap = f"takes {abs(change):.1%} {'more' if change >= 0 else 'less'} time than"
    return (
        f"{start} {gap} the fastest like system: {marked_score(best.row)} minutes, "
        f"{best.row.label} in {best.round}"
    )
