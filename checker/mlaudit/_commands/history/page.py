"""The page of the history: a card of plots and tables for each version of a benchmark."""

from collections.abc import Iterator, Mapping, Sequence

from mlaudit._base.groups import group_by
from mlaudit._history.row import Row, on_accelerators
from mlaudit._history.sources import Sources
from mlaudit._output.figures import format_factor
from mlaudit._output.page.charts import (
    MINUTES,
    SIZES,
    Axis,
    Chart,
    Mark,
    Trace,
    about,
    by_size,
    chart_data,
    looks_of,
)
from mlaudit._output.page.document import document

from . import tables, words
from .selection import Section, Selection
from .trends import Point, Series

_MOST_LINES = 8


def history_page(selection: Selection, sources: Sources | None, notice: str) -> str:
    own = group_by((standing.row for standing in selection.standings), lambda row: row.version)
    charts = [list(_charts(section, own.get(section.version, []))) for section in selection.sections]
    return document(
        "history.html",
        ["charts.js"],
        selection=selection,
        charts=charts,
        sources=sources,
        notice=notice,
        tables=tables,
        words=words,
        data=list(map(chart_data, charts)),
    )


def _charts(section: Section, own: Sequence[Row]) -> Iterator[Chart]:
    results = on_accelerators(section.closed)
    looks = looks_of(result.row.hardware for result in results)
    rounds = Axis("round", "names", [words.short_round(name) for name in section.rounds])
    if results:
        by_model = group_by(results, lambda result: result.row.hardware)
        traces = [Trace(name, "dots", by_size(by_model[name]), looks[name]) for name in sorted(by_model)]
        marks = [
            Mark(row.accelerators, row.score, about(row)) for row in own if row.score and row.accelerators
        ]
        if marks:
            traces.append(Trace("yours, unverified", "chosen", marks))
        yield Chart("Closed results", "", SIZES, MINUTES, traces, is_wide=True)
    for series in section.trends["best"]:
        if len(series) > 1:
            yield _best(series, section, rounds)
    if section.trends["software"]:
        yield _software(section.trends["software"], section, rounds)
    if section.trends["scaling"]:
        yield _scaling(section.trends["scaling"])
    if section.trends["generations"]:
        yield _generations(max(section.trends["generations"], key=len), looks)


def _best(series: Series, section: Section, rounds: Axis) -> Chart:
    marks = [
        Mark(
            section.rounds.index(result.round), result.minutes, about(result.row), _brief_hardware(result.row)
        )
        for result, _ in series
    ]
    caption = "The fastest closed result, of any size."
    return Chart(tables.TRENDS["best"].title, caption, rounds, MINUTES, [Trace("", "line", marks)])


def _brief_hardware(row: Row) -> str:
    """Without the maker's name."""
    return f"{row.accelerators} x {row.accelerator.split(' ', 1)[-1]}" if row.accelerators else ""


def _software(all_series: Sequence[Series], section: Section, rounds: Axis) -> Chart:
    longest = sorted(all_series, key=len, reverse=True)[:_MOST_LINES]
    traces = [
        Trace(
            words.hardware(series[0].result.row),
            "line",
            [_ratio_mark(section.rounds.index(point.result.round), point) for point in series],
            look,
        )
        for look, series in enumerate(longest)
    ]
    caption = "The gain from software, though hosts, networks and submitters may differ."
    if len(longest) < len(all_series):
        caption += f" These {len(longest)} of {len(all_series)} ran in the most rounds; the table has all."
    speed_up = Axis("speed-up since its first round", "linear")
    return Chart(tables.TRENDS["software"].title, caption, rounds, speed_up, traces)


def _scaling(all_series: Sequence[Series]) -> Chart:
    widest = sorted(all_series, key=len, reverse=True)[:_MOST_LINES]
    traces = []
    for look, series in enumerate(widest):
        first = series[0].result.row
        marks = [_ratio_mark(point.result.size, point) for point in series]
        traces.append(Trace(f"{first.hardware}, {words.short_round(first.round)}", "line", marks, look))
    trend = tables.TRENDS["scaling"]
    caption = trend.meaning
    if len(widest) < len(all_series):
        caption += f" These {len(widest)} of {len(all_series)} have the most sizes; the table has all."
    return Chart(trend.title, caption, SIZES, Axis("efficiency from its smallest size", "percent"), traces)


def _ratio_mark(x: float, point: Point) -> Mark:
    return Mark(x, point.ratio or 0, about(point.result.row))


def _generations(series: Series, looks: Mapping[str, int]) -> Chart:
    traces = [
        Trace(
            "",
            "bars",
            [Mark(ratio or 0, place, about(result.row), format_factor(ratio or 0))],
            looks[result.row.hardware],
        )
        for place, (result, ratio) in enumerate(series)
    ]
    names = [f"{point.result.row.hardware}, {words.short_round(point.result.round)}" for point in series]
    caption = (
        f"At {series[0].result.size} accelerators, which the most models ran at; the table has all sizes."
    )
    speed_up = Axis("speed-up over the slowest", "linear")
    return Chart(tables.TRENDS["generations"].title, caption, speed_up, Axis("", "names", names), traces)
