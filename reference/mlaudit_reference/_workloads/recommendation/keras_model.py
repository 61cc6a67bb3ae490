"""The NeuMF of torch_model.py, layer for layer."""

from typing import Any

import keras
from keras import layers, ops

from mlaudit_reference import Hyperparameters

from . import MOVIES, USERS

labels = keras.Input((), dtype="int64")
loss = keras.losses.BinaryCrossentropy(from_logits=True, dtype="float32")


def build(hyperparameters: Hyperparameters) -> Any:
    width = hyperparameters["model_width"]
    users, movies = keras.Input((), dtype="int64"), keras.Input((), dtype="int64")
    user_factors, user_features = ops.split(layers.Embedding(USERS, 2 * width)(users), 2, 1)
    movie_factors, movie_features = ops.split(layers.Embedding(MOVIES, 2 * width)(movies), 2, 1)
    hidden = layers.Dense(2 * width, "relu")(ops.concatenate([user_features, movie_features], 1))
    hidden = layers.Dense(width, "relu")(hidden)
    scores = layers.Dense(1)(ops.concatenate([user_factors * movie_factors, hidden], 1))
    return keras.Model([users, movies], scores)
