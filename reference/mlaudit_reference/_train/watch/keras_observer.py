"""Observes a loop in Keras. Its steps may run in a graph, so it is the tracing that is seen."""

import math
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import keras
import tensorflow as tf

from mlaudit import MlauditError

from ..._define.interfaces import Trainer
from ..._define.optimisation import ACCUMULATION, CLIP_NORM
from ..._jobs.job import Job
from .observer import Rates, optimiser_settings, tap

_LOWEST_FIRST = {"float16": "fp16", "bfloat16": "bf16", "float32": "fp32", "float64": "fp64"}


class Observer:
    def __init__(self, job: Job, trainer: Trainer) -> None:
        self._trainer = trainer
        self._rates: dict[Any, Any] = {}  # for each optimiser of the loop, a variable that its steps update
        self._steps_before: dict[Any, int] = {}
        self._layers: dict[int, Any] = {}
        self._clip_norm: float | None = None
        self._taps = ExitStack()
        self._tap(keras.optimizers.Optimizer, "apply", self._note_step)
        self._tap(keras.Layer, "__call__", self._note_layer)
        self._tap(tf, "clip_by_global_norm", self._note_clipping)

    def start(self, after_first_step: Callable[[], None]) -> None:
        """A graph cannot call back, so the first evaluation is the first chance to judge."""
        self._steps_before = {optimiser: _iterations_of(optimiser) for optimiser in self._rates}

    def settings(self) -> dict[str, Any]:
        found: dict[str, Any] = {}
        layers = self._layers.values() or _layers_of(self._trainer.model)
        types = {layer.compute_dtype for layer in layers if layer.trainable_weights}
        if precision := next((name for kind, name in _LOWEST_FIRST.items() if kind in types), None):
            found["precision"] = precision
        if precision == "fp32" and self._has_tf32():
            raise MlauditError(
                "the loop turns TF32 on, but fp32 means full precision: leave it off, or train in bf16"
            )
        if optimisers := self._optimisers():
            first = optimisers[0]
            # A loop may decay, clip and accumulate by itself, as the shared one does, so none is not zero.
            settings = vars(first) | {"weight_decay": first.weight_decay or None}
            found |= optimiser_settings(optimisers, settings)
            found[CLIP_NORM] = first.global_clipnorm or self._clip_norm
            found[ACCUMULATION] = first.gradient_accumulation_steps
        return {key: value for key, value in found.items() if value is not None}

    def steps(self) -> int | None:
        return max(map(self._steps_of, self._optimisers()), default=None)

    def rates(self) -> Rates | None:
        optimisers = self._optimisers()
        if not optimisers or optimisers[0] not in self._rates:
            return None
        return Rates(*(float(f"{rate:.7g}") for rate in self._rates[optimisers[0]].numpy()))  # of 32 bits

    def steps_the_sessions_optimiser(self) -> bool:
        return self._trainer.optimiser in self._optimisers()

    def wait_for_ranks(self) -> None:
        """There is one process."""

    def close(self) -> None:
        self._taps.close()

    def _optimisers(self) -> list[Any]:
        known = dict.fromkeys((*self._rates, self._trainer.optimiser))
        return [optimiser for optimiser in known if self._steps_of(optimiser)]

    def _steps_of(self, optimiser: Any) -> int:
        return _iterations_of(optimiser) - self._steps_before.get(optimiser, 0)

    def _has_tf32(self) -> bool:
        return (
            self._trainer.device_type == "cuda" and tf.config.experimental.tensor_float_32_execution_enabled()
        )

    def _tap(self, owner: Any, name: str, note: Callable[..., None]) -> None:
        self._taps.enter_context(tap(owner, name, note, tf.autograph.experimental.do_not_convert))

    def _note_step(self, optimiser: Any, *_: Any, **__: Any) -> None:
        if optimiser not in self._rates:
            with tf.init_scope():
                self._rates[optimiser] = tf.Variable([math.inf, 0, 0], trainable=False)
        rates, rate = self._rates[optimiser], keras.ops.cast(optimiser.learning_rate, "float32")
        rates.assign([tf.minimum(rates[0], rate), tf.maximum(rates[1], rate), rate])

    def _note_layer(self, layer: Any, *_: Any, **__: Any) -> None:
        if not isinstance(layer, keras.Model):  # its own type says nothing of its layers'
            self._layers[id(layer)] = layer

    def _note_clipping(self, t_list: Any, clip_norm: Any, *_: Any, **__: Any) -> None:
        if isinstance(clip_norm, int | float):
            self._clip_norm = clip_norm


def _layers_of(model: Any) -> list[Any]:
    if not isinstance(model, keras.Model):
        return [model]
    return [layer for part in model.layers for layer in _layers_of(part)]


def _iterations_of(optimiser: Any) -> int:
    return int(optimiser.iterations.numpy())
