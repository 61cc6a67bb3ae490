"""The numbers behind the plots, which static/plots.js draws."""

from typing import Any

from .._model import Evaluation, Run
from .._output.terminal import printable
from .._result.convergence import amount_of
from .._rules.target import Threshold
from .._run.clock import MINUTE_MS
from .._summary.entry import Entry
from .._summary.ranking import metric_of
from .._summary.summary import Summary, grouped
from .._summary.tables import benchmark_name
from .._values import finite
from .details import run_state

# Curves are thinned so that a report of any size stays quick to open.
_POINTS_IN_ALL, _MOST_POINTS_A_RUN, _FEWEST_POINTS_A_RUN = 300_000, 400, 20
_REFERENCE_STEPS = 60


def plot_data(summary: Summary) -> dict[str, Any]:
    runs = sum(len(entry.result.runs) for entry in summary.entries)
    points = min(max(_POINTS_IN_ALL // max(runs, 1), _FEWEST_POINTS_A_RUN), _MOST_POINTS_A_RUN)
    return {
        "results": {entry.id: _result(entry, points) for entry in summary.entries},
        "references": {
            name: _reference(entries) for name, entries in grouped(summary.entries, benchmark_name).items()
        },
    }


def _short(number: object) -> float | None:
    value = finite(number)
    return None if value is None else float(f"{value:.7g}")


def _result(entry: Entry, points: int) -> dict[str, Any]:
    result, convergence = entry.result, entry.result.convergence
    target = entry.benchmark.target(result.division or "open") if entry.benchmark else None
    goals = target.thresholds(result.runs[0].settings if result.runs else {}) if target else ()
    first_start = min((run.start_ms for run in result.runs if run.start_ms is not None), default=0)
    searched = (entry.id, entry.label, entry.system_name, entry.availability, benchmark_name(entry))
    described = map(entry.described, ("accelerator_model_name", "framework", "model"))
    return {
        "label": printable(entry.label),
        "search": " ".join((*searched, *described)).lower(),
        "benchmark": printable(benchmark_name(entry)),
        "division": result.division or "",
        "availability": printable(entry.availability),
        "organisation": printable(entry.organisation),
        "accelerator": printable(entry.described("accelerator_model_name")),
        "validity": "valid" if result.valid else "invalid",
        "kind": result.kind,
        "ranked": entry.has_time_to_train,
        "unbeaten": entry.unbeaten,
        "accelerators": entry.accelerators,
        "minutes": _short(result.minutes),
        "score": _short(result.score),
        "usd": _short(result.usd),
        "kilojoules": _short(result.joules and result.joules / 1000),
        "goals": [{"name": goal.metric or target.key, "value": goal.value} for goal in goals]
        if target
        else [],
        "convergence": convergence
        and {"batchSize": convergence.batch_size, "mean": _short(convergence.mean)},
        "runs": [
            {
                "file": printable(run.file),
                "state": run_state(run, entry),
                "start": _short(((run.start_ms or first_start) - first_start) / MINUTE_MS),
                "minutes": _short(run.minutes),
                "amount": _short(amount_of(run, entry.benchmark)) if entry.benchmark else None,
                **_curve(run, goals, points),
            }
            for run in result.runs
        ],
    }


def _curve(run: Run, goals: tuple[Threshold, ...], most: int) -> dict[str, Any]:
    points = _thinned([point for point in run.evaluations if point.minutes is not None], run, most)
    return {
        "times": [_short(point.minutes) for point in points],
        "qualities": [[_short(metric_of(point.quality, goal.metric)) for point in points] for goal in goals],
    }


def _thinned(points: list[Evaluation], run: Run, most: int) -> list[Evaluation]:
    """Keeps the last point, and the one that gave the run its quality."""
    step = len(points) // most + 1
    deciding = next((point for point in points if point.quality == run.quality), None)
    return [
        point
        for index, point in enumerate(points)
        if not index % step or point is deciding or point is points[-1]
    ]


def _reference(entries: list[Entry]) -> dict[str, Any] | None:
    """Sampled, because a curve that is straight between its points is not so on a logarithmic axis."""
    benchmark = entries[0].benchmark
    curve = benchmark.reference_curve if benchmark else None
    if not benchmark or not curve:
        return None
    measured = [point.batch_size for point in curve.points]
    used = {entry.result.convergence.batch_size for entry in entries if entry.result.convergence}
    low, high = min([measured[0], *used]), measured[-1]
    grid = (round(low * (high / low) ** (step / _REFERENCE_STEPS)) for step in range(_REFERENCE_STEPS))
    sampled = [
        (size, point) for size in sorted({*measured, *used, *grid}) if size and (point := curve.at(size))
    ]
    return {
        "axis": benchmark.axis,
        "measured": measured,
        "sizes": [size for size, _ in sampled],
        "means": [_short(point.mean) for _, point in sampled],
        "limits": [_short(point.lowest_mean) for _, point in sampled],
    }
