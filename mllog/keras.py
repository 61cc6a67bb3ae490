"""The Keras adapter. Importing this module imports Keras."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import keras  # type: ignore[import-untyped, unused-ignore]

from . import constants as c
from ._driver import Driver, Metric
from ._run import Run

__all__ = ["RunCallback"]


class RunCallback(keras.callbacks.Callback):  # type: ignore[misc]
    """Times and logs ``model.fit``, and stops it at the run's target.

    It logs the optimiser's settings and ``gradient_accumulation_steps``, unless you have. Keras does not
    tell a callback the rest: log ``global_batch_size``, ``seed``, ``train_samples`` and ``eval_samples``.

    Args:
        run: an entered ``Run`` with a target.
        metric: the validation metric that is the quality, such as ``"val_accuracy"``. For a target with
            several metrics, a mapping from each of them to Keras's name.
    """

    def __init__(self, run: Run, metric: Metric) -> None:
        super().__init__()
        self._run = run
        self._driver = Driver(run, metric)

    def on_train_begin(self, logs: Any = None) -> None:
        optimiser = self.model.optimizer
        inner = getattr(optimiser, "inner_optimizer", optimiser)
        accumulation = getattr(inner, "gradient_accumulation_steps", None) or 1
        self._driver.start(
            optimiser, {c.GRADIENT_ACCUMULATION_STEPS: accumulation}, steps_per_update=accumulation
        )

    def on_epoch_begin(self, epoch: int, logs: Any = None) -> None:
        self._driver.begin_epoch()
        self._driver.begin_step()

    def on_train_batch_end(self, batch: int, logs: Any = None) -> None:
        steps_done = batch + 1
        steps_per_epoch = self.params.get("steps")
        if steps_per_epoch:
            # With steps_per_execution, one call stands for several batches, and the last may overshoot.
            steps_done = min(steps_done, steps_per_epoch)
        self._driver.end_step(steps_done)
        self._stop_if_done()

    def on_test_begin(self, logs: Any = None) -> None:
        self._driver.begin_evaluation()

    def on_test_end(self, logs: Mapping[str, object] | None = None) -> None:
        results = logs or {}
        # fit() shows these metrics with "val_" in front, but this hook gets them without.
        prefixed = {f"val_{name}": value for name, value in results.items()}
        self._driver.end_evaluation({**results, **prefixed})
        self._stop_if_done()

    def on_train_end(self, logs: Any = None) -> None:
        self._driver.finish()

    def _stop_if_done(self) -> None:
        if self._run.done:
            self.model.stop_training = True
