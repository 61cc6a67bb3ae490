"""Whose hyperparameters a resubmission took.

The rules let a submitter take another's hyperparameters during review. The batch size may stay the
submitter's own, and the others are replaced as a group.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from msgspec import Struct

from mlaudit._base.numbers import is_number
from mlaudit._model.report import Result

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


def find_lenders(result: Result, before: Iterable[Result]) -> list[Lender]:
    """The earlier results of others that match, where the submitter's own earlier ones do not."""
    earlier = [each for each in before if each.benchmark == result.benchmark and each.hyperparameters]
    package = package_below_root(result)
    own = [each for each in earlier if package_below_root(each) == package]
    rivals = [each for each in earlier if package_below_root(each) != package]
    if not own:
        return []  # a first submission
    lenders = [lender for rival in rivals if (lender := _as_lender(rival, result, own))]
    exact = [lender for lender in lenders if not lender.apart_from]
    return exact or lenders


def _as_lender(rival: Result, result: Result, own_earlier: Sequence[Result]) -> Lender | None:
    apart_from = _differing(result.hyperparameters, rival.hyperparameters)
    if not all(map(_is_batching, apart_from)):
        return None
    taken = {
        key: value
        for key, value in result.hyperparameters.items()
        if key in rival.hyperparameters and key not in apart_from
    }
    for earlier in own_earlier:
        changed = _differing(taken, earlier.hyperparameters)
        # Agreeing with a rival in all but the batch size means nothing if the submitter did so before.
        if not changed or (apart_from and all(map(_is_batching, changed))):
            return None
    return Lender(rival.organisation or "", rival.path, tuple(apart_from))


def _differing(one: Mapping[str, Any], other: Mapping[str, Any]) -> list[str]:
    """Submitters log different optional keys, so only those that both have are compared."""
    return [key for key in one if key in other and not _is_same(one[key], other[key])]


def _is_batching(key: str) -> bool:
    return any(word in key for word in _BATCHING)
