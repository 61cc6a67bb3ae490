"""The systems that meet a deadline or a budget, and that no other beats."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from .estimate import Estimate, Estimator
from .grounds import Grounds

_NEAREST = 3
_BEYOND_THE_LARGEST = 2  # times the largest system that was ever built of a model


class Limits(NamedTuple):
    deadline: float | None = None  # in minutes
    budget: float | None = None  # in USD

    def share_used(self, estimate: Estimate, *, at_worst: bool = False) -> float:
        """Of the tighter limit. `at_worst` is by the top of its range."""
        shares = [0.0]
        for limit, figure in ((self.deadline, estimate.minutes), (self.budget, estimate.usd)):
            if limit and figure:
                shares.append((figure.high if at_worst else figure.value) / limit)
        return max(shares)

    def are_met_by(self, estimate: Estimate, *, at_worst: bool = False) -> bool:
        return self.share_used(estimate, at_worst=at_worst) <= 1


class Choices(NamedTuple):
    limits: Limits
    considered: list[Estimate]
    unbeaten: list[Estimate]  # within the limits or not, the slowest first
    unpriced: list[str]  # the models that were left out for want of a price

    @property
    def within_limits(self) -> list[Estimate]:
        return [estimate for estimate in self.unbeaten if self.limits.are_met_by(estimate)]

    @property
    def nearest(self) -> list[Estimate]:
        """Where none is within the limits, those that miss them by the smallest factor."""
        if self.within_limits:
            return []
        return sorted(self.unbeaten, key=self.limits.share_used)[:_NEAREST]

    @property
    def is_priced(self) -> bool:
        return self.considered[0].price is not None


def choose(estimator: Estimator, limits: Limits, models: Sequence[str], size: int | None) -> Choices:
    """Without `models`, among those that have run the benchmark or have a price."""
    grounds, prices = estimator.grounds, estimator.prices
    is_named = bool(models)
    models = models or sorted({*grounds.by_model, *prices})
    unpriced = [model for model in models if prices and model not in prices]
    priced = [model for model in models if model not in unpriced]
    for model in priced:
        grounds.require_model(model)
    if size and not is_named:
        priced = [model for model in priced if size <= grounds.most_of(model)] or priced
    considered = []
    for model in priced:
        considered += estimator.estimates(model, [size] if size else _sizes_to_consider(grounds, model))
    return Choices(limits, considered, _unbeaten(considered), unpriced)


def _sizes_to_consider(grounds: Grounds, model: str) -> list[int]:
    """Its own, and the powers of two from its smallest to the largest that there are grounds to expect."""
    own = {result.size for result in grounds.by_model.get(model, [])}
    smallest = min(own or grounds.sizes)
    largest = min(grounds.sizes[-1], grounds.largest_built(model) * _BEYOND_THE_LARGEST)
    powers = (2**exponent for exponent in range(largest.bit_length()))
    return sorted({smallest, *own, *(power for power in powers if power >= smallest)})


def outlay(estimate: Estimate) -> float:
    """What is traded for time: money, or without a price, accelerators."""
    return estimate.usd.value if estimate.usd else estimate.size


def _unbeaten(estimates: Sequence[Estimate]) -> list[Estimate]:
    front = []
    fastest = math.inf
    for estimate in sorted(estimates, key=lambda each: (outlay(each), each.minutes.value)):
        if estimate.minutes.value < fastest:
            front.append(estimate)
            fastest = estimate.minutes.value
    return front
