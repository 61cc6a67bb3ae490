"""The numbers behind the plots, which the page's scripts draw and filter."""

from typing import Any

from mlaudit._base.dates import MINUTE_MS, format_date
from mlaudit._base.groups import group_by
from mlaudit._base.numbers import safe_ratio
from mlaudit._check.result.convergence import training_amount
from mlaudit._commands.summary import Entry, Summary, figures_to_beat
from mlaudit._model.event import LOGGING_DELAY_MS
from mlaudit._model.report import Evaluation, Run
from mlaudit._output.figures import figure_in
from mlaudit._output.page.charts import looks_of
from mlaudit._output.page.curves import (
    goal_lines,
    goals_of,
    plotted,
    points_for_each,
    qualities,
    thinned_evaluations,
    time_parts,
)
from mlaudit._output.page.results import Listed, Results, page_results
from mlaudit._output.spans import escape_controls
from mlaudit._rules.target import Threshold

from .contests import contest_name
from .derivation import unscaled_score
from .details import run_state
from .filters import filter_values, searched_texts

_REFERENCE_STEPS = 60
_AMOUNT_ROUNDING = 1e-3


def results_of(summary: Summary) -> Results:
    points = points_for_each(sum(len(entry.result.runs) for entry in summary.entries))
    listed = {
        entry.id: Listed(
            label=entry.label,
            group=escape_controls(contest_name(entry)),
            accelerator=entry.accelerator,
            values=filter_values(entry),
            searched=searched_texts(entry),
            figures=_figures(entry, points),
        )
        for entry in summary.entries
    }
    by_benchmark = group_by(summary.entries, lambda entry: entry.benchmark_name)
    return page_results(
        listed,
        looks_of((None, entry.accelerator) for entry in summary.entries),
        references={name: _reference(entries) for name, entries in by_benchmark.items()},
    )


def _figures(entry: Entry, points: int) -> dict[str, Any]:
    result = entry.result
    convergence = None
    if result.convergence:
        convergence = {"batchSize": result.convergence.batch_size, "mean": plotted(result.convergence.mean)}
    first_start = min((run.start_ms for run in result.runs if run.start_ms is not None), default=0)
    curve_unit = _unit_of_training(entry)
    goals = list(goals_of(entry.benchmark, result.runs).values())
    return {
        "benchmark": escape_controls(entry.benchmark_name),
        "kind": result.kind,
        "toBeat": figures_to_beat(entry) if entry.is_scored else None,
        "accelerators": entry.accelerators,
        "unit": result.unit,
        "mean": plotted(unscaled_score(result)),
        "score": plotted(result.score),
        "date": format_date(result.date_ms, "%Y-%m-%d %H:%M") if entry.is_scored else None,
        "usd": plotted(result.usd),
        "kilojoules": plotted(safe_ratio(result.joules, 1000)),
        "estimated": result.joules_estimated,
        "goals": goal_lines(entry.benchmark, result.division, result.runs),
        "curveUnit": curve_unit,
        "convergence": convergence,
        "runs": [
            {
                "file": escape_controls(run.file),
                "state": run_state(run, entry),
                "start": plotted(((run.start_ms or first_start) - first_start) / MINUTE_MS),
                "figure": plotted(figure_in(result.unit, run)),
                "amount": plotted(training_amount(run, entry.benchmark)) if entry.benchmark else None,
                "parts": time_parts(run),
                **_curve(run, goals, points, by_training=curve_unit is not None),
            }
            for run in result.runs
        ],
    }


def _unit_of_training(entry: Entry) -> str | None:
    """For curves that cannot run along the clock: there is none, or checkpoints are evaluated later."""
    benchmark, result = entry.benchmark, entry.result
    if benchmark is None:
        return None
    if result.unit == "minutes" and not benchmark.target(result.division or "open").off_clock:
        return None
    is_placed = all(point.amount is not None for run in result.runs for point in run.evaluations)
    return benchmark.axis if is_placed else None


def _curve(run: Run, goals: list[Threshold], most: int, *, by_training: bool) -> dict[str, Any]:
    """`inRun` is the number of its points that come before the run's end."""

    def place(point: Evaluation) -> float:
        return (point.amount if by_training else point.minutes) or 0

    points = sorted(thinned_evaluations(run, most, by_training=by_training), key=place)
    end = run.amount if by_training else run.minutes
    leeway = _AMOUNT_ROUNDING if by_training else LOGGING_DELAY_MS / MINUTE_MS
    return {
        "places": [plotted(place(point)) for point in points],
        "qualities": qualities(points, goals),
        "inRun": sum(end is None or place(point) <= end + leeway for point in points),
    }


def _reference(entries: list[Entry]) -> dict[str, Any] | None:
    """Sampled, because a curve that is straight between its points is not so on a logarithmic axis."""
    benchmark = entries[0].benchmark
    reference = benchmark.reference_curve if benchmark else None
    if not benchmark or not reference:
        return None
    measured = [point.batch_size for point in reference.points]
    used = {entry.result.convergence.batch_size for entry in entries if entry.result.convergence}
    low = min([measured[0], *used])
    high = measured[-1]
    grid = (round(low * (high / low) ** (step / _REFERENCE_STEPS)) for step in range(_REFERENCE_STEPS))
    sampled = [
        (size, point) for size in sorted({*measured, *used, *grid}) if size and (point := reference.at(size))
    ]
    return {
        "axis": benchmark.axis,
        "measured": measured,
        "sizes": [size for size, _ in sampled],
        "means": [plotted(point.mean) for _, point in sampled],
        "limits": [plotted(point.lowest_mean) for _, point in sampled],
    }
