"""The plots that overlay the two sides of a comparison, as the data that plots.js draws."""

from functools import partial
from itertools import accumulate
from typing import Any

from mlaudit._base.numbers import safe_ratio
from mlaudit._base.words import format_count
from mlaudit._model.report import Run
from mlaudit._output.document import Figure, Plots
from mlaudit._output.page.curves import (
    goal_lines,
    goals_of,
    plotted,
    points_for_each,
    qualities,
    thinned_evaluations,
    time_parts,
)
from mlaudit._output.spans import escape_controls
from mlaudit._rules.target import Threshold

from .model import Comparison, ComparisonReport, Side
from .reach import reach_data

_SPREAD = "A side's mean, in a band from its fastest run to its slowest. Only some runs reach the rings."
_FIGURES = (
    Figure("Quality against time", kind="time"),
    Figure("Quality against training", "Curves that lie together here converge alike.", "training"),
    Figure("Pace between evaluations", "Without the time of the evaluations that the logs mark.", "pace"),
    Figure("Parts of each run's time", kind="split"),
)


def plots_of(report: ComparisonReport) -> list[Plots]:
    """For each comparison."""
    runs = sum(len(_drawn(side)) for each in report.comparisons for side in (each.old, each.new))
    points = points_for_each(runs)
    return [Plots(_figures(each), partial(_plot_data, each, report, points)) for each in report.comparisons]


def _figures(comparison: Comparison) -> list[Figure]:
    if comparison.unit == "minutes":
        return [Figure("Time to each quality", _SPREAD, "reach", is_wide=True), *_FIGURES]
    return [
        Figure("Steps to each quality", _SPREAD, "reach"),
        *(each for each in _FIGURES if each.kind == "training"),
    ]


def _drawn(side: Side) -> list[Run]:
    return [*side.runs, *(each.run for each in side.left_out if each.reason == "failed")]


def _left_out(name: str, side: Side) -> str:
    count = sum(each.reason != "failed" for each in side.left_out)
    return f"Like the comparison, this leaves out {format_count(count, f'{name} run')}." if count else ""


def _plot_data(comparison: Comparison, report: ComparisonReport, points: int) -> dict[str, Any]:
    new = comparison.new
    benchmark = report.new.rulesets[new.ruleset].find_benchmark(comparison.benchmark)
    goals = list(goals_of(benchmark, new.runs).values())
    old_scale, new_scale = (safe_ratio(side.time.samples, side.amount) for side in (comparison.old, new))
    unit = "samples"
    if not old_scale or not new_scale:
        unit = benchmark.axis if benchmark else "training"
        old_scale = new_scale = 1
    runs = [{"side": "old", **_run(run, goals, old_scale, points)} for run in _drawn(comparison.old)]
    runs += [{"side": "new", **_run(run, goals, new_scale, points)} for run in _drawn(new)]
    # An evaluation off the clock does not say when the training had come so far.
    in_minutes = comparison.unit == "minutes" and not (benchmark and benchmark.target().off_clock)
    sides = {"old": _drawn(comparison.old), "new": _drawn(new)}
    return {
        "goals": goal_lines(benchmark, new.division, new.runs),
        "unit": unit,
        "leftOut": " ".join(_left_out(name, side) for name, side in (("old", comparison.old), ("new", new))),
        "runs": runs,
        "reach": [reach_data(sides, goal, in_minutes=in_minutes) for goal in goals],
        "reachUnit": "minutes" if in_minutes or benchmark is None else benchmark.axis,
    }


def _run(run: Run, goals: list[Threshold], scale: float, most: int) -> dict[str, Any]:
    """`scale` turns its amounts of training into the plots' unit."""
    points = thinned_evaluations(run, most, by_training=True)
    start = (run.evaluations[0].amount or 0) if run.record is not None and run.evaluations else 0
    ends = [start + end for end in accumulate(scale * stretch.amount for stretch in run.stretches)]
    paces = [safe_ratio(scale * stretch.amount, stretch.seconds) for stretch in run.stretches]
    step = len(paces) // most + 1
    return {
        "file": escape_controls(run.file),
        "failed": not run.converged and not run.kept,
        "parts": time_parts(run),
        "times": [plotted(point.minutes) for point in points],
        "qualities": qualities(points, goals),
        "amounts": [None if point.amount is None else plotted(scale * point.amount) for point in points],
        "paceEnds": [plotted(end) for end in ends][::step],
        "paces": [plotted(pace) for pace in paces[::step]],
    }
