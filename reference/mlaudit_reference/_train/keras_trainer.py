"""Training steps and inference in TensorFlow, with Keras models."""

from collections.abc import Sequence
from typing import Any

import keras
import tensorflow as tf

from .._define.interfaces import Array, Arrays, Metrics
from .._define.optimisation import MOMENTUM, Optimisation, read_optimisation
from .._jobs.job import Job
from .._jobs.tf32 import turn_off_in_tensorflow


class Trainer:
    def __init__(self, job: Job, seed: int) -> None:
        tf.config.threading.set_intra_op_parallelism_threads(job.threads)
        tf.config.threading.set_inter_op_parallelism_threads(1)
        self.device_type = "cuda" if tf.config.list_physical_devices("GPU") else "cpu"
        keras.config.set_dtype_policy(
            "mixed_bfloat16" if job.hyperparameters["precision"] == "bf16" else "float32"
        )
        keras.utils.set_random_seed(seed)
        self._settings = read_optimisation(job.hyperparameters)
        self.model, self._loss, labels = job._workload.keras_model(job.hyperparameters)
        turn_off_in_tensorflow()  # only now, as the model's code may have turned it on
        self.optimiser = _optimiser(self.model.trainable_variables, self._settings)

        # Tracing is model initialisation, which the rules leave off the clock. It needs no data.
        *inputs, labels = (tf.TensorSpec(each.shape, each.dtype) for each in (*self.model.inputs, labels))
        rate = tf.TensorSpec([], tf.float32)
        self._step = tf.function(self._step_graph, autograph=False).get_concrete_function(
            inputs, labels, rate
        )
        self._predict = tf.function(self._forward, autograph=False).get_concrete_function(inputs, False)

    def distribute(self) -> None:
        """There is one process."""

    def step(self, batch: Arrays, learning_rate: float) -> None:
        *inputs, labels = batch
        self._step(self._tensors(inputs), tf.constant(labels), tf.constant(learning_rate, tf.float32))

    def predict(self, *inputs: Array) -> Arrays:
        return (self._predict(self._tensors(inputs), False).numpy(),)

    def share(self, metrics: Metrics) -> Metrics:
        return metrics

    def close(self) -> None:
        """There is one process, and nothing to release."""

    def _tensors(self, inputs: Sequence[Array]) -> list[Any]:
        """In the model's types, which under mixed precision depend on Keras's version."""
        return [tf.constant(array, each.dtype) for array, each in zip(inputs, self.model.inputs, strict=True)]

    def _forward(self, inputs: list[Any], training: bool) -> Any:
        return tf.cast(self.model(inputs, training=training), tf.float32)

    def _step_graph(self, inputs: list[Any], labels: Any, learning_rate: Any) -> None:
        settings, variables = self._settings, self.model.trainable_variables
        parts = zip(*(tf.split(column, settings.accumulation) for column in (*inputs, labels)), strict=True)
        of_parts = [self._gradients(*part) for part in parts]
        gradients = [tf.add_n(list(of_variable)) for of_variable in zip(*of_parts, strict=True)]
        if settings.clip_norm:
            gradients, _ = tf.clip_by_global_norm(gradients, float(settings.clip_norm))
        if settings.weight_decay and settings.name != "adamw":  # as in PyTorch; Keras would decouple it
            gradients = [
                gradient + settings.weight_decay * variable if variable.ndim > 1 else gradient
                for gradient, variable in zip(gradients, variables, strict=True)
            ]
        self.optimiser.learning_rate.assign(learning_rate)
        self.optimiser.apply(gradients, variables)

    def _gradients(self, *part: Any) -> list[Any]:
        *inputs, labels = part
        with tf.GradientTape() as tape:
            loss = self._loss(labels, self._forward(inputs, training=True)) / self._settings.accumulation
        # Embeddings give sparse gradients; PyTorch updates them densely.
        return [tf.convert_to_tensor(each) for each in tape.gradient(loss, self.model.trainable_variables)]


def _optimiser(variables: list[Any], settings: Optimisation) -> Any:
    rate = float(settings.base_rate)
    moments = {"beta_1": settings.betas[0], "beta_2": settings.betas[1], "epsilon": settings.epsilon}
    if settings.name == "sgd":
        optimiser = keras.optimizers.SGD(rate, momentum=MOMENTUM)
    elif settings.name == "adam":
        optimiser = keras.optimizers.Adam(rate, **moments)
    else:
        optimiser = keras.optimizers.AdamW(rate, weight_decay=settings.weight_decay, **moments)
        optimiser.exclude_from_weight_decay([variable for variable in variables if variable.ndim < 2])
    optimiser.build(variables)
    return optimiser
