"""The ResNet-8 of torch_model.py, layer for layer."""

from typing import Any

import keras
import tensorflow as tf
from keras import layers

from mlaudit_reference import Hyperparameters

labels = keras.Input((), dtype="int64")
loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True, dtype="float32")


def _conv_norm(outputs: int, size: int = 3, stride: int = 1) -> list[Any]:
    # With a stride, Keras's "same" pads one side only.
    padding = [layers.ZeroPadding2D(size // 2)] if stride > 1 and size > 1 else []
    return [
        *padding,
        layers.Conv2D(outputs, size, stride, "same" if stride == 1 else "valid", use_bias=False),
        layers.BatchNormalization(momentum=0.9, epsilon=1e-5),
    ]


class Block(layers.Layer):  # type: ignore[misc]
    def __init__(self, outputs: int, stride: int, drop_rate: float) -> None:
        super().__init__()
        self.branch = keras.Sequential([*_conv_norm(outputs, 3, stride), layers.ReLU(), *_conv_norm(outputs)])
        self.shortcut = keras.Sequential(_conv_norm(outputs, 1, stride)) if stride > 1 else layers.Identity()
        self.drop_rate = drop_rate

    def build(self, input_shape: tuple[int, ...]) -> None:
        self.branch.build(input_shape)
        self.shortcut.build(input_shape)

    def call(self, features: Any, training: bool = False) -> Any:
        shortcut = self.shortcut(features, training=training)
        if not (training and self.drop_rate):
            return tf.nn.relu(shortcut + self.branch(features, training=training))
        return tf.cond(
            tf.random.uniform(()) < self.drop_rate,
            lambda: tf.nn.relu(shortcut),
            lambda: tf.nn.relu(shortcut + self.branch(features, training=True) / (1 - self.drop_rate)),
        )


def build(hyperparameters: Hyperparameters) -> Any:
    width, last_drop_rate = hyperparameters["model_width"], hyperparameters["stochastic_depth"]
    features = images = keras.Input((28, 28))
    for layer in (
        layers.Reshape((28, 28, 1)),
        *_conv_norm(width, 3, 2),
        layers.ReLU(),
        Block(width, 1, last_drop_rate / 3),
        Block(2 * width, 2, last_drop_rate * 2 / 3),
        Block(4 * width, 2, last_drop_rate),
        layers.GlobalAveragePooling2D(),
        layers.Dense(10),
    ):
        features = layer(features)
    return keras.Model([images], features)
