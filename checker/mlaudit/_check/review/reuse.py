"""Finds the runs that two sets of results have in common, and whether their times are still the same."""

import math
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, TypeAlias

from mlaudit._base.dates import MINUTE_MS
from mlaudit._check.result.fingerprint import clock_of, same_runs
from mlaudit._model.report import Result, Run

# `repeated` runs may be those of a deterministic program that ran again from the same seed.
Likeness: TypeAlias = Literal["same", "edited", "repeated"]

_MOST_ORIGINALS = 20  # of one run, so that a round of copies costs no more than another
_ROUNDING_MS = 2
_FEWEST_TO_SHOW_A_SHAPE = 3


class Original(NamedTuple):
    result: Result
    run: Run
    likeness: Likeness


class Reuse(NamedTuple):
    result: Result
    run: Run
    originals: list[Original]


def reused_runs(results: Sequence[Result], earlier: Sequence[Result]) -> Iterator[Reuse]:
    """In the order of `results`. Benchmarks are not compared, because a round may rename one."""
    old = [(result, run) for result in earlier for run in result.runs]
    new = [(result, run) for result in results for run in result.runs]
    originals_of: dict[int, list[tuple[Result, Run]]] = {}
    for indexes in same_runs([run for _, run in (*old, *new)]):
        originals = [old[index] for index in sorted(indexes) if index < len(old)][:_MOST_ORIGINALS]
        originals_of |= {index - len(old): originals for index in indexes if index >= len(old)}
    for index, (result, run) in enumerate(new):
        if originals := originals_of.get(index, []):
            yield Reuse(result, run, [Original(owner, own, _likeness(own, run)) for owner, own in originals])


def _likeness(old: Run, new: Run) -> Likeness:
    if clock_of(old) == clock_of(new) and old.minutes == new.minutes:
        return "same"
    shares_a_moment = old.start_ms == new.start_ms or old.stop_ms == new.stop_ms
    has_other_seed = old.settings.get("seed") != new.settings.get("seed")
    return "edited" if shares_a_moment or has_other_seed or _has_same_shape(old, new) else "repeated"


def _has_same_shape(old: Run, new: Run) -> bool:
    """The evaluations are as far apart as before, or all by one factor. Two real runs never are."""
    times = [
        (one.minutes * MINUTE_MS, other.minutes * MINUTE_MS)
        for one, other in zip(old.evaluations, new.evaluations, strict=False)
        if one.minutes is not None and other.minutes is not None
    ]
    if len(times) < _FEWEST_TO_SHOW_A_SHAPE:
        return False
    (old_first, new_first), (old_last, new_last) = times[0], times[-1]
    if old_last == old_first:
        return False
    factor = (new_last - new_first) / (old_last - old_first)
    return all(
        math.isclose(other - new_first, factor * (one - old_first), abs_tol=_ROUNDING_MS)
        for one, other in times
    )
