"""Positive or negative, by the sign of a sentence's mean rating."""

import io
import re
import tarfile

import numpy as np

from mlaudit_reference import Arrays, Hyperparameters, Metrics, Predict

from ..common import DATA_SEED
from ..text import Vocabulary
from . import REVIEWS, SENTENCE_LENGTH, VOCABULARY_SIZE

_HELD_OUT = 1500
_NEUTRAL = 0.5
"""Ratings run from -4 to 4. Sentences nearer to 0 than this are left out."""


def _member(archive: bytes, name: str) -> bytes:
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        file = tar.extractfile(name)
        assert file is not None
        return file.read()


def _rated_sentences() -> dict[tuple[str, ...], float]:
    """Keyed by the words, so that a repeated sentence cannot land on both sides of the split."""
    inner = _member(REVIEWS.read(), "vaderSentiment-3.3.2/additional_resources/hutto_ICWSM_2014.tar.gz")
    table = _member(inner, "hutto_ICWSM_2014/movieReviewSnippets_GroundTruth.txt").decode()
    rows = (line.split("\t", 2) for line in table.splitlines())
    return {
        tuple(re.findall(r"[\w']+|[!?]", text.lower())): float(rating)
        for _, rating, text in rows
        if abs(float(rating)) >= _NEUTRAL
    }


class Task:
    def __init__(self, hyperparameters: Hyperparameters) -> None:
        rated = list(_rated_sentences().items())
        rated = [rated[index] for index in np.random.default_rng(DATA_SEED).permutation(len(rated))]
        sentences = [words for words, _ in rated]
        labels = np.array([rating > 0 for _, rating in rated], np.int64)
        tokens = Vocabulary(sentences[_HELD_OUT:], VOCABULARY_SIZE).encode(sentences, SENTENCE_LENGTH)
        self._tokens, self._labels = tokens[_HELD_OUT:], labels[_HELD_OUT:]
        self.eval_inputs: Arrays = (tokens[:_HELD_OUT],)
        self._eval_labels = labels[:_HELD_OUT]
        self.train_samples, self.eval_samples = len(self._tokens), _HELD_OUT

    def epoch(self, rng: np.random.Generator, predict: Predict) -> Arrays:
        return self._tokens, self._labels

    def evaluate(self, predict: Predict) -> Metrics:
        (scores,) = predict(*self.eval_inputs)
        return {"eval_accuracy": float(np.mean(scores.argmax(1) == self._eval_labels))}
