"""An estimate for one system, with what it rests on."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from mlaudit._history.row import Timed

from .grounds import Grounds
from .process import Prediction, Process, Range
from .side_figures import BatchSizes, Power, power_of

_MOST_SUPPORTS = 6
_LEAST_WEIGHT = 0.04
_POINTS_OF_A_CURVE = 30


class Support(NamedTuple):
    """The results of one benchmark, model, size and round."""

    results: list[Timed]
    weight: float  # the share of a change in their times that the estimate would follow


class Estimate(NamedTuple):
    accelerator: str
    size: int
    minutes: Range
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
        heaviest = (-prediction.weights).argsort(kind="stable")[:_MOST_SUPPORTS]
        supports = [Support(self._process.results[i], float(prediction.weights[i])) for i in heaviest]
        return Estimate(
            accelerator=model,
            size=size,
            minutes=prediction.minutes,
            price=self.prices.get(model),
            metered=power.metered,
            watts=power.watts,
            batch_size=self._batch_sizes.likely(model, size),
            measured=self.grounds.latest_results(model, size),
            rests_on=[supports[0], *(each for each in supports[1:] if each.weight >= _LEAST_WEIGHT)],
            cautions=list(self.grounds.cautions(model, size)),
        )
