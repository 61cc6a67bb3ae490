"""Whose hyperparameters a resubmission took.

The rules let a submitter take another's hyperparameters during review. The batch size may stay the
submitter's own, and the others are replaced as a group.
"""

import math
from collections.abc import Iterable, Mapping
from typing import Any

from msgspec import Struct

from .._model import Result
from .._values import is_number

_BATCHING = ("batch_size", "gradient_accumulation", "bn_span")


class Lender(Struct, frozen=True):
    organisation: str
    path: str
    apart_from: tuple[str, ...]  # the keys of batching in which the two differ


def package_of(result: Result) -> str:
    """Empty where the compared folder is itself the package."""
    return f"/{result.path}".rpartition("/results/")[0][1:]


def same(one: object, other: object) -> bool:
    """Allows for a number that went through single precision."""
    if is_number(one) and is_number(other):
        return math.isclose(one, other, rel_tol=1e-6) or repr(one) == repr(other)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(same, one, other))
    return one == other


def lenders(result: Result, before: Iterable[Result]) -> list[Lender]:
    """The earlier results of others that match, where the submitter's own earlier ones do not."""
    rivals = [each for each in before if each.benchmark == result.benchmark and each.hyperparameters]
    own = [each.hyperparameters for each in rivals if package_of(each) == package_of(result)]
    if not own:
        return []  # a first submission
    now, matches = result.hyperparameters, []
    for rival in rivals:
        theirs = rival.hyperparameters
        differing = _differing(now, theirs)
        if package_of(rival) == package_of(result) or not all(map(_is_batching, differing)):
            continue
        taken = {key: value for key, value in now.items() if key in theirs and key not in differing}
        changes = [_differing(taken, earlier) for earlier in own]
        # Agreeing with a rival in all but the batch size means nothing if the submitter did so before.
        if all(keys and not (differing and all(map(_is_batching, keys))) for keys in changes):
            matches.append(Lender(package_of(rival).rpartition("/")[2], rival.path, tuple(differing)))
    return [lender for lender in matches if not lender.apart_from] or matches


def _differing(one: Mapping[str, Any], other: Mapping[str, Any]) -> list[str]:
    """Submitters log different optional keys, so only those that both have are compared."""
    return [key for key in one if key in other and not same(one[key], other[key])]


def _is_batching(key: str) -> bool:
    return any(word in key for word in _BATCHING)
