"""Training steps and inference in TensorFlow, with Keras models."""

from __future__ import annotations

from typing import Any

import keras
import tensorflow as tf

from ._job import Job
from ._workload import Array, Arrays, Metrics


class Trainer:
    def __init__(self, job: Job, seed: int) -> None:
        tf.config.threading.set_intra_op_parallelism_threads(job.threads)
        tf.config.threading.set_inter_op_parallelism_threads(1)
        self.device_type = "cuda" if tf.config.list_physical_devices("GPU") else "cpu"
        keras.config.set_dtype_policy(
            "mixed_bfloat16" if job.hyperparameters["precision"] == "bf16" else "float32"
        )
        keras.utils.set_random_seed(seed)
        module = job._workload.module("keras_model")
        self.model = module.build(job.hyperparameters)
        self._loss = module.loss
        if job.hyperparameters["opt_name"] == "sgd":
            self._optimizer = keras.optimizers.SGD(momentum=0.9)
        else:
            self._optimizer = keras.optimizers.Adam(epsilon=1e-8)  # PyTorch's value
        self._optimizer.build(self.model.trainable_variables)

        # Tracing is model initialisation, which the rules leave off the clock. It needs no data.
        inputs = [tf.TensorSpec(tensor.shape, tensor.dtype) for tensor in self.model.inputs]
        labels, rate = tf.TensorSpec([None], tf.int64), tf.TensorSpec([], tf.float32)
        self._step = tf.function(self._step_graph, autograph=False).get_concrete_function(
            inputs, labels, rate
        )
        self._predict = tf.function(self._forward, autograph=False).get_concrete_function(inputs, False)

    def step(self, batch: Arrays, learning_rate: float) -> None:
        *inputs, labels = map(tf.constant, batch)
        self._step(inputs, labels, tf.constant(learning_rate, tf.float32))

    def predict(self, *inputs: Array) -> Arrays:
        return (self._predict(list(map(tf.constant, inputs)), False).numpy(),)

    def share(self, metrics: Metrics) -> Metrics:
        return metrics

    def close(self) -> None:
        """There is one process, and nothing to release."""

    def _forward(self, inputs: list[Any], training: bool) -> Any:
        return tf.cast(self.model(inputs, training=training), tf.float32)

    def _step_graph(self, inputs: list[Any], labels: Any, learning_rate: Any) -> None:
        with tf.GradientTape() as tape:
            loss = self._loss(labels, self._forward(inputs, training=True))
        variables = self.model.trainable_variables
        # Embeddings give sparse gradients; PyTorch updates them densely.
        gradients = [tf.convert_to_tensor(gradient) for gradient in tape.gradient(loss, variables)]
        self._optimizer.learning_rate.assign(learning_rate)
        self._optimizer.apply(gradients, variables)
