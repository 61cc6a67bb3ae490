"""How much a result's runs differ, and whether two scores differ by more than that."""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

from mlaudit._base.stats import TWO_SIDED_5_PERCENT, population_deviation, t_critical
from mlaudit._model.report import Result

from .entry import Entry


class _Estimate(NamedTuple):
    score: float
    variance: float  # of the score
    freedom: int


def valid_times(result: Result) -> list[float]:
    """Minutes, times the scaling factor like the score."""
    return [run.minutes * result.scaling_factor for run in result.runs if run.valid and run.minutes]


def spread(result: Result) -> float | None:
    """The sample standard deviation of the valid runs' times."""
    times = valid_times(result)
    if len(times) < 2:
        return None
    return population_deviation(times) * math.sqrt(len(times) / (len(times) - 1))


def mark_too_close(rivals: Sequence[Entry]) -> None:
    estimates = [(entry, estimate) for entry in rivals if (estimate := _estimate(entry))]
    for (first, one), (second, other) in itertools.combinations(estimates, 2):
        if not _differ(one, other):
            first.too_close_to.append(second)
            second.too_close_to.append(first)


def _estimate(entry: Entry) -> _Estimate | None:
    """Yuen's variance of a trimmed mean. With one run kept there is none, so the plain mean's stands in."""
    result = entry.result
    kept = [(run.minutes or 0) * result.scaling_factor for run in result.runs if run.kept]
    count = len(kept)
    if count > 1:
        # Winsorised: each dropped run counts as the nearest one that is kept.
        dropped_at_each_end = entry.benchmark.drop if entry.benchmark else 0
        values = kept + [min(kept), max(kept)] * dropped_at_each_end
    else:
        values = valid_times(result)
        count = len(values)
    if count < 2 or result.score is None:
        return None
    squares = population_deviation(values) ** 2 * len(values)
    return _Estimate(result.score, squares / (count * (count - 1)), count - 1)


def _differ(one: _Estimate, other: _Estimate) -> bool:
    variance = one.variance + other.variance
    gap = abs(one.score - other.score)
    if not variance:
        return gap > 0
    freedom = 1 / sum((each.variance / variance) ** 2 / each.freedom for each in (one, other))  # Welch's
    return gap > t_critical(TWO_SIDED_5_PERCENT, int(freedom + 1e-9)) * math.sqrt(variance)
