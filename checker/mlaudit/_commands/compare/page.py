"""The page that overlays the two sides of each comparison."""

from itertools import accumulate
from typing import Any

from mlaudit._base.numbers import safe_ratio
from mlaudit._model.report import Run
from mlaudit._output.page.curves import (
    goal_lines,
    goals_of,
    parts,
    points_for_each,
    qualities,
    short,
    thinned_evaluations,
)
from mlaudit._output.page.document import document
from mlaudit._output.terminal import escape_controls, plain_text
from mlaudit._rules.target import Threshold

from . import tables, words
from .model import Comparison, ComparisonReport, Side


def comparison_page(report: ComparisonReport) -> str:
    runs = sum(len(_drawn(side)) for each in report.comparisons for side in (each.old, each.new))
    points = points_for_each(runs)
    return document(
        "comparison.html",
        ["comparison.js"],
        report=report,
        gate=[plain_text(span) for span in words.gate(report)],
        tables=tables,
        words=words,
        data=[_plots(each, report, points) for each in report.comparisons],
    )


def _drawn(side: Side) -> list[Run]:
    return [*side.runs, *(each.run for each in side.left_out if each.reason == "failed")]


def _plots(comparison: Comparison, report: ComparisonReport, points: int) -> dict[str, Any]:
    new = comparison.new
    benchmark = report.new.rulesets[new.ruleset].find_benchmark(comparison.benchmark)
    goals = goals_of(benchmark, new.runs)
    sides = {"old": comparison.old, "new": new}
    scales = {name: safe_ratio(side.time.samples, side.amount) for name, side in sides.items()}
    in_samples = all(scales.values())
    return {
        "goals": goal_lines(benchmark, new.division, new.runs),
        "unit": "samples" if in_samples else benchmark.axis if benchmark else "training",
        "runs": [
            {"side": name, **_run(run, list(goals.values()), (in_samples and scales[name]) or 1, points)}
            for name, side in sides.items()
            for run in _drawn(side)
        ],
    }


def _run(run: Run, goals: list[Threshold], scale: float, most: int) -> dict[str, Any]:
    """`scale` turns its amounts of training into the plots' unit."""
    points = thinned_evaluations(run, most)
    ends = accumulate(scale * stretch.amount for stretch in run.stretches)
    paces = [safe_ratio(scale * stretch.amount, stretch.seconds) for stretch in run.stretches]
    step = len(paces) // most + 1
    return {
        "file": escape_controls(run.file),
        "failed": not run.converged,
        "parts": parts(run),
        "times": [short(point.minutes) for point in points],
        "qualities": qualities(points, goals),
        "amounts": [None if point.amount is None else short(scale * point.amount) for point in points],
        "paceEnds": [short(end) for end in ends][::step],
        "paces": [short(pace) for pace in paces[::step]],
    }
