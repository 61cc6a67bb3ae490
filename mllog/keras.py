"""The Keras adapter. Importing this module imports Keras."""

import functools
import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import keras  # type: ignore[import-untyped, unused-ignore]

from . import constants as c
from ._run.driver import Driver, Metric
from ._run.run import Run
from ._settings.wrappers import innermost

__all__ = ["RunCallback"]


class RunCallback(keras.callbacks.Callback):  # type: ignore[misc]
    """Times and logs ``model.fit``, and stops it at the run's target.

    It logs the optimiser's settings and ``gradient_accumulation_steps``, unless you have. Keras does not
    tell a callback the rest: log ``global_batch_size``, ``seed``, ``train_samples`` and ``eval_samples``.

    Args:
        run: an entered ``Run`` with a target or a ruleset.
        metric: the validation metric that is the quality, such as ``"val_accuracy"``. For a target with
            several metrics, a mapping from each of them to Keras's name.
    """

    def __init__(self, run: Run, metric: Metric) -> None:
        super().__init__()
        self._run = run
        self._driver = Driver(run, metric)
        self._is_started_by_fit = False
        self._has_begun = False
        self._counts_at_batch_begin = False
        self._accumulation = 1
        self._steps_per_call = 1
        self._steps_before_epoch = 0
        self._last_begun = self._last_ended = -1  # the numbers of batches in the epoch

    def on_train_begin(self, logs: Any = None) -> None:
        if not self._is_started_by_fit:  # a loop of the script's own
            self._start(self.model, callbacks=[])
        self._is_started_by_fit = False

    def on_epoch_begin(self, epoch: int, logs: Any = None) -> None:
        steps_per_epoch = self.params.get("steps")
        if not steps_per_epoch and self._steps_per_call > 1 and _counts_a_step_past_the_data():
            raise ValueError(
                f"Keras {keras.__version__} miscounts data without a length under steps_per_execution: "
                "give fit steps_per_epoch"
            )
        self._steps_before_epoch = self._steps_by_optimiser()
        # Only now has BackupAndRestore done its work, wherever it is among the callbacks.
        if not self._has_begun:
            self._has_begun = True
            self._resume(epoch, steps_per_epoch)
        self._last_begun = self._last_ended = -1
        self._driver.begin_epoch()
        self._driver.begin_step()

    def on_train_batch_begin(self, batch: int, logs: Any = None) -> None:
        self._counts_at_batch_begin = True
        self._last_begun = batch
        if steps_per_epoch := self.params.get("steps"):
            self._driver.end_step(min(batch + self._steps_per_call, steps_per_epoch))
        self._stop_if_done()

    def on_train_batch_end(self, batch: int, logs: Any = None) -> None:
        self._last_ended = batch
        if not self._counts_at_batch_begin:  # in a loop of the script's own
            steps = batch + 1
            if steps_per_epoch := self.params.get("steps"):
                steps = min(steps, steps_per_epoch)
            self._driver.end_step(steps)
            self._stop_if_done()

    # Keras waits for the device after every step, unless each callback has this hook as its default.
    on_train_batch_end._is_default = True  # type: ignore[attr-defined]

    def on_test_begin(self, logs: Any = None) -> None:
        self._count_steps_of_a_stream()
        self._driver.begin_evaluation()

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        self._count_steps_of_a_stream()

    def on_test_end(self, logs: Mapping[str, object] | None = None) -> None:
        results = logs or {}
        # fit() shows these metrics with "val_" in front, but this hook gets them without.
        prefixed = {f"val_{name}": value for name, value in results.items()}
        self._driver.end_evaluation({**results, **prefixed})
        self._stop_if_done()

    def on_train_end(self, logs: Any = None) -> None:
        self._driver.finish()

    def _start(self, model: Any, callbacks: Sequence[object]) -> None:
        inner = innermost(model.optimizer)[0]
        self._accumulation = getattr(inner, "gradient_accumulation_steps", None) or 1
        self._steps_per_call = getattr(model, "steps_per_execution", 1)
        settings = {c.GRADIENT_ACCUMULATION_STEPS: self._accumulation}
        # Its function may scale the optimiser's rate or ignore it.
        is_scheduled = any(isinstance(each, keras.callbacks.LearningRateScheduler) for each in callbacks)
        self._driver.start(
            model.optimizer, settings, steps_per_update=self._accumulation, uses_own_rate=not is_scheduled
        )

    def _resume(self, epoch: int, steps_per_epoch: int | None) -> None:
        steps = max(self._steps_before_epoch, epoch * (steps_per_epoch or 0))
        if steps:
            self._driver.resume(steps, steps_per_epoch)
        elif epoch:
            self._run.resume(epochs=epoch)

    def _steps_by_optimiser(self) -> int:
        """``iterations`` counts batches before Keras 3.5, and since then only whole updates."""
        inner = innermost(self.model.optimizer)[0]
        batches = getattr(inner, "_iterations", getattr(inner, "iterations", 0))
        return int(keras.ops.convert_to_numpy(batches))

    def _count_steps_of_a_stream(self) -> None:
        """The optimiser's count is the last resort: it misses the steps that loss scaling skips."""
        if not self._counts_at_batch_begin or self.params.get("steps"):
            return
        if self._steps_per_call > 1:
            self._driver.end_step(self._steps_by_optimiser() - self._steps_before_epoch)
        elif keras.backend.backend() == "tensorflow":  # which begins one batch more than there is
            self._driver.end_step(self._last_ended + 1)
        else:  # which may tell of a batch's end later, from another thread
            self._driver.end_step(self._last_begun + 1)

    def _stop_if_done(self) -> None:
        if self._run.done:
            self.model.stop_training = True


def _counts_a_step_past_the_data() -> bool:
    version = tuple(map(int, keras.__version__.split(".")[:2]))
    return version < (3, 7) and keras.backend.backend() == "tensorflow"


def _starting_the_clock_first(fit: Callable[..., Any]) -> Callable[..., Any]:
    position = list(inspect.signature(fit).parameters).index("callbacks") - 1  # without self

    @functools.wraps(fit)
    def on_the_clock(model: Any, *args: Any, **kwargs: Any) -> Any:
        given = args[position] if len(args) > position else kwargs.get("callbacks")
        callbacks = keras.tree.flatten(getattr(given, "callbacks", given))
        for callback in callbacks:
            if isinstance(callback, RunCallback) and model.compiled:
                callback._start(model, callbacks)
                callback._is_started_by_fit = True
        return fit(model, *args, **kwargs)

    return on_the_clock


# Keras reads the first batches, and splits arrays, before it calls any callback.
keras.Model.fit = _starting_the_clock_first(keras.Model.fit)
