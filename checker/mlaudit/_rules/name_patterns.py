"""Patterns such as `layer{1..4}.{weight,bias}`, which stand for sets of names."""

import itertools
import math
import re
from collections.abc import Iterable, Sequence

MAX_NAMES = 100_000
_BRACES = re.compile(r"\{([^{}]*)\}")
_RANGE = re.compile(r"(\d{1,9})\.\.(\d{1,9})")


def expand_patterns(patterns: Iterable[str]) -> tuple[str, ...]:
    """Too many names raise ValueError."""
    names: list[str] = []
    for pattern in patterns:
        choices = _choices_by_part(pattern)
        if len(names) + math.prod(map(len, choices)) > MAX_NAMES:
            raise ValueError(f"the patterns stand for more than the limit of {MAX_NAMES} names")
        for parts in itertools.product(*choices):
            names.append("".join(map(str, parts)))
    return tuple(names)


def _choices_by_part(pattern: str) -> list[Sequence[str | int]]:
    choices: list[Sequence[str | int]] = []
    for index, part in enumerate(_BRACES.split(pattern)):
        is_braced = index % 2 == 1
        if not is_braced:
            choices.append([part])
        elif numbers := _RANGE.fullmatch(part):
            choices.append(range(int(numbers[1]), int(numbers[2]) + 1))
        else:
            choices.append(part.split(","))
    return choices
