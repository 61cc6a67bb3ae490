"""What the framework adapters share: a ``Run`` driven by callbacks in place of ``with`` blocks."""

import math
import time
from collections.abc import Mapping, Sized
from contextlib import ExitStack
from typing import NamedTuple

from .. import constants as c
from .._settings.optimiser import read_optimiser
from .._target import Target
from .._write.warning import ask_for, warn
from .run import Run

Metric = str | Mapping[str, str]


class _Moment(NamedTuple):
    time_ms: int
    steps: int


class Driver:
    """Logs the training between evaluations as blocks, since frameworks may evaluate within an epoch."""

    def __init__(self, run: Run, metric: Metric) -> None:
        if run.target is None:
            raise ValueError("the callback needs a Run with a target or a ruleset, to know when to stop")
        _check_metric(metric, run.target)
        self._run = run
        self._metric = metric
        self._clock = ExitStack()  # holds run.timed()
        self._interval = ExitStack()  # holds the open block or evaluation
        self._interval_kind: str | None = None
        self._started = False
        self._awaits_settings = False  # the clock runs, and start() is still to come
        self._block_began = _Moment(0, 0)
        self._steps_per_update = 1
        self._steps = 0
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
        _warn_of_differences(known, settings)

    def ask_for(self, key: str, reason: str) -> None:
        if key not in self._run.hyperparameters:
            ask_for(key, reason)

    def start_clock_early(self, settings: Mapping[str, object]) -> None:
        """For a framework that is about to touch the data, and has no optimiser yet."""
        self.fill_in(settings)
        self._clock.enter_context(self._run._timed(is_configured=False))
        self._started = True
        self._awaits_settings = True

    def start(
        self,
        optimiser: object,
        settings: Mapping[str, object],
        *,
        steps_per_update: int,
        uses_own_rate: bool = True,
    ) -> None:
        known = self._run.hyperparameters  # a view, which gains what fill_in() logs
        self.fill_in(settings)
        if optimiser is not None:
            self.fill_in(
                read_optimiser(optimiser, known, self._run._optimiser_names, uses_own_rate=uses_own_rate)
            )
        if c.GLOBAL_BATCH_SIZE not in known:
            raise ValueError(
                "call run.log_hyperparameters(global_batch_size=...) first: it counts the samples"
            )
        self._steps_per_update = steps_per_update
        self._samples_per_step = known[c.GLOBAL_BATCH_SIZE] / steps_per_update
        if self._awaits_settings:
            self._awaits_settings = False
            self._run._check_settings(complete=True)
        else:
            self._clock.enter_context(self._run.timed())
            self._started = True

    def resume(self, steps: int, steps_per_epoch: float | None) -> None:
        """Count on from the steps that the framework has behind it, if it has any."""
        if not steps or not self.running:
            return
        if steps_per_epoch and math.isfinite(steps_per_epoch):
            epochs, steps = divmod(steps, int(steps_per_epoch))
            self._steps_in_epoch = int(steps_per_epoch)
            samples_of_one, passes_of_one = self._position()
            self._earlier_samples, self._earlier_epochs = epochs * samples_of_one, epochs * passes_of_one
        self._steps_in_epoch = steps
        samples, _ = self._position()
        self._run.resume(samples=samples)

    def begin_epoch(self) -> None:
        self._earlier_samples, self._earlier_epochs = self._position()
        self._steps_in_epoch = 0

    def begin_step(self) -> None:
        if self.running and self._interval_kind != "block":
            self._end_interval()
            self._interval.enter_context(self._run.block(samples=0))  # end_step() adds the samples
            self._interval_kind = "block"
            self._block_began = self._now()

    def end_step(self, steps_in_epoch: int | None = None) -> None:
        new_steps = 1 if steps_in_epoch is None else steps_in_epoch - self._steps_in_epoch
        self._steps_in_epoch += new_steps
        self._steps += new_steps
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

    def _now(self) -> _Moment:
        return _Moment(time.time_ns() // 1_000_000, self._steps)

    def _track_step_time(self) -> None:
        self._run._synchronize()
        began, now = self._block_began, self._now()
        updates = (now.steps - began.steps) / self._steps_per_update
        if updates and now.time_ms > began.time_ms:
            self._run.track(train_step_time=(now.time_ms - began.time_ms) / 1000 / updates)

    def _end_interval(self) -> None:
        if self._interval_kind == "block" and self._run._rulebook and self.running:
            self._track_step_time()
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


def _warn_of_differences(logged: Mapping[str, object], used: Mapping[str, object]) -> None:
    """A value that was copied from the rules into the log says nothing of the training."""
    for key, value in used.items():
        stated = logged.get(key)
        are_numbers = isinstance(value, int | float) and isinstance(stated, int | float)
        differs = are_numbers and not math.isclose(value, stated, rel_tol=1e-6)  # type: ignore[arg-type]
        if differs or (key == c.OPT_NAME and stated != value):
            warn(f"{key} is logged as {stated}, but the framework uses {value}")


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
    return length_of(getattr(loader, "dataset", None))


def length_of(data: object) -> int | None:
    try:
        return len(data) if isinstance(data, Sized) else None
    except TypeError:  # wrappers define __len__ whether or not what they wrap does
        return None
