"""Means and speed-ups. Nothing here averages over the runs that happened to converge."""

import math
import statistics
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from mlaudit.toolkit import Ratio, mean_of_ratios

from .grid import Grid, Point
from .store import Trial, Trials


class Measure(NamedTuple):
    name: str
    unit: str
    needs_target: bool
    """If so, less is better, and a run that gave up shows only a lower bound."""

    def observed(self, trial: Trial) -> float:
        values = {THROUGHPUT: trial.samples / trial.seconds, SAMPLES: trial.samples, TIME: trial.seconds}
        return values[self]

    def known(self, trial: Trial) -> bool:
        return trial.converged or not self.needs_target

    def mean(self, trials: Sequence[Trial]) -> float | None:
        """Geometric, so that a ratio of two means is the mean of the ratios."""
        if not trials or not all(map(self.known, trials)):
            return None
        return statistics.geometric_mean(map(self.observed, trials))

    @property
    def heading(self) -> str:
        return f"{self.name} ({self.unit})" if self.unit else self.name


THROUGHPUT = Measure("throughput", "samples/s", needs_target=False)
SAMPLES = Measure("samples to converge", "", needs_target=True)
TIME = Measure("time to target", "s", needs_target=True)
MEASURES = (THROUGHPUT, SAMPLES, TIME)
SPEEDS = (THROUGHPUT, TIME)


class Combination(NamedTuple):
    """Several changes to the baseline at once."""

    point: Point
    separate: list[Ratio | None]
    product: Ratio | None
    measured: Ratio | None
    measured_over_product: Ratio | None


def speed_up(grid: Grid, trials: Trials, point: Point, measure: Measure) -> Ratio | None:
    """Over the baseline; above 1 is better."""
    return _ratio(trials, {point: 1, grid.baseline: -1}, measure, [point, grid.baseline])


def combinations(grid: Grid, trials: Trials, measure: Measure) -> Iterator[Combination]:
    base = grid.baseline
    for point in grid.jobs:
        singles = grid.single_changes(point)
        if len(singles) < 2:
            continue
        everyone = [base, point, *singles]
        product = {**dict.fromkeys(singles, 1), base: -len(singles)}
        quotient = {point: 1, **dict.fromkeys(singles, -1), base: len(singles) - 1}
        yield Combination(
            point,
            separate=[_ratio(trials, {single: 1, base: -1}, measure, everyone) for single in singles],
            product=_ratio(trials, product, measure, everyone),
            measured=_ratio(trials, {point: 1, base: -1}, measure, everyone),
            measured_over_product=_ratio(trials, quotient, measure, everyone),
        )


def _ratio(
    trials: Trials, powers: Mapping[Point, int], measure: Measure, compared: Sequence[Point]
) -> Ratio | None:
    """The product of the configurations' speeds, each to its power, over the seeds that all `compared` have.

    It is taken seed by seed, because the runs of one seed are neighbours in time.
    """
    seeds = sorted(set.intersection(*(set(trials.get(point, ())) for point in compared)))
    if not seeds or not all(measure.known(trial) for point in powers for trial in trials[point].values()):
        return None
    sign = -1 if measure.needs_target else 1
    return mean_of_ratios(
        math.prod(measure.observed(trials[point][seed]) ** (sign * power) for point, power in powers.items())
        for seed in seeds
    )
