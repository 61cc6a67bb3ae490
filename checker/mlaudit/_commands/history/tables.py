"""The history's tables, for the terminal and the page."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from mlaudit._base.groups import group_by
from mlaudit._history.row import Row, fastest
from mlaudit._history.versions import round_order
from mlaudit._output.figures import format_factor
from mlaudit._output.text_table import TextTable

from .selection import Section
from .standing import Place, Standing
from .trends import Point, Series
from .words import (
    UNVERIFIED,
    format_figure,
    format_kwh,
    hardware,
    marked_score,
    marks,
    short_round,
    short_span,
)

DERIVED = "Speed-ups, efficiencies, paces and ranks"
STANDING_MEANING = (
    "Each rank is among the results of its division, in the rounds that may be compared with its own. "
    "Like systems have as many accelerators of the same model."
)


def overview_table(sections: Sequence[Section]) -> TextTable:
    rows = []
    for section in sections:
        best = ["", ""]
        if section.closed:
            row = fastest(section.closed).row
            best = [format_figure(row.score), ", ".join(filter(None, (hardware(row), marks(row))))]
        rows.append([section.version.benchmark, short_span(section.rounds), str(len(section.rows)), *best])
    headers = ["benchmark", "comparable rounds", "results", "best minutes", "on"]
    return TextTable(headers, rows, right=headers[2:4])


def results_table(rows: Sequence[Row]) -> TextTable:
    cells = [
        [
            short_round(row.round),
            hardware(row),
            format_figure(row.score),
            marks(row),
            str(row.batch_size or ""),
            format_figure(row.samples_per_s, 3),
            _evaluation_share(row),
            format_kwh(row.joules),
            row.label,
        ]
        for row in rows
    ]
    headers = ["round", "hardware", "minutes", "status", "batch", "samples/s", "eval", "kWh", "system"]
    return TextTable(headers, cells, right=["minutes", *headers[4:8]]).without_empty_columns()


def _evaluation_share(row: Row) -> str:
    total = (row.train_s or 0) + (row.eval_s or 0) + (row.other_s or 0)
    return f"{row.eval_s / total:.0%}" if row.eval_s is not None and total else ""


def missing_table(rows: Sequence[Row]) -> TextTable:
    cells = [[row.round, row.benchmark, row.label, row.note] for row in rows]
    return TextTable(["round", "benchmark", "system", "why"], cells)


def _ranked_table(series: Sequence[Series]) -> TextTable:
    cells = [
        [
            short_round(result.round),
            hardware(result.row),
            format_figure(result.minutes),
            marks(result.row),
            "" if ratio is None else format_factor(ratio),
            result.row.label,
        ]
        for points in series
        for result, ratio in points
    ]
    headers = ["round", "hardware", "minutes", "status", "speed-up", "system"]
    return TextTable(headers, cells, right=["minutes", "speed-up"]).without_empty_columns()


def _software_table(series: Sequence[Series]) -> TextTable:
    rounds = sorted({point.result.round for points in series for point in points}, key=round_order)
    cells = []
    for points in series:
        scores = {point.result.round: marked_score(point.result.row) for point in points}
        gain = max(point.ratio or 0 for point in points[1:])
        cells.append(
            [hardware(points[0].result.row), *(scores.get(name, "") for name in rounds), format_factor(gain)]
        )
    headers = ["hardware", *map(short_round, rounds), "gain"]
    return TextTable(headers, cells, right=headers[1:])


def _scaling_table(series: Sequence[Series]) -> TextTable:
    cells = [
        [
            short_round(points[0].result.round),
            hardware(points[0].result.row),
            marked_score(points[0].result.row),
            ", ".join(map(_efficiency, points[1:])),
        ]
        for points in series
    ]
    return TextTable(["round", "from", "minutes", "efficiency at each size"], cells, right=["minutes"])


def _efficiency(point: Point) -> str:
    status = marks(point.result.row)
    return f"{point.result.size}: {point.ratio:.0%}" + (f" ({status})" if status else "")


class Trend(NamedTuple):
    title: str
    meaning: str
    table: Callable[[Sequence[Series]], TextTable]


TRENDS = {
    "best": Trend(
        "Best time by round",
        "The fastest closed result, and its speed-up since the round before.",
        _ranked_table,
    ),
    "software": Trend(
        "The same hardware across rounds",
        "Best closed minutes. The gain is from the first round to the best since: that of software, though "
        "hosts, networks and submitters may differ.",
        _software_table,
    ),
    "scaling": Trend(
        "Scaling efficiency by model",
        "In each model's latest round with several sizes. At 100%, twice the size takes half the time.",
        _scaling_table,
    ),
    "generations": Trend(
        "Generations at equal size",
        "Each model's best closed result, and its speed-up over the slowest model of that size.",
        _ranked_table,
    ),
}


def by_system(standings: Sequence[Standing]) -> dict[str, list[Standing]]:
    """By a heading that names the system and its rules."""

    def heading(standing: Standing) -> str:
        row = standing.row
        return ", ".join(filter(None, (row.label, hardware(row), row.round)))

    return group_by(standings, heading)


def standings_table(standings: Sequence[Standing]) -> TextTable:
    cells = [
        [
            standing.row.benchmark or "unknown",
            f"{format_figure(standing.row.score)} {UNVERIFIED}" if standing.row.score else "",
            *map(_rank, (standing.like, standing.same_size, standing.overall)),
        ]
        for standing in standings
    ]
    headers = ["benchmark", "minutes", "like systems", "same size", "all"]
    return TextTable(headers, cells, right=headers[1:]).without_empty_columns()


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
        return (
            f"{start}: the history has no {row.division} result that may be compared with one of {row.round}"
        )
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
