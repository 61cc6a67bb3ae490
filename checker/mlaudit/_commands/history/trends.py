"""What the closed results of one version of a benchmark say, taken together. history.js does the same
for those that a page shows."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from mlaudit._base.groups import group_by
from mlaudit._history.row import Timed, fastest, on_accelerators
from mlaudit._history.versions import round_order


class Point(NamedTuple):
    result: Timed
    ratio: float | None  # to the point that it is compared with


Series = list[Point]


def best_by_round(results: Sequence[Timed]) -> list[Series]:
    """The ratio is the speed-up since the round before."""
    best = _by_round(results)
    if not best:
        return []
    later = [Point(new, old.minutes / new.minutes) for old, new in pairwise(best)]
    return [[Point(best[0], None), *later]]


def software_gains(results: Sequence[Timed]) -> list[Series]:
    """For each model and size that ran in several rounds. The ratio is the speed-up since the first."""
    groups = group_by(on_accelerators(results), lambda result: (_hardware(result), result.size))
    series = [_by_round(groups[key]) for key in sorted(groups)]
    return [_against_first(best) for best in series if len(best) > 1]


def scaling(results: Sequence[Timed]) -> list[Series]:
    """For each model, in its latest round with several sizes. The ratio is the share of perfect scaling."""
    series = []
    for _, own in sorted(group_by(on_accelerators(results), _hardware).items()):
        rounds = group_by(own, lambda result: round_order(result.round))
        with_sizes = [key for key in rounds if len({result.size for result in rounds[key]}) > 1]
        if with_sizes:
            best = _fastest_of_each(rounds[max(with_sizes)], lambda result: result.size)
            best.sort(key=lambda result: result.size)
            smallest = best[0].minutes * best[0].size
            series.append([Point(result, smallest / (result.minutes * result.size)) for result in best])
    return series


def generations(results: Sequence[Timed]) -> list[Series]:
    """For each size that several models ran at. The ratio is the speed-up over the slowest of them."""
    series = []
    for _, own in sorted(group_by(on_accelerators(results), lambda result: result.size).items()):
        best = sorted(_fastest_of_each(own, _hardware), key=lambda result: -result.minutes)
        if len(best) > 1:
            series.append(_against_first(best))
    return series


TRENDS = {"best": best_by_round, "software": software_gains, "scaling": scaling, "generations": generations}


def _hardware(result: Timed) -> str:
    return result.row.hardware


def _by_round(results: Iterable[Timed]) -> list[Timed]:
    best = _fastest_of_each(results, lambda result: result.round)
    return sorted(best, key=lambda result: round_order(result.round))


def _fastest_of_each(results: Iterable[Timed], key: Callable[[Timed], Hashable]) -> list[Timed]:
    return [fastest(group) for group in group_by(results, key).values()]


def _against_first(results: Sequence[Timed]) -> Series:
    return [Point(result, results[0].minutes / result.minutes) for result in results]
