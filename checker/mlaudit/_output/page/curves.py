"""A run's curves, as the pages' scripts take them."""

from collections.abc import Iterable, Sequence
from typing import Any

from mlaudit._base.numbers import as_finite, round_significant
from mlaudit._base.sampling import thinned
from mlaudit._model.report import Evaluation, Run
from mlaudit._output.spans import escape_controls
from mlaudit._rules.benchmark import Benchmark
from mlaudit._rules.target import Threshold, metric_of

# Curves are thinned so that a page of any size stays quick to open.
_POINTS_IN_ALL = 300_000
_MOST_POINTS_A_RUN = 400
_FEWEST_POINTS_A_RUN = 20


def points_for_each(runs: int) -> int:
    return min(max(_POINTS_IN_ALL // max(runs, 1), _FEWEST_POINTS_A_RUN), _MOST_POINTS_A_RUN)


def plotted(number: object) -> float | None:
    """With no more digits than a plot needs."""
    value = as_finite(number)
    return None if value is None else round_significant(value, 7)


def goals_of(benchmark: Benchmark | None, runs: Sequence[Run]) -> dict[str, Threshold]:
    """The closed division's, by the name of their metric. An open limit only keeps a value plausible."""
    if benchmark is None:
        return {}
    target = benchmark.target("closed")
    return {goal.metric or target.key: goal for goal in target.thresholds(runs[0].settings if runs else {})}


def goal_lines(
    benchmark: Benchmark | None, division: str | None, runs: Sequence[Run]
) -> list[dict[str, Any]]:
    if benchmark is None:
        return []
    own = benchmark.target(division or "open").thresholds(runs[0].settings if runs else {})
    return [
        {
            "name": escape_controls(name),
            "value": goal.value,
            "label": "target" if goal in own else "closed target",
        }
        for name, goal in goals_of(benchmark, runs).items()
    ]


def thinned_evaluations(run: Run, most: int, *, by_training: bool = False) -> list[Evaluation]:
    """Keeps the last point, and the one that gave the run its quality."""
    points = [point for point in run.evaluations if by_training or point.minutes is not None]
    deciding = next((point for point in points if point.quality == run.quality), None)
    return thinned(points, len(points) // most + 1, keeping=deciding)


def qualities(points: Sequence[Evaluation], goals: Iterable[Threshold]) -> list[list[float | None]]:
    return [[plotted(metric_of(point.quality, goal.metric)) for point in points] for goal in goals]


def time_parts(run: Run) -> list[float | None]:
    return [plotted(seconds) for seconds in (run.time.train_s, run.time.eval_s, run.time.other_s)]
