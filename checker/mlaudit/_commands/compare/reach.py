"""What each quality costs on each side, so that no single target decides which looks better."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any, NamedTuple

from mlaudit._model.report import Run
from mlaudit._output.page.curves import plotted
from mlaudit._rules.target import Threshold, metric_of

_LEVELS = 80
_SHARE_LEFT_OUT = 0.05  # of the worst values: a first loss would stretch the axis


class _Bests(NamedTuple):
    """The evaluations of a run that beat all before them. Their merits rise, whichever way is better."""

    merits: list[float]
    costs: list[float]

    def cost_of(self, merit: float) -> float | None:
        index = bisect_left(self.merits, merit)
        return self.costs[index] if index < len(self.costs) else None


def reach_data(sides: Mapping[str, Sequence[Run]], goal: Threshold, *, in_minutes: bool) -> dict[str, Any]:
    """For each quality, each side's runs that reach it, with their mean and their extremes."""
    sign = 1 if goal.better == "higher" else -1
    bests = {name: [_bests(run, goal, sign, in_minutes) for run in runs] for name, runs in sides.items()}
    levels = _levels(sorted({merit for own in bests.values() for run in own for merit in run.merits}))
    if goal.value is not None:
        levels = sorted({*levels, sign * goal.value})
    return {
        "qualities": [plotted(sign * level) for level in levels],
        "isReversed": sign < 0,
        "sides": [
            {"side": name, "runs": len(own), "levels": [_at(level, own) for level in levels]}
            for name, own in bests.items()
        ],
    }


def _bests(run: Run, goal: Threshold, sign: int, in_minutes: bool) -> _Bests:
    measured = [
        (cost, sign * value)
        for point in run.evaluations
        if (cost := point.minutes if in_minutes else point.amount) is not None
        and (value := metric_of(point.quality, goal.metric)) is not None
    ]
    bests = _Bests([], [])
    for cost, merit in sorted(measured):
        if not bests.merits or merit > bests.merits[-1]:
            bests.merits.append(merit)
            bests.costs.append(max(cost, 0))
    return bests


def _levels(merits: list[float]) -> list[float]:
    merits = merits[int(_SHARE_LEFT_OUT * len(merits)) :]
    return merits[:: len(merits) // _LEVELS + 1] + merits[-1:]


def _at(level: float, runs: Sequence[_Bests]) -> dict[str, Any]:
    costs = [cost for run in runs if (cost := run.cost_of(level)) is not None]
    if not costs:
        return {"reached": 0}
    figures = {"mean": fmean(costs), "low": min(costs), "high": max(costs)}
    return {"reached": len(costs)} | {name: plotted(figure) for name, figure in figures.items()}
