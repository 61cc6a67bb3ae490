"""Where the rules put a closed run's evaluations, at one batch size."""

import math

from msgspec import Struct

from mlaudit._base.numbers import as_finite
from mlaudit._rules.benchmark import BATCH_SIZE, Benchmark
from mlaudit._rules.formula import Settings
from mlaudit._rules.schedule import Schedule

_FEWEST_POINTS = 3
_MOST_POINTS = 10_000


class Training(Struct, frozen=True):
    """So much training. Samples and steps are None where the rules do not say how long an epoch is."""

    amount: float  #: in the benchmark's unit
    samples: int | None
    steps: int | None  #: of the optimiser


class EvaluationPlan(Struct, frozen=True):
    """When to evaluate."""

    first: Training
    every: Training
    points: tuple[Training, ...]  #: until the reference has converged
    at_multiples: bool  #: of `every`, so that the steps between two points may differ by one


class Scale:
    """Turns a benchmark's unit into samples and steps."""

    def __init__(self, benchmark: Benchmark, settings: Settings) -> None:
        self._batch_size: float = settings[BATCH_SIZE]
        self._samples_per_unit = benchmark.samples_per_unit(benchmark.axis, math.inf, settings)

    def training(self, amount: float) -> Training:
        if self._samples_per_unit is None:
            return Training(_tidy(amount), None, None)
        samples = amount * self._samples_per_unit
        return Training(_tidy(amount), round(samples), _ceiling(samples / self._batch_size))

    def in_whole_steps(self, amount: float) -> float:
        """A count of samples or tokens moves a batch at a time. Epochs stay as the rules give them."""
        if self._samples_per_unit is None or self._samples_per_unit > 1:
            return amount
        per_step = self._batch_size / self._samples_per_unit
        return max(_ceiling(amount / per_step), 1) * per_step


def plan_evaluations(
    schedule: Schedule, settings: Settings, scale: Scale, until: float
) -> EvaluationPlan | None:
    """None where the rules give no interval, or it depends on a value that is not known."""
    wanted = {aspect: as_finite(formula(settings)) for aspect, formula in schedule.formulas.items()}
    interval = wanted.get("every") or wanted.get("multiple_of")
    if interval is None or interval <= 0 or None in wanted.values():
        return None
    # Intervals are each rounded up to whole steps, which adds up. Multiples are rounded one by one.
    if "every" in wanted:
        interval = scale.in_whole_steps(interval)
    first = wanted.get("first") or interval * max(_ceiling(schedule.start / interval), 1)
    count = min(max(_ceiling((until - first) / interval) + 1, _FEWEST_POINTS), _MOST_POINTS)
    points = tuple(scale.training(scale.in_whole_steps(first + index * interval)) for index in range(count))
    return EvaluationPlan(points[0], scale.training(interval), points, at_multiples="every" not in wanted)


def _ceiling(number: float) -> int:
    return math.ceil(round(number, 9))


def _tidy(amount: float) -> float:
    """Without the noise of adding up floats, and whole where it can be."""
    amount = round(amount, 9)
    return round(amount) if amount == round(amount) else amount
