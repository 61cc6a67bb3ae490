"""What the framework adapters share: a ``Run`` driven by callbacks in place of ``with`` blocks."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sized
from contextlib import ExitStack

from . import constants as c
from ._hyperparameters import read_optimiser
from ._run import Run

Metric = str | Mapping[str, str]


class Driver:
    """Logs the training between evaluations as blocks, since frameworks may evaluate within an epoch."""

    def __init__(self, run: Run, metric: Metric) -> None:
        if run.target is None:
            raise ValueError("the callback needs a Run with a target, to know when to stop")
        named = frozenset() if isinstance(metric, str) else frozenset(metric)
        if not named >= run.target.metrics or bool(named) != bool(run.target.metrics):
            wanted = dict.fromkeys(sorted(run.target.metrics), "...") or "one name"
            raise ValueError(f"for this target, metric must be {wanted}, not {metric!r}")
        self._run = run
        self._metric = metric
        self._clock = ExitStack()
        self._interval = ExitStack()
        self._inside: str | None = None
        self._started = False
        self._samples_per_step = 0.0
        self._steps = 0  # of the framework's present epoch
        self._earlier_samples = 0
        self._earlier_epochs = 0.0

    @property
    def running(self) -> bool:
        return self._started and self._run.outcome is None

    @property
    def metric_names(self) -> set[str]:
        return {self._metric} if isinstance(self._metric, str) else set(self._metric.values())

    def fill_in(self, settings: Mapping[str, object]) -> None:
        """Log what the framework knows, unless the script has logged it."""
        known = self._run.hyperparameters
        self._run.log_hyperparameters({k: v for k, v in settings.items() if v is not None and k not in known})

    def start(self, optimiser: object, settings: Mapping[str, object], *, steps_per_update: int) -> None:
        known = self._run.hyperparameters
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
        self._steps = 0

    def begin_step(self) -> None:
        if self.running and self._inside != "block":
            self._leave()
            self._interval.enter_context(self._run.block(samples=0))
            self._inside = "block"

    def end_step(self, steps_in_epoch: int | None = None) -> None:
        self._steps = self._steps + 1 if steps_in_epoch is None else steps_in_epoch
        self._run.advance(max(0, self._position()[0] - self._run.samples_count))

    def begin_evaluation(self) -> None:
        if self.running and self._inside != "evaluation":
            self._leave()
            samples, epochs = self._position()
            position: dict[str, object] = {c.SAMPLES_COUNT: samples}
            if self._run.hyperparameters.get(c.TRAIN_SAMPLES):
                position[c.EPOCH_NUM] = int(epochs) if epochs.is_integer() else epochs
            self._interval.enter_context(self._run.evaluation(**position))
            self._inside = "evaluation"

    def end_evaluation(self, results: Mapping[str, object]) -> None:
        """Report the quality. At the target the clock stops at once, before any checkpoint is saved."""
        if not self.running:
            return
        if missing := self.metric_names - results.keys():
            raise ValueError(
                f"the evaluation gave no {', '.join(sorted(missing))}; it gave {', '.join(sorted(results))}"
            )
        self.begin_evaluation()
        if isinstance(self._metric, str):
            self._run.report(results[self._metric])
        else:
            self._run.report({metric: results[name] for metric, name in self._metric.items()})
        self._leave()
        if self._run.done:
            self.finish()

    def finish(self) -> None:
        self._leave()
        self._clock.close()

    def fail(self, error: BaseException) -> None:
        self._clock.__exit__(type(error), error, error.__traceback__)

    def _leave(self) -> None:
        self._inside = None
        self._interval.close()

    def _position(self) -> tuple[int, float]:
        """Samples and epochs so far. A framework's epoch may be any number of steps."""
        samples = round(self._steps * self._samples_per_step)
        size = self._run.hyperparameters.get(c.TRAIN_SAMPLES)
        epochs = 0.0
        if size and samples:
            steps = size / self._samples_per_step
            if self._steps in (
                math.floor(steps),
                math.ceil(steps),
            ):  # one pass; a short batch dropped or kept
                samples, epochs = min(samples, size), 1.0
            else:
                epochs = samples / size
        return self._earlier_samples + samples, self._earlier_epochs + epochs


def dataset_size(loader: object) -> int | None:
    """The length of a PyTorch data loader's data set, if it has one."""
    dataset = getattr(loader, "dataset", None)
    try:
        return len(dataset) if isinstance(dataset, Sized) else None
    except TypeError:  # wrappers define __len__ whether or not what they wrap does
        return None
