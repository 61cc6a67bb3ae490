"""The charts of one version of a benchmark."""

from collections.abc import Iterator, Mapping, Sequence

from mlaudit._base.groups import group_by
from mlaudit._history.row import Row, on_accelerators
from mlaudit._output.document import Plots
from mlaudit._output.figures import format_factor
from mlaudit._output.history_words import hardware, short_round, tooltip
from mlaudit._output.page.charts import MINUTES, SIZES, Axis, Chart, Mark, Trace, as_plots, by_size, looks_of

from .selection import Comparable
from .tables import TREND_VIEWS
from .trends import Point, Series

_MOST_LINES = 8


def plots_of(comparable: Comparable, own: Sequence[Row]) -> Plots:
    """`own` are the user's results, to mark among the others."""
    return as_plots(list(_charts(comparable, own)))


def _charts(comparable: Comparable, own: Sequence[Row]) -> Iterator[Chart]:
    results = on_accelerators(comparable.closed)
    looks = looks_of(result.row.hardware for result in results)
    rounds = Axis("round", "names", [short_round(name) for name in comparable.rounds])
    if results:
        by_model = group_by(results, lambda result: result.row.hardware)
        traces = [Trace(name, "dots", by_size(by_model[name]), looks[name]) for name in sorted(by_model)]
        marks = [
            Mark(row.accelerators, row.score, tooltip(row)) for row in own if row.score and row.accelerators
        ]
        if marks:
            traces.append(Trace("yours, unverified", "chosen", marks))
        yield Chart("Closed results", "", SIZES, MINUTES, traces, is_wide=True)
    trends = comparable.trends
    for series in trends["best"]:
        if len(series) > 1:
            yield _best(series, comparable, rounds)
    if trends["software"]:
        yield _software(trends["software"], comparable, rounds)
    if trends["scaling"]:
        yield _scaling(trends["scaling"])
    if trends["generations"]:
        yield _generations(max(trends["generations"], key=len), looks)


def _best(series: Series, comparable: Comparable, rounds: Axis) -> Chart:
    marks = [
        Mark(comparable.rounds.index(best.round), best.minutes, tooltip(best.row), _brief_hardware(best.row))
        for best, _ in series
    ]
    caption = "The fastest closed result, of any size."
    return Chart(TREND_VIEWS["best"].title, caption, rounds, MINUTES, [Trace("", "line", marks)])


def _brief_hardware(row: Row) -> str:
    """Without the maker's name."""
    return f"{row.accelerators} x {row.accelerator.split(' ', 1)[-1]}" if row.accelerators else ""


def _software(all_series: Sequence[Series], comparable: Comparable, rounds: Axis) -> Chart:
    longest = sorted(all_series, key=len, reverse=True)[:_MOST_LINES]
    traces = []
    for look, series in enumerate(longest):
        marks = [_ratio_mark(comparable.rounds.index(point.result.round), point) for point in series]
        traces.append(Trace(hardware(series[0].result.row), "line", marks, look))
    caption = "The gain from software, though hosts, networks and submitters may differ."
    if len(longest) < len(all_series):
        caption += f" These {len(longest)} of {len(all_series)} ran in the most rounds; the table has all."
    speed_up = Axis("speed-up since its first round", "linear")
    return Chart(TREND_VIEWS["software"].title, caption, rounds, speed_up, traces)


def _scaling(all_series: Sequence[Series]) -> Chart:
    widest = sorted(all_series, key=len, reverse=True)[:_MOST_LINES]
    traces = []
    for look, series in enumerate(widest):
        first = series[0].result.row
        marks = [_ratio_mark(point.result.size, point) for point in series]
        traces.append(Trace(f"{first.hardware}, {short_round(first.round)}", "line", marks, look))
    trend = TREND_VIEWS["scaling"]
    caption = trend.meaning
    if len(widest) < len(all_series):
        caption += f" These {len(widest)} of {len(all_series)} have the most sizes; the table has all."
    return Chart(trend.title, caption, SIZES, Axis("efficiency from its smallest size", "percent"), traces)


def _ratio_mark(x: float, point: Point) -> Mark:
    return Mark(x, point.ratio or 0, tooltip(point.result.row))


def _generations(series: Series, looks: Mapping[str, int]) -> Chart:
    traces = []
    for place, (result, ratio) in enumerate(series):
        bar = Mark(ratio or 0, place, tooltip(result.row), format_factor(ratio or 0))
        traces.append(Trace("", "bars", [bar], looks[result.row.hardware]))
    names = [f"{point.result.row.hardware}, {short_round(point.result.round)}" for point in series]
    size = series[0].result.size
    caption = f"At {size} accelerators, which the most models ran at; the table has all sizes."
    speed_up = Axis("speed-up over the slowest", "linear")
    return Chart(TREND_VIEWS["generations"].title, caption, speed_up, Axis("", "names", names), traces)
