"""Finds the results whose hyperparameters may be a given set, without comparing each with each."""

import bisect
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from mlaudit._base.groups import group_by
from mlaudit._base.numbers import as_finite
from mlaudit._model.report import Result

_WINDOW = 2e-6  # wider than any two numbers that count as the same


class SimilarResults:
    def __init__(self, results: Iterable[Result], is_compared: Callable[[str], bool]) -> None:
        self._sets = list(group_by(results, lambda result: repr(result.hyperparameters)).values())
        keys = {key for first, *_ in self._sets for key in first.hyperparameters if is_compared(key)}
        self._by_number: dict[str, list[tuple[float, int]]] = {key: [] for key in keys}
        self._without_number: dict[str, list[int]] = {key: [] for key in keys}
        for key in keys:
            for index, (first, *_) in enumerate(self._sets):
                number = as_finite(first.hyperparameters.get(key))
                if number is None:
                    self._without_number[key].append(index)
                else:
                    self._by_number[key].append((number, index))
            self._by_number[key].sort()

    def to(self, hyperparameters: Mapping[str, Any]) -> list[list[Result]]:
        """Sets of results with equal hyperparameters: those that the most telling key does not rule out."""
        windows = {
            key: self._window(key, number)
            for key, value in hyperparameters.items()
            if key in self._by_number and (number := as_finite(value)) is not None
        }
        if not windows:
            return self._sets
        key = min(windows, key=lambda key: len(windows[key]) + len(self._without_number[key]))
        indexes = [self._by_number[key][place][1] for place in windows[key]] + self._without_number[key]
        return [self._sets[index] for index in sorted(indexes)]

    def _window(self, key: str, number: float) -> range:
        margin = abs(number) * _WINDOW
        first = bisect.bisect_left(self._by_number[key], number - margin, key=lambda pair: pair[0])
        end = bisect.bisect_right(self._by_number[key], number + margin, key=lambda pair: pair[0])
        return range(first, end)
