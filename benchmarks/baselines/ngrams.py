"""Interpolated modified Kneser-Ney (Chen and Goodman, 1998) on windows of tokens.

An n-gram's key is `context * vocabulary_size + last token`, where `context` is the rank of its first n - 1
tokens among those seen in training. Keys therefore fit into int64 at any order.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from training_data import draw_epochs

from mlaudit_reference import Predict, Task

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]

UNSEEN = -1  # as a rank, it picks the entry that each Estimate has appended for it


class Estimate(NamedTuple):
    discounted: Floats  # by rank of the n-gram
    left_over: Floats  # by rank of the context: the weight of the next lower order


def discounts(counts: Integers) -> Floats:
    """For counts of 0, 1, 2, and 3 or more."""
    frequencies = np.bincount(np.minimum(counts, 5), minlength=6)[1:5]
    if frequencies.all():
        ratio = frequencies[0] / (frequencies[0] + 2 * frequencies[1])
        estimated = np.arange(1, 4) - ratio * np.arange(2, 5) * frequencies[1:] / frequencies[:-1]
        if (estimated > 0).all():
            return np.append(0, estimated)
    return np.array([0, 0.5, 1, 1.5])  # KenLM's fallback, for when too few n-grams are rare


def estimate(counts: Integers, contexts: Integers, context_count: int) -> Estimate:
    taken = discounts(counts)[np.minimum(counts, 3)]
    totals = np.bincount(contexts, counts, context_count)
    divisors = np.maximum(totals, 1)
    left_over = np.where(totals > 0, np.bincount(contexts, taken, context_count) / divisors, 1)
    return Estimate(np.append((counts - taken) / divisors[contexts], 0), np.append(left_over, 1))


def find(keys: Integers, wanted: Integers) -> Integers:
    ranks = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    return np.where(keys[ranks] == wanted, ranks, UNSEEN)


class KneserNey:
    def __init__(self, train: Integers, vocabulary_size: int, order: int) -> None:
        if order < 1:
            raise ValueError(f"the order must be at least 1, not {order}")
        self._vocabulary_size = vocabulary_size
        self._check(train)
        self._keys: list[Integers] = []
        self._by_count: list[Estimate] = []
        self._by_continuations: list[Estimate] = []
        ranks = np.zeros((len(train), train.shape[1] + 1), np.int64)  # of the empty n-gram
        sizes = [1]
        for before in range(min(order, train.shape[1])):
            keys, longer, counts = np.unique(
                ranks[:, :-1] * vocabulary_size + train[:, before:], return_inverse=True, return_counts=True
            )
            if before:
                suffixes = np.empty(len(keys), np.int64)
                suffixes[longer] = ranks[:, 1:]
                continuations = np.bincount(suffixes, minlength=sizes[-1])
                contexts = self._keys[-1] // vocabulary_size
                self._by_continuations.append(estimate(continuations, contexts, sizes[-2]))
            self._by_count.append(estimate(counts, keys // vocabulary_size, sizes[-1]))
            self._keys.append(keys)
            sizes.append(len(keys))
            ranks = longer

    def probabilities(self, windows: Integers) -> Floats:
        """Of each token, given the earlier ones of its window."""
        self._check(windows)
        result = np.empty(windows.shape)
        lower = np.full(windows.shape, 1 / self._vocabulary_size)
        contexts = np.zeros(windows.shape, np.int64)
        for before, keys in enumerate(self._keys):
            ranks = find(keys, contexts * self._vocabulary_size + windows[:, before:])
            # The longest n-gram that fits uses plain counts, also near the start of a window.
            discounted, left_over = self._by_count[before]
            result[:, before:] = discounted[ranks] + left_over[contexts] * lower
            if before < len(self._by_continuations):
                discounted, left_over = self._by_continuations[before]
                lower = (discounted[ranks] + left_over[contexts] * lower)[:, 1:]
                contexts = ranks[:, :-1]
        return result

    def _check(self, windows: Integers) -> None:
        if windows.min() < 0 or windows.max() >= self._vocabulary_size:
            raise ValueError(f"tokens must lie between 0 and {self._vocabulary_size - 1}")


def kneser_ney(order: int, vocabulary_size: int, task: Task) -> Predict:
    """For a task whose `predict` gives the loss of each token of a window but the first."""
    model = KneserNey(*draw_epochs(task), vocabulary_size, order)
    return lambda windows: (-np.log(model.probabilities(windows)[:, 1:]),)
