"""The text CNN of torch_model.py, layer for layer."""

from typing import Any

import keras
from keras import layers, ops

from mlaudit_reference import Hyperparameters

from . import FILTER_SIZES, SENTENCE_LENGTH, VOCABULARY_SIZE

labels = keras.Input((), dtype="int64")
loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True, dtype="float32")


def build(hyperparameters: Hyperparameters) -> Any:
    width = hyperparameters["model_width"]
    tokens = keras.Input((SENTENCE_LENGTH,), dtype="int64")
    words = layers.Embedding(VOCABULARY_SIZE, width)(tokens)
    pooled = ops.concatenate([ops.max(layers.Conv1D(width, size)(words), 1) for size in FILTER_SIZES], 1)
    scores = layers.Dense(2)(layers.Dropout(hyperparameters["dropout"])(ops.relu(pooled)))
    return keras.Model([tokens], scores)
