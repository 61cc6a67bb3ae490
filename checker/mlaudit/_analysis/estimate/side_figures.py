"""The batch size and the power to expect of a system."""

import math
from collections.abc import Sequence
from statistics import median, mode

import numpy as np

from mlaudit._base.groups import group_by
from mlaudit._history.row import Timed, of_latest_round

from .grounds import Grounds


def likely_batch_size(grounds: Grounds, model: str, size: int) -> int | None:
    """Always one that some result has converged with."""
    known = [result for result in grounds.results if result.row.batch_size]
    if not known:
        return None
    own = [result for result in known if result.accelerator == model]
    is_between_own = own and min(each.size for each in own) <= size <= max(each.size for each in own)
    by_size = group_by(own if is_between_own else known, lambda result: result.size)
    if size in by_size:
        return _usual_batch_size(by_size[size])
    sizes = sorted(by_size)
    usual = [_usual_batch_size(by_size[each]) for each in sizes]
    wanted = float(np.interp(math.log2(size), np.log2(sizes), np.log2(usual)))

    def distance(batch_size: int) -> float:
        """In doublings. One that the accelerators cannot share evenly is one further."""
        is_even = batch_size % size == 0 or size % batch_size == 0
        return abs(math.log2(batch_size) - wanted) + (0 if is_even else 1)

    return min(sorted({result.row.batch_size for result in known if result.row.batch_size}), key=distance)


def _usual_batch_size(results: Sequence[Timed]) -> int:
    return mode(result.row.batch_size or 1 for result in of_latest_round(results))


def metered_results(grounds: Grounds, model: str) -> list[Timed]:
    """MLCommons allows no figure of power but the measured one, so a model without any gets none."""
    return [result for result in grounds.by_model.get(model, []) if result.row.joules]


def watts_per_accelerator(metered: Sequence[Timed]) -> float | None:
    """Of the whole system, with its hosts and its network."""
    if not metered:
        return None
    return median((result.row.joules or 0) / (60 * result.minutes * result.size) for result in metered)
