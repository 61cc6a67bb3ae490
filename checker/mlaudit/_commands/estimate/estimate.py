"""An estimate for one system, with what it rests on."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from mlaudit._history.row import Timed, median_minutes

from .grounds import Grounds
from .next_round import after_change, change_in_a_round
from .process import MARGIN_OF_ONE_RESULT, QUANTILES_OF_A_RANGE, Prediction, Process, Range
from .side_figures import BatchSizes, Power, power_of

_MOST_SUPPORTS = 6
_LEAST_WEIGHT = 0.04
_POINTS_OF_A_CURVE = 30
_UNTUNED = 1.25  # times the top of the fit's range


class Support(NamedTuple):
    """The results of one benchmark, model, size and round."""

    results: list[Timed]
    weight: float  # the share of a change in their times that the estimate would follow


class Estimate(NamedTuple):
    benchmark: str
    accelerator: str
    size: int
    minutes: Range  # as measured, or else as fitted
    fitted: Range
    next_round: Range | None
    price: float | None  # in USD, of one accelerator for an hour
    metered: list[Timed]  # the results that its power is taken from
    watts: float | None  # of one accelerator
    batch_size: int | None
    measured: list[Timed]  # on this very model and size, in the latest round that has any
    rests_on: list[Support]
    cautions: list[str]

    @property
    def usd(self) -> Range | None:
        return None if self.price is None else self.minutes.times(self.size * self.price / 60)

    @property
    def joules(self) -> Range | None:
        return None if self.watts is None else self.minutes.times(self.size * self.watts * 60)


class Estimator:
    def __init__(self, grounds: Grounds, prices: Mapping[str, float]) -> None:
        self.grounds = grounds
        self.prices = prices  # by model
        self._process = Process(grounds.all_results, grounds.version, grounds.round)
        self._batch_sizes = BatchSizes(grounds)
        self._change = change_in_a_round(grounds)

    def estimate(self, model: str, size: int) -> Estimate:
        """Raises a MlauditError where there are no grounds."""
        return self.estimates(model, [size])[0]

    def curve(self, estimate: Estimate) -> list[Estimate]:
        """Its model's, at sizes that span its own and the benchmark's."""
        most = self.grounds.most_of(estimate.accelerator)
        sizes = [size for size in (estimate.size, *self.grounds.sizes) if size <= most]
        spread = np.geomspace(min(sizes), max(sizes), _POINTS_OF_A_CURVE).round().astype(int).tolist()
        return self.estimates(estimate.accelerator, sorted({estimate.size, *spread}))

    def estimates(self, model: str, sizes: Sequence[int]) -> list[Estimate]:
        self.grounds.require_model(model)
        for size in sizes:
            self.grounds.require_size(model, size)
        power = power_of(self.grounds, model)
        predictions = zip(sizes, self._process.predict(model, sizes), strict=True)
        return [self._estimate(model, size, prediction, power) for size, prediction in predictions]

    def _estimate(self, model: str, size: int, prediction: Prediction, power: Power) -> Estimate:
        measured = self.grounds.latest_results(model, size)
        minutes = self._as_measured(measured, prediction.minutes) if measured else prediction.minutes
        # The changes between rounds were themselves taken from measured medians, with all their noise.
        is_current = measured and measured[0].round == self.grounds.round
        known = Range(minutes.value, minutes.value, minutes.value) if is_current else minutes
        cautions = list(self.grounds.cautions(model, size))
        if minutes.value > _UNTUNED * prediction.minutes.high:
            cautions.append(
                f"{size} x {model} ran far slower than the other results suggest, and may be untuned"
            )
        return Estimate(
            benchmark=self.grounds.benchmark,
            accelerator=model,
            size=size,
            minutes=minutes,
            fitted=prediction.minutes,
            next_round=after_change(known, self._change) if self._change else None,
            price=self.prices.get(model),
            metered=power.metered,
            watts=power.watts,
            batch_size=self._batch_sizes.likely(model, size),
            measured=measured,
            rests_on=[Support(measured, 1.0)] if measured else self._supports(prediction),
            cautions=cautions,
        )

    def _as_measured(self, measured: Sequence[Timed], fitted: Range) -> Range:
        """Results of an earlier round are the answer too. The fit only says what may have changed since."""
        value = median_minutes(measured)
        ends = np.quantile([result.minutes for result in measured], QUANTILES_OF_A_RANGE).tolist()
        # A few results cannot show their own spread.
        doubt = math.exp(MARGIN_OF_ONE_RESULT / math.sqrt(len({result.minutes for result in measured})))
        ends += [value / doubt, value * doubt]
        if measured[0].round != self.grounds.round:
            ends.append(fitted.low)
        return Range(value, min(ends), max(ends))

    def _supports(self, prediction: Prediction) -> list[Support]:
        heaviest = (-prediction.weights).argsort(kind="stable")[:_MOST_SUPPORTS]
        first, *others = (Support(self._process.results[i], float(prediction.weights[i])) for i in heaviest)
        return [first, *(each for each in others if each.weight >= _LEAST_WEIGHT)]
