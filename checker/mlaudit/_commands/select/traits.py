"""Finds the series that a run's settings agree with, without going through them all."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import Any, TypeAlias

Traits: TypeAlias = dict[str, Any]
Mask: TypeAlias = int  # a set of series: bit n stands for series n


class TraitIndex:
    def __init__(self) -> None:
        self._all: Mask = 0
        self._with_key: defaultdict[str, Mask] = defaultdict(int)
        self._with_value: defaultdict[tuple[str, Hashable], Mask] = defaultdict(int)

    def add(self, number: int, traits: Traits) -> None:
        """A series may be added again, with more traits."""
        bit = 1 << number
        self._all |= bit
        for key, value in traits.items():
            self._with_key[key] |= bit
            self._with_value[key, _hashable(value)] |= bit

    def agreeing(self, traits: Traits) -> Mask:
        """Those that have no other value for any of these keys."""
        found = self._all
        for key, value in traits.items():
            found &= ~self._with_key[key] | self._with_value[key, _hashable(value)]
        return found


def numbers_in(mask: Mask) -> Iterator[int]:
    while mask:
        highest = mask.bit_length() - 1
        yield highest
        mask ^= 1 << highest


def keys_that_differ(all_traits: Iterable[Traits]) -> set[str]:
    first: Traits = {}
    return {
        key for traits in all_traits for key, value in traits.items() if first.setdefault(key, value) != value
    }


def _hashable(value: Any) -> Hashable:
    if isinstance(value, Mapping):
        return frozenset((key, _hashable(each)) for key, each in value.items())
    return tuple(map(_hashable, value)) if isinstance(value, list | tuple) else value
