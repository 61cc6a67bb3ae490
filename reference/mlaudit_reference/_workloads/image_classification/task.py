"""Digits shifted at random, and top-1 accuracy."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from mlaudit_reference import Arrays, Hyperparameters, Metrics, Predict

from ..mnist import load_digits

_SHIFT = 2


class Task:
    def __init__(self, hyperparameters: Hyperparameters) -> None:
        (self._images, self._labels), (images, self._eval_labels) = load_digits()
        self.eval_inputs: Arrays = (images,)
        self.train_samples, self.eval_samples = len(self._images), len(images)

    def epoch(self, rng: np.random.Generator, predict: Predict) -> Arrays:
        padded = np.pad(self._images, [(0, 0), (_SHIFT, _SHIFT), (_SHIFT, _SHIFT)])
        crops = sliding_window_view(padded, (28, 28), axis=(1, 2))
        top, left = rng.integers(2 * _SHIFT + 1, size=(2, len(padded)))
        return crops[np.arange(len(padded)), top, left], self._labels

    def evaluate(self, predict: Predict) -> Metrics:
        (scores,) = predict(*self.eval_inputs)
        return {"eval_accuracy": float(np.mean(scores.argmax(1) == self._eval_labels))}
