"""What one more round of software does to a time, by what it did to the systems that ran twice in a row."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mlaudit._base.groups import group_by
from mlaudit._history.row import Timed, median_minutes
from mlaudit._history.versions import round_order

from .grounds import Grounds
from .process import QUANTILES_OF_A_RANGE, Range

_FEWEST_CHANGES = 10
_ENOUGH_CHANGES = 50


class _Change(NamedTuple):
    age: int  # the rounds that its benchmark had had
    logarithm: float  # of a result's time over the median of its system in the round before


def change_in_a_round(grounds: Grounds) -> Range | None:
    """As factors. A young benchmark gains most, so only those of the nearest ages count."""
    age = len({each.round for each in grounds.results if grounds.is_known_by_then(each)})
    changes = list(_changes(grounds.all_results))
    if len(changes) < _FEWEST_CHANGES:
        return None
    reach = sorted(abs(change.age - age) for change in changes)[:_ENOUGH_CHANGES][-1]
    alike = [change.logarithm for change in changes if abs(change.age - age) <= reach]
    return Range(*np.exp(np.quantile(alike, [0.5, *QUANTILES_OF_A_RANGE])).tolist())


def after_change(minutes: Range, change: Range) -> Range:
    """The two uncertainties are taken as independent, on each side."""
    value = minutes.value * change.value
    below = math.hypot(math.log(minutes.value / minutes.low), math.log(change.value / change.low))
    above = math.hypot(math.log(minutes.high / minutes.value), math.log(change.high / change.value))
    return Range(value, value / math.exp(below), value * math.exp(above))


def _changes(results: Sequence[Timed]) -> Iterator[_Change]:
    for own in group_by(results, lambda result: result.row.version).values():
        by_round = group_by(own, lambda result: result.round)
        for age, (earlier, later) in enumerate(pairwise(sorted(by_round, key=round_order)), 1):
            before = group_by(by_round[earlier], lambda result: (result.accelerator, result.size))
            for result in by_round[later]:
                if alike := before.get((result.accelerator, result.size)):
                    yield _Change(age, math.log(result.minutes / median_minutes(alike)))
