"""The batch size and the power to expect of a system."""

import math
from collections.abc import Sequence
from statistics import median, mode
from typing import NamedTuple

import numpy as np

from mlaudit._base.groups import group_by
from mlaudit._history.row import Timed, of_latest_round

from .grounds import Grounds


class BatchSizes:
    """Those that the benchmark's results have converged with."""

    def __init__(self, grounds: Grounds) -> None:
        known = [result for result in grounds.results if result.row.batch_size]
        by_model = group_by(known, lambda result: result.accelerator)
        self._of_model = {model: _Usual(own) for model, own in by_model.items()}
        self._of_all = _Usual(known)
        self._converged = np.unique([float(result.row.batch_size or 1) for result in known])

    def likely(self, model: str, size: int) -> int | None:
        own = self._of_model.get(model)
        usual = own if own and own.spans(size) else self._of_all
        if size in usual.by_size or not usual.by_size:
            return usual.by_size.get(size)
        # In doublings. One that the accelerators cannot share evenly is one further.
        is_uneven = (self._converged % size != 0) & (size % self._converged != 0)
        distances = np.abs(np.log2(self._converged) - usual.doublings_at(size)) + is_uneven
        return int(self._converged[distances.argmin()])


class _Usual:
    """The usual batch size at each size of system."""

    def __init__(self, results: Sequence[Timed]) -> None:
        self.by_size = {
            size: mode(result.row.batch_size or 1 for result in of_latest_round(own))
            for size, own in sorted(group_by(results, lambda result: result.size).items())
        }
        self._sizes = list(self.by_size)
        self._size_doublings = np.log2(np.array(self._sizes, float))
        self._batch_doublings = np.log2(np.array(list(self.by_size.values()), float))

    def spans(self, size: int) -> bool:
        return self._sizes[0] <= size <= self._sizes[-1]

    def doublings_at(self, size: int) -> float:
        return float(np.interp(math.log2(size), self._size_doublings, self._batch_doublings))


class Power(NamedTuple):
    metered: list[Timed]  # the results that it is taken from
    watts: float | None  # for each accelerator, with its share of the hosts and the network


def power_of(grounds: Grounds, model: str) -> Power:
    """MLCommons allows no figure of power but the measured one, so a model without any gets none."""
    metered = [result for result in grounds.by_model.get(model, []) if result.row.joules]
    watts = [(result.row.joules or 0) / (60 * result.minutes * result.size) for result in metered]
    return Power(metered, median(watts) if watts else None)
