"""Whose hyperparameters a resubmission took.

The rules let a submitter take another's hyperparameters during review. The batch size may stay the
submitter's own, and the others are replaced as a group.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any

from msgspec import Struct

from mlaudit._base.groups import group_by
from mlaudit._base.numbers import is_number
from mlaudit._model.report import Result

from .similar import SimilarResults

_MOST_LENDERS = 20  # of one result
_BATCHING = ("batch_size", "gradient_accumulation", "bn_span")


class Lender(Struct, frozen=True):
    organisation: str
    path: str
    apart_from: tuple[str, ...]  # the keys of batching in which the two differ


def package_below_root(result: Result) -> str:
    """Empty where the compared folder is itself the package, lies inside it, or holds none."""
    if result.package is None or set(result.package.split("/")) <= {".", ".."}:
        return ""
    return result.package


def _is_same(one: object, other: object) -> bool:
    """Allows for a number that went through single precision."""
    if is_number(one) and is_number(other):
        return math.isclose(one, other, rel_tol=1e-6) or repr(one) == repr(other)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(_is_same, one, other))
    return one == other


class Lenders:
    """The results of the old side, as those whose hyperparameters another may have taken."""

    def __init__(self, before: Iterable[Result]) -> None:
        logging_some = [each for each in before if each.hyperparameters]
        by_benchmark = group_by(logging_some, lambda each: each.benchmark)
        by_package = group_by(logging_some, _benchmark_and_package)
        self._all = {key: SimilarResults(own, _is_taken_over) for key, own in by_benchmark.items()}
        self._own = {key: SimilarResults(own, _is_taken_over) for key, own in by_package.items()}

    def of(self, result: Result) -> list[Lender]:
        """The earlier results of others that match, where the submitter's own earlier ones do not."""
        own = self._own.get(_benchmark_and_package(result))
        if own is None:
            return []  # a first submission
        package = package_below_root(result)
        lenders = []
        for alike in self._all[result.benchmark].to(result.hyperparameters):
            apart_from = _differing(result.hyperparameters, alike[0].hyperparameters)
            if all(map(_is_batching, apart_from)) and _is_new(result, alike[0], apart_from, own):
                rivals = (each for each in alike if package_below_root(each) != package)
                lenders += [
                    Lender(rival.organisation or "", rival.path, tuple(apart_from))
                    for rival in islice(rivals, _MOST_LENDERS)
                ]
        exact = [lender for lender in lenders if not lender.apart_from]
        return sorted(exact or lenders, key=lambda lender: lender.path)[:_MOST_LENDERS]


def _benchmark_and_package(result: Result) -> tuple[str | None, str]:
    return result.benchmark, package_below_root(result)


def _is_new(result: Result, rival: Result, apart_from: Sequence[str], own_earlier: SimilarResults) -> bool:
    taken = {
        key: value
        for key, value in result.hyperparameters.items()
        if key in rival.hyperparameters and key not in apart_from
    }
    for earlier, *_ in own_earlier.to(taken):
        changed = _differing(taken, earlier.hyperparameters)
        # Agreeing with a rival in all but the batch size means nothing if the submitter did so before.
        if not changed or (apart_from and all(map(_is_batching, changed))):
            return False
    return True


def _differing(one: Mapping[str, Any], other: Mapping[str, Any]) -> list[str]:
    """Submitters log different optional keys, so only those that both have are compared."""
    return [key for key in one if key in other and not _is_same(one[key], other[key])]


def _is_taken_over(key: str) -> bool:
    return not _is_batching(key)


def _is_batching(key: str) -> bool:
    return any(word in key for word in _BATCHING)
