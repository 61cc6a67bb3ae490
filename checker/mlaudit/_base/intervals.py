"""Ratios of repeated measurements, with their intervals. `compare`, `summary` and `sweep` all use these.

Times vary by a share of themselves, so everything is computed on logarithms, and means are geometric.
"""

import math
from collections.abc import Iterable, Sequence
from statistics import NormalDist, fmean
from typing import NamedTuple

from .stats import population_deviation

USUAL_LEVEL = 0.95
MOST_RUNS = 1000  # on each side, that are worth advising

_FEWEST_FOR_OWN_SPREAD = 3
_POWER = 0.8


class Ratio(NamedTuple):
    value: float
    interval: tuple[float, float] | None  #: there is none without two runs on one side

    @property
    def is_noise(self) -> bool:
        """Whether the runs cannot tell it from 1."""
        return self.interval is None or self.interval[0] <= 1 <= self.interval[1]


class Sample(NamedTuple):
    mean: float
    variance: float  # of one value
    size: int


class Difference(NamedTuple):
    """Between two means of logarithms."""

    mean: float
    variance: float  # of that mean
    freedom: float
    variance_of_one: float  # what it would be with one run on each side
    is_paired: bool = False

    def ratio(self, level: float = USUAL_LEVEL) -> Ratio:
        if not self.freedom:
            return Ratio(_exp(self.mean), None)
        margin = _t_quantile(level, self.freedom) * math.sqrt(self.variance)
        return Ratio(_exp(self.mean), (_exp(self.mean - margin), _exp(self.mean + margin)))

    def assuming(self, spread: float, old_runs: int, new_runs: int) -> "Difference":
        """Under three runs on a side, a usual `spread` of one run stands in for those that are lacking."""
        lacking = 2 * (_FEWEST_FOR_OWN_SPREAD - 1) - self.freedom
        if min(old_runs, new_runs) >= _FEWEST_FOR_OWN_SPREAD or lacking <= 0:
            return self
        freedom = self.freedom + lacking
        of_one = (self.variance_of_one * self.freedom + 2 * spread**2 * lacking) / freedom
        variance = of_one / 2 * (1 / old_runs + 1 / new_runs)
        return self._replace(variance=variance, freedom=freedom, variance_of_one=of_one)

    def runs_to_show(self, size: float, level: float) -> int | None:
        """How many on each side would tell a difference of that size from chance, four times in five."""
        normal = NormalDist()
        luck = normal.inv_cdf(_POWER)
        at_least = self.variance_of_one * ((normal.inv_cdf((1 + level) / 2) + luck) / size) ** 2
        for runs in range(max(math.ceil(at_least), 2), MOST_RUNS + 1):
            freedom = runs - 1 if self.is_paired else 2 * (runs - 1)
            if (_t_quantile(level, freedom) + luck) * math.sqrt(self.variance_of_one / runs) <= size:
                return runs
        return None


def sample_of(values: Sequence[float], least_variance: float = 0) -> Sample:
    size = len(values)
    variance = population_deviation(values) ** 2 * size / (size - 1) if size > 1 else 0
    return Sample(fmean(values), max(variance, least_variance), size)


def sample_of_logarithms(values: Iterable[float]) -> Sample:
    return sample_of([math.log(value) for value in values])


def difference(old: Sample, new: Sample) -> Difference:
    """Welch's. A side of one or two runs shows too little of its own spread, so both are then pooled."""
    freedom: float = old.size + new.size - 2
    if freedom and min(old.size, new.size) < _FEWEST_FOR_OWN_SPREAD:
        pooled = sum(side.variance * (side.size - 1) for side in (old, new)) / freedom
        return Difference(new.mean - old.mean, pooled / old.size + pooled / new.size, freedom, 2 * pooled)
    variance = old.variance / old.size + new.variance / new.size
    if variance and freedom:
        freedom = 1 / sum(
            (side.variance / side.size / variance) ** 2 / (side.size - 1) for side in (old, new)
        )
    return Difference(new.mean - old.mean, variance, freedom, old.variance + new.variance)


def paired_difference(differences: Sample) -> Difference:
    mean, variance, size = differences
    return Difference(mean, variance / size, size - 1, variance, is_paired=True)


def mean_of_ratios(ratios: Iterable[float]) -> Ratio:
    """The geometric mean of ratios that were each taken within one pair of runs, with its 95% interval."""
    return paired_difference(sample_of_logarithms(ratios)).ratio()


def _t_quantile(level: float, freedom: float) -> float:
    from scipy.special import stdtrit  # it takes 0.2 s, and many commands that get here need no interval

    return float(stdtrit(freedom, (1 + level) / 2))


def _exp(logarithm: float) -> float:
    """The interval of two wildly different runs would overflow."""
    return math.exp(min(max(logarithm, -700), 700))
