"""What the framework adapters share: a ``Run`` driven by callbacks in place of ``with`` blocks."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sized
from contextlib import ExitStack

from . import constants as c
from ._optimiser import read_optimiser
from ._run import Run
from ._target import Target

Metric = str | Mapping[str, str]


class Driver:
    """Logs the training between evaluations as blocks, since frameworks may evaluate within an epoch."""

    def __init__(self, run: Run, metric: Metric) -> None:
        if run.target is None:
            raise ValueError("the callback needs a Run with a target, to know when to stop")
        _check_metric(metric, run.target)
        self._run = run
        self._metric = metric
        self._clock = ExitStack()  # holds run.timed()
        self._interval = ExitStack()  # holds the open block or evaluation
        self._interval_kind: str | None = None
        self._started = False
        self._samples_per_step = 0.0
        self._steps_in_epoch = 0  # the framework's epoch, which need not be one pass
        self._earlier_samples = 0
        self._earlier_epochs = 0.0

    @property
    def running(self) -> bool:
        return self._started and self._run.outcome is None

    @property
    def metric_names(self) -> set[str]:
        if isinstance(self._metric, str):
            return {self._metric}
        return set(self._metric.values())

    def fill_in(self, settings: Mapping[str, object]) -> None:
        """Log what the framework knows, unless the script has logged it."""
        known = self._run.hyperparameters
        unlogged = {key: value for key, value in settings.items() if value is not None and key not in known}
        self._run.log_hyperparameters(unlogged)

    def start(self, optimiser: object, settings: Mapping[str, object], *, steps_per_update: int) -> None:
        known = self._run.hyperparameters  # a view, which gains what fill_in() logs
        self.fill_in(settings)
        if optimiser is not None:
            self.fill_in(read_optimiser(optimiser, known))
        if c.GLOBAL_BATCH_SIZE not in known:
            raise ValueError(
                "call run.log_hyperparameters(global_batch_size=...) first: it counts the samples"
            )
        self._samples_per_step = known[c.GLOBAL_BATCH_SIZE] / steps_per_update
        self._clock.enter_context(self._run.timed())
        self._started = True

    def begin_epoch(self) -> None:
        self._earlier_samples, self._earlier_epochs = self._position()
        self._steps_in_epoch = 0

    def begin_step(self) -> None:
        if self.running and self._interval_kind != "block":
            self._end_interval()
            self._interval.enter_context(self._run.block(samples=0))  # end_step() adds the samples
            self._interval_kind = "block"

    def end_step(self, steps_in_epoch: int | None = None) -> None:
        if steps_in_epoch is None:
            self._steps_in_epoch += 1
        else:
            self._steps_in_epoch = steps_in_epoch
        samples, _ = self._position()
        new_samples = max(0, samples - self._run.samples_count)
        self._run.advance(new_samples)

    def begin_evaluation(self) -> None:
        if self.running and self._interval_kind != "evaluation":
            self._end_interval()
            samples, epochs = self._position()
            position: dict[str, object] = {c.SAMPLES_COUNT: samples}
            if self._run.hyperparameters.get(c.TRAIN_SAMPLES):
                position[c.EPOCH_NUM] = int(epochs) if epochs.is_integer() else epochs
            self._interval.enter_context(self._run.evaluation(**position))
            self._interval_kind = "evaluation"

    def end_evaluation(self, results: Mapping[str, object]) -> None:
        """Report the quality. At the target the clock stops at once, before any checkpoint is saved."""
        if not self.running:
            return
        missing = self.metric_names - results.keys()
        if missing:
            raise ValueError(
                f"the evaluation gave no {', '.join(sorted(missing))}; it gave {', '.join(sorted(results))}"
            )
        self.begin_evaluation()
        if isinstance(self._metric, str):
            self._run.report(results[self._metric])
        else:
            self._run.report({metric: results[name] for metric, name in self._metric.items()})
        self._end_interval()
        if self._run.done:
            self.finish()

    def finish(self) -> None:
        self._end_interval()
        self._clock.close()

    def fail(self, error: BaseException) -> None:
        self._clock.__exit__(type(error), error, error.__traceback__)

    def _end_interval(self) -> None:
        self._interval_kind = None
        self._interval.close()

    def _position(self) -> tuple[int, float]:
        """Samples and epochs so far. A framework's epoch may be any number of steps."""
        samples = round(self._steps_in_epoch * self._samples_per_step)
        train_samples = self._run.hyperparameters.get(c.TRAIN_SAMPLES)
        epochs = 0.0
        if train_samples and samples:
            steps_per_pass = train_samples / self._samples_per_step
            # A short last batch may be dropped or kept: either way, it is one whole pass.
            if self._steps_in_epoch in (math.floor(steps_per_pass), math.ceil(steps_per_pass)):
                samples = min(samples, train_samples)
                epochs = 1.0
            else:
                epochs = samples / train_samples
        return self._earlier_samples + samples, self._earlier_epochs + epochs


def _check_metric(metric: Metric, target: Target) -> None:
    """``metric`` must give the framework's name for each of the target's metrics."""
    named = set() if isinstance(metric, str) else set(metric)
    if not target.metrics:
        if named:
            raise ValueError(f"for this target, metric must be one name, not {metric!r}")
    elif not target.metrics.issubset(named):
        example = dict.fromkeys(sorted(target.metrics), "...")
        raise ValueError(f"for this target, metric must be {example}, not {metric!r}")


def dataset_size(loader: object) -> int | None:
    """The length of a PyTorch data loader's data set, if it has one."""
    dataset = getattr(loader, "dataset", None)
    try:
        return len(dataset) if isinstance(dataset, Sized) else None
    except TypeError:  # wrappers define __len__ whether or not what they wrap does
        return None
