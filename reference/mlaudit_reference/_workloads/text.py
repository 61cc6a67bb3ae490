"""Words as numbers."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from random import Random
from typing import TypeVar

import numpy as np

from mlaudit_reference import Array

from .common import DATA_SEED

PAD, UNKNOWN, START, END = range(4)
_Example = TypeVar("_Example", bound=Hashable)


class Vocabulary:
    """The most frequent words of the training sentences, `size` entries at most."""

    def __init__(self, sentences: Iterable[Sequence[str]], size: int) -> None:
        counts = Counter(word for sentence in sentences for word in sentence)
        self.words = ["<pad>", "<unknown>", "<start>", "<end>"]
        self.words += [word for word, _ in counts.most_common(size - len(self.words))]
        self._numbers = {word: number for number, word in enumerate(self.words)}

    def encode(self, sentences: Sequence[Sequence[str]], length: int) -> Array:
        """One row for each sentence, cut or padded to `length`."""
        rows = np.full((len(sentences), length), PAD, np.int64)
        for row, sentence in zip(rows, sentences, strict=True):
            row[: len(sentence)] = [self._numbers.get(word, UNKNOWN) for word in sentence[:length]]
        return rows


def generate_split(
    generate: Callable[[Random], _Example], train: int, held_out: int
) -> tuple[list[_Example], list[_Example]]:
    """Training and held-out examples, all different from each other."""
    rng = Random(DATA_SEED)
    distinct: dict[_Example, None] = {}
    while len(distinct) < train + held_out:
        distinct[generate(rng)] = None
    examples = list(distinct)
    return examples[held_out:], examples[:held_out]
