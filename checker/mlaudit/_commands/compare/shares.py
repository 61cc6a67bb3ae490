"""Splits the logarithm of each run's time, beside the mean run's, among the parts.

A run's time is amount x (training + evaluation, each for one unit) + other. The logarithmic mean Divisia
index gives each factor its share, and the shares add up exactly. So a part's effect is a difference of two
means over runs, just as the ratio of the times is, and the effects multiply to that ratio.
"""

import math
from collections.abc import Sequence
from statistics import fmean, median
from typing import NamedTuple

from mlaudit._check.result.time_split import split_alike
from mlaudit._model.report import Run

from .model import TimePart

_MOST_SKIPPED = 0.999  # of the shortest run, which has an evaluation too


class Shares(NamedTuple):
    of_runs: list[float]
    least_variance: float = 0


class _Costs(NamedTuple):
    amount: float
    train_s: float
    eval_s: float
    other_s: float

    @property
    def seconds(self) -> float:
        return self.train_s + self.eval_s + self.other_s


def shares_of_parts(runs: Sequence[Run]) -> dict[TimePart, Shares]:
    """For runs that converged. Without the parts that a log cannot tell; empty if one counts no training."""
    amounts = _amounts(runs)
    if amounts is None:
        return {}
    splits = split_alike(runs)
    costs = []
    for run, amount, split in zip(runs, amounts, splits, strict=True):
        eval_s, other_s = split.eval_s or 0, split.other_s or 0
        costs.append(_Costs(amount, max(60 * (run.minutes or 0) - eval_s - other_s, 0), eval_s, other_s))
    mean = _Costs(*(fmean(column) for column in zip(*costs, strict=True)))
    unevaluated = _amount_before_evaluations(runs, amounts)
    by_run = [_shares(each, mean, unevaluated) for each in costs]
    parts: list[TimePart] = ["throughput", "evaluation", "convergence", "other"]
    if splits[0].eval_s is None:
        parts.remove("evaluation")
    if splits[0].other_s is None:
        parts.remove("other")
    shares = {part: Shares([each[part] for each in by_run]) for part in parts}
    if len(set(amounts)) > 1:
        grain = _variance_of_grain(runs, weight=(mean.train_s + mean.eval_s) / mean.seconds)
        shares["convergence"] = shares["convergence"]._replace(least_variance=grain)
    return shares


def shares_of_steps(runs: Sequence[Run]) -> Shares:
    """For runs without a clock. If one met the target at step 0, each counts one more."""
    steps = [run.amount or 0 for run in runs]
    shift = 0 if min(steps) > 0 else 1
    grain = _variance_of_grain(runs, weight=1) if len(set(steps)) > 1 else 0
    return Shares([math.log(each + shift) for each in steps], grain)


def pace_so_far(run: Run) -> float | None:
    """The logarithm of the seconds for a unit of training, up to the last evaluation of any run."""
    seconds = sum(stretch.seconds for stretch in run.stretches)
    amount = sum(stretch.amount for stretch in run.stretches)
    return math.log(seconds) - math.log(amount) if seconds > 0 and amount > 0 else None


def _amounts(runs: Sequence[Run]) -> list[float] | None:
    """In samples if possible, since rounds and divisions may count in different units."""
    for amounts in ([run.time.samples or 0 for run in runs], list(map(amount_trained, runs))):
        if min(amounts) > 0:
            return amounts
    return None


def amount_trained(run: Run) -> float:
    """Keras records the end of its first epoch as epoch 0."""
    counts_from_zero = run.record is not None and [point.amount for point in run.evaluations[:2]] == [0, 1]
    return (run.amount or 0) + (1 if counts_from_zero else 0)


def _amount_before_evaluations(runs: Sequence[Run], amounts: Sequence[float]) -> float:
    """Schedules skip the first evaluations, so their number grows only with the training beyond this."""
    skipped = []
    for run, amount in zip(runs, amounts, strict=True):
        evaluated = _evaluated_amounts(run)
        if run.amount and len(evaluated) > 1:
            first, second = evaluated[:2]
            skipped.append((first - (second - first)) / run.amount * amount)
    least = min(skipped, default=0)
    return least if 0 < least < _MOST_SKIPPED * min(amounts) else 0


def _shares(run: _Costs, mean: _Costs, unevaluated: float) -> dict[TimePart, float]:
    scale = _logarithmic_mean(run.seconds, mean.seconds)
    growth = math.log(run.amount) - math.log(mean.amount)
    evaluated_growth = math.log(run.amount - unevaluated) - math.log(mean.amount - unevaluated)
    more_training = _logarithmic_mean(run.train_s, mean.train_s) * growth
    more_evaluation = _logarithmic_mean(run.eval_s, mean.eval_s) * evaluated_growth
    return {
        "throughput": (run.train_s - mean.train_s - more_training) / scale,
        "evaluation": (run.eval_s - mean.eval_s - more_evaluation) / scale,
        "convergence": (more_training + more_evaluation) / scale,
        "other": (run.other_s - mean.other_s) / scale,
    }


def _logarithmic_mean(one: float, other: float) -> float:
    if one <= 0 or other <= 0:
        return 0
    if math.isclose(one, other):
        return one
    return (one - other) / (math.log(one) - math.log(other))


def _variance_of_grain(runs: Sequence[Run], weight: float) -> float:
    """Amounts move by whole intervals between evaluations, so a few runs may agree by chance.

    Their spread is taken to be at least that of one run in all of them being an interval off.
    """
    intervals = [interval / run.amount for run in runs if run.amount and (interval := _last_interval(run))]
    if not intervals:
        return 0
    return (weight * min(median(intervals), 1)) ** 2 / len(runs)


def _last_interval(run: Run) -> float | None:
    amounts = _evaluated_amounts(run)
    if run.record is not None:  # it may go on, and be evaluated once more at its end
        amounts = [amount for amount in amounts if amount <= (run.amount or 0)]
    return amounts[-1] - amounts[-2] if len(amounts) > 1 else None


def _evaluated_amounts(run: Run) -> list[float]:
    return sorted({point.amount for point in run.evaluations if point.amount is not None})
