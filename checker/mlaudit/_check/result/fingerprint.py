"""Tells one run from another by its quality values, which no two honest trainings share."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction

from mlaudit._base.groups import group_by
from mlaudit._base.numbers import as_finite
from mlaudit._model.report import Run

_MOST_VALUES = 8  # compared, from the first on
_FEWEST_WITHOUT_THE_LAST = 3
# No two published runs that are not copies agree this closely. It is wider than rounding to five digits.
_TOLERANCE = 2e-5
_MOST_DIGITS = 7  # of single precision
_SINGLE_PRECISION = 1e-7
_LARGEST_SMALL_SET = 2000
_DIGITS_IN_COMMON = 2  # that honest runs share
_FEWEST_TELLING_DIGITS = 6  # one fewer will do where the runs also last equally long


def clock_of(run: Run) -> tuple[float, float] | None:
    """Tells runs apart: two real ones do not start and stop in the same two milliseconds."""
    if run.start_ms and run.stop_ms and run.minutes:
        return run.start_ms, run.stop_ms
    return None


def same_runs(runs: Sequence[Run]) -> list[list[int]]:
    """The indexes of each set of runs that have the same clock, or the same quality values."""
    first_alike = list(range(len(runs)))

    def first_of(index: int) -> int:
        while first_alike[index] != index:
            index = first_alike[index]
        return index

    for indexes in (*_with_same_values(runs), *_with_same_clock(runs), *_within_another(runs)):
        first, *others = sorted(set(map(first_of, indexes)))
        for other in others:
            first_alike[other] = first
    sets = group_by(range(len(runs)), first_of)
    return [indexes for indexes in sets.values() if len(indexes) > 1]


def _with_same_clock(runs: Sequence[Run]) -> list[list[int]]:
    timed = [index for index, run in enumerate(runs) if clock_of(run)]
    sets = group_by(timed, lambda index: (clock_of(runs[index]), str(runs[index].quality)))
    return [indexes for indexes in sets.values() if len(indexes) > 1]


def curve_of(run: Run) -> dict[tuple[float | None, float], float | None]:
    """A record's steps and values, each with its minutes."""
    trained = (each for each in run.evaluations if each.amount != 0)
    return {(each.amount, as_finite(each.quality) or 0): each.minutes for each in trained}


def _within_another(runs: Sequence[Run]) -> list[list[int]]:
    """Pairs of records, of which one is a copy or an excerpt of the other. They have no start and stop."""
    curves = {index: curve_of(run) for index, run in enumerate(runs) if run.record is not None}
    ending_in = group_by(filter(curves.get, curves), lambda index: next(reversed(curves[index])))
    pairs = []
    for whole, curve in curves.items():
        for end in curve.keys() & ending_in.keys():
            parts = {each for each in ending_in[end] if each != whole and curves[each].keys() <= curve.keys()}
            ending_in[end] = [each for each in ending_in[end] if each not in parts]
            for part in parts:
                # Where the values are few or coarse, their times help.
                figures = [value for _, value in curves[part]]
                figures += [
                    60 * time for point, time in curves[part].items() if time and time == curve[point]
                ]
                if _is_telling(figures, [runs[whole], runs[part]]):
                    pairs.append([whole, part])
    return pairs


def _with_same_values(runs: Sequence[Run]) -> list[list[int]]:
    """Runs that are alike have nearly the same sum, so sorting by it spares comparing each with each."""
    values = [_values_compared(run) for run in runs]
    sizes = [sum(map(abs, own)) for own in values]
    sets: list[list[int]] = []
    for index in sorted(range(len(runs)), key=sizes.__getitem__):
        match = None
        for indexes in reversed(sets):
            if sizes[indexes[0]] <= sizes[index] * (1 - 2 * _TOLERANCE):
                break
            if _are_alike(values[indexes[0]], values[index]):
                match = indexes
                break
        if match:
            match.append(index)
        else:
            sets.append([index])
    return [
        indexes
        for indexes in sets
        if len(indexes) > 1 and _is_telling(values[indexes[0]], [runs[index] for index in indexes])
    ]


def _values_compared(run: Run) -> list[float]:
    """Without the last evaluation where the others are enough, because that is the one worth changing."""
    evaluations = run.evaluations
    if len(evaluations) > _FEWEST_WITHOUT_THE_LAST:
        evaluations = evaluations[:-1]
    values: list[float] = []
    for each in evaluations[:_MOST_VALUES]:
        if each.amount != 0:  # all runs may start from one checkpoint
            values += each.quality.values() if isinstance(each.quality, Mapping) else [each.quality]
    return values


def _are_alike(values: Sequence[float], others: Sequence[float]) -> bool:
    if len(values) != len(others):
        return False
    if len(values) < _FEWEST_WITHOUT_THE_LAST:
        return values == others
    return all(math.isclose(a, b, rel_tol=_TOLERANCE) for a, b in zip(values, others, strict=True))


def _is_telling(values: Sequence[float], alike: Sequence[Run]) -> bool:
    """One value, a few round ones, or counts of right answers in a small set may be the same by chance."""
    eval_samples = as_finite(alike[0].settings.get("eval_samples"))
    is_record = alike[0].record is not None
    digits = 0.0
    for value in set(values):
        samples = _denominator_of(value) if is_record and not eval_samples else eval_samples
        digits += max(_digits(value, samples) - _DIGITS_IN_COMMON, 0)
    last_as_long = len({run.minutes for run in alike}) == 1 and not (is_record and alike[0].minutes is None)
    return digits >= _FEWEST_TELLING_DIGITS - (1 if last_as_long else 0)


def _denominator_of(value: float) -> int | None:
    """A record does not say how many samples it evaluates, but 0.9777778 is 44 of 45."""
    share = Fraction(value).limit_denominator(_LARGEST_SMALL_SET)
    if 0 < value < 1 and math.isclose(share, value, rel_tol=_SINGLE_PRECISION):
        return share.denominator
    return None


def _digits(value: float, eval_samples: float | None) -> float:
    written = len(f"{abs(value):.{_MOST_DIGITS - 1}e}".partition("e")[0].replace(".", "").rstrip("0"))
    if eval_samples and eval_samples >= 1 and abs(value * eval_samples - round(value * eval_samples)) < 1e-3:
        return min(written, math.log10(eval_samples))
    return written
