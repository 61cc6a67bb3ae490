"""When a run in progress is likely to meet its target. benchmarks/forecast.py measures how well."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import Literal, NamedTuple

import numpy as np
from msgspec import Struct

from mlaudit._base.numbers import safe_ratio
from mlaudit._model.report import Evaluation, Run
from mlaudit._rules.target import Threshold, metric_of

_LEVEL = 0.8  # of the range
_RECENT = 4  # intervals between evaluations, which give the pace
_USUAL_SPREAD = 0.1  # of the training that runs need. It stands in for the runs that are lacking to four
_FEWEST_FOR_OWN_SPREAD = 4
_SHRINKAGE = 3  # runs' worth of doubt that a lead in quality lasts
_SPREAD_OF_PACE = 0.05  # of the time to come
_OUTLASTED = 3  # spreads beyond the expected training
_LEAST_SPREAD = 1e-3


class Forecast(Struct, frozen=True, kw_only=True):
    """Each range should hold four runs in five."""

    source: Literal["runs", "reference"]
    amount: float
    amount_range: tuple[float, float]
    minutes: float | None = None
    minutes_range: tuple[float, float] | None = None


class Need(NamedTuple):
    """The training that a run will have needed in all. Its logarithm follows Student's distribution."""

    source: Literal["runs", "reference"]
    amount: float
    spread: float
    freedom: float


class Examples:
    """Finished runs like the watched one. Only the valid ones count."""

    def __init__(self, runs: Sequence[Run], goal: Threshold) -> None:
        self._goal = goal
        usable = [
            (run.amount, curve)
            for run in runs
            if run.valid and (run.amount or 0) > 0 and (curve := self._curve(run))
        ]
        self._needs = np.log([amount or 0 for amount, _ in usable])
        self._curves = [np.array(curve).T for _, curve in usable]

    def _curve(self, run: Run) -> list[tuple[float, float]]:
        merits = ((point.amount, self._merit(point)) for point in run.evaluations)
        return sorted((amount, merit) for amount, merit in merits if amount is not None and merit is not None)

    def _merit(self, point: Evaluation) -> float | None:
        value = metric_of(point.quality, self._goal.metric)
        return value if value is None or self._goal.better == "higher" else -value

    def need_after(self, point: Evaluation) -> Need | None:
        """Their mean, less what a lead over them at this point was worth among themselves."""
        count, merit = len(self._curves), self._merit(point)
        if not count or merit is None or point.amount is None:
            return None
        merits = np.array([np.interp(point.amount, *curve) for curve in self._curves])
        leads, extras = merits - merits.mean(), self._needs - self._needs.mean()
        slope = min(safe_ratio(float(leads @ extras), float(leads @ leads)) or 0, 0)
        slope *= (count - 1) / (count - 1 + _SHRINKAGE)
        # A line says nothing far beyond the runs that it was fitted to.
        lead = float(np.clip(merit - merits.mean(), 3 * leads.min(), 3 * leads.max()))
        lacking = max(_FEWEST_FOR_OWN_SPREAD - count, 0)
        freedom = count - 1 + lacking
        variance = (float(np.sum((extras - slope * leads) ** 2)) + lacking * _USUAL_SPREAD**2) / freedom
        spread = math.sqrt(variance * (1 + 1 / count))
        return Need("runs", math.exp(fmean(self._needs) + slope * lead), spread, freedom)


def pace_of(evaluations: Sequence[Evaluation]) -> float | None:
    """Training a second. The start of a run is slow, so it counts only until there is a second evaluation."""
    recent = evaluations[-_RECENT - 1 :]
    first = recent[0] if len(recent) > 1 else Evaluation(0, 0, recent[0].quality)
    last = recent[-1]
    if first.amount is None or first.minutes is None or last.amount is None or last.minutes is None:
        return None
    pace = safe_ratio(last.amount - first.amount, 60 * (last.minutes - first.minutes))
    return pace if pace and pace > 0 and last.minutes > first.minutes else None


def forecast_after(evaluations: Sequence[Evaluation], need: Need | None) -> Forecast | None:
    """None once the run has outlasted what its grounds allow for."""
    point, pace = evaluations[-1], pace_of(evaluations)
    if need is None or point.amount is None or point.amount < 0:
        return None
    # A run can end only at an evaluation, so a few runs may need the same training by chance.
    interval = point.amount - (evaluations[-2].amount or 0) if len(evaluations) > 1 else 0
    need = need._replace(
        spread=math.hypot(need.spread, interval / need.amount / math.sqrt(12), _LEAST_SPREAD)
    )
    if point.amount and math.log(point.amount / need.amount) > _OUTLASTED * need.spread:
        return None
    low, median, high = _quantiles_beyond(point.amount, need)
    amount = need.amount if need.amount > point.amount * (1 + _LEAST_SPREAD) else median
    low = min(low, amount)
    if pace is None or point.minutes is None:
        return Forecast(source=need.source, amount=amount, amount_range=(low, high))
    soonest, likely, latest = ((each - point.amount) / pace / 60 for each in (low, amount, high))
    return Forecast(
        source=need.source,
        amount=amount,
        amount_range=(low, high),
        minutes=point.minutes + likely,
        minutes_range=(
            point.minutes + soonest * (1 - _SPREAD_OF_PACE),
            point.minutes + latest * (1 + _SPREAD_OF_PACE),
        ),
    )


def _quantiles_beyond(amount: float, need: Need) -> list[float]:
    """The range's ends and the median, given that the run has not finished by that amount."""
    from scipy.special import stdtr, stdtrit  # it takes 0.2 s, and the first status need not wait for that

    spread = need.spread
    passed = float(stdtr(need.freedom, math.log(amount / need.amount) / spread)) if amount else 0
    shares = (passed + share * (1 - passed) for share in ((1 - _LEVEL) / 2, 0.5, (1 + _LEVEL) / 2))
    return [need.amount * math.exp(min(spread * float(stdtrit(need.freedom, share)), 50)) for share in shares]
