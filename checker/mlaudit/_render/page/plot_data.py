"""The numbers behind the plots, which static/plots.js draws."""

from typing import Any

from mlaudit._analysis.summary.entry import Entry
from mlaudit._analysis.summary.summary import Summary
from mlaudit._base.dates import MINUTE_MS
from mlaudit._base.groups import group_by
from mlaudit._base.numbers import safe_ratio
from mlaudit._check.result.convergence import training_amount
from mlaudit._render.summary.tables import benchmark_name
from mlaudit._render.terminal import escape_controls

from .curves import curve, goals_of, parts, points_for_each, short, thinned_evaluations
from .details import run_state

_REFERENCE_STEPS = 60


def plot_data(summary: Summary) -> dict[str, Any]:
    points = points_for_each(sum(len(entry.result.runs) for entry in summary.entries))
    return {
        "results": {entry.id: _result(entry, points) for entry in summary.entries},
        "references": {
            name: _reference(entries) for name, entries in group_by(summary.entries, benchmark_name).items()
        },
    }


def _result(entry: Entry, points: int) -> dict[str, Any]:
    result = entry.result
    goals = goals_of(entry.benchmark, result.division, result.runs)
    convergence = None
    if result.convergence:
        convergence = {"batchSize": result.convergence.batch_size, "mean": short(result.convergence.mean)}
    first_start = min((run.start_ms for run in result.runs if run.start_ms is not None), default=0)
    searched = (entry.id, entry.label, entry.system_name, entry.availability, benchmark_name(entry))
    described = map(entry.described, ("accelerator_model_name", "framework", "model"))
    return {
        "label": escape_controls(entry.label),
        "search": " ".join((*searched, *described)).lower(),
        "benchmark": escape_controls(benchmark_name(entry)),
        "division": result.division or "",
        "availability": escape_controls(entry.availability),
        "organisation": escape_controls(entry.organisation),
        "accelerator": escape_controls(entry.described("accelerator_model_name")),
        "validity": "valid" if result.valid else "invalid",
        "kind": result.kind,
        "ranked": entry.has_time_to_train,
        "unbeaten": entry.unbeaten,
        "accelerators": entry.accelerators,
        "minutes": short(result.minutes),
        "score": short(result.score),
        "usd": short(result.usd),
        "kilojoules": short(safe_ratio(result.joules, 1000)),
        "estimated": result.joules_estimated,
        "goals": [{"name": name, "value": goal.value} for name, goal in goals.items()],
        "convergence": convergence,
        "runs": [
            {
                "file": escape_controls(run.file),
                "state": run_state(run, entry),
                "start": short(((run.start_ms or first_start) - first_start) / MINUTE_MS),
                "minutes": short(run.minutes),
                "amount": short(training_amount(run, entry.benchmark)) if entry.benchmark else None,
                "parts": parts(run),
                **curve(thinned_evaluations(run, points), goals.values()),
            }
            for run in result.runs
        ],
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
        "means": [short(point.mean) for _, point in sampled],
        "limits": [short(point.lowest_mean) for _, point in sampled],
    }
