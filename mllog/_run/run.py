"""A whole run's log, in the right order by construction."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from types import MappingProxyType, TracebackType
from typing import Any

from .. import constants as c
from .._checkpoint import Checkpoint
from .._settings.algorithm import SPELLINGS
from .._settings.hyperparameters import new_hyperparameters
from .._target import Judge, Target, read_quality
from .._write import distributed
from .._write.encode import to_plain
from .._write.logger import MLLogger, get_mllogger
from .._write.output import flush_files
from .._write.sigterm import on_sigterm
from .._write.warning import warn
from .ending import ON_SIGTERM, Ending, Stop
from .log import RunLog
from .progress import Progress
from .provenance import provenance
from .rulebook import Rulebook

_ALWAYS_REQUIRED = (c.SEED, c.GLOBAL_BATCH_SIZE, c.GRADIENT_ACCUMULATION_STEPS)
_PHASE_DESCRIPTIONS = {
    "new": "outside `with Run(...)`",
    "init": "during initialisation",
    "ready": "between initialisation and the timed run",
    "timed": "inside `with run.timed()`",
    "stopped": "after the clock has stopped",
    "closed": "after the end of `with Run(...)`",
}


class Run:
    """One training run and its log. Entering it logs the submission's details and starts initialisation::

        target = mllog.Target(at_least=0.96)
        with mllog.Run("resnet", "result_0.txt", org="Acme", platform="box", target=target) as run:
            with run.init():
                run.log_hyperparameters(optimiser, seed=1, global_batch_size=64,
                                        gradient_accumulation_steps=1, train_samples=4000, eval_samples=1000)
            with run.timed():
                while not run.done and run.epoch_num < 20:
                    with run.epoch(samples=4000):
                        train()
                    with run.evaluation():
                        run.report(evaluate())

    An exception or SIGTERM ends the log with an aborted ``run_stop``, and then takes its usual course.
    Initialisation ends by logging the script's git commit and the versions of the loaded frameworks.
    In a distributed job every rank makes the same calls, and only rank 0 writes.
    The file also gets a library's low-level events, if this run was the last to log on that thread.
    A call in the wrong place raises ``RuntimeError``.

    Args:
        benchmark: the benchmark's name in the ruleset.
        path: a file to append the log to; its folder is created. ``{rank}`` in it stands for the rank.
        org: the submitting organisation.
        platform: the system's name.
        division: ``"closed"`` or ``"open"``.
        status: the system's availability, such as ``"onprem"``, ``"cloud"`` or ``"research"``.
        target: the quality to reach. Without it or a ruleset, the run is a success only after ``succeed()``.
        ruleset: a ruleset's name or a rule file. It is logged and gives the target, and the
            hyperparameters are checked just before the clock starts. This imports ``mlaudit``.
        rcp_bypass: whether a batch size without a reference point is only warned of.
        cache_cleared: whether you dropped the system's caches before this run. Nothing here drops them.
        logger: where events go; the shared logger by default. ``MLLogger(stdout=False)`` prints nothing.
        rank: this process's rank, where ``mllog.rank()`` cannot know it.
        all_ranks: whether every rank writes the whole log, each to its own ``{rank}`` file.
        barrier: waits for all ranks; by default with torch.distributed or mpi4py.
        synchronize: waits for the accelerator; by default for PyTorch's.
    """

    def __init__(
        self,
        benchmark: str,
        path: str | os.PathLike[str] | None = None,
        *,
        org: str,
        platform: str,
        division: str = c.CLOSED,
        status: str = c.ONPREM,
        target: Target | None = None,
        ruleset: str | os.PathLike[str] | None = None,
        rcp_bypass: bool = False,
        cache_cleared: bool = False,
        logger: MLLogger | None = None,
        rank: int | None = None,
        all_ranks: bool = False,
        barrier: Callable[[], object] | None = None,
        synchronize: Callable[[], object] | None = None,
    ) -> None:
        if division not in (c.CLOSED, c.OPEN):
            raise ValueError(f"division must be 'closed' or 'open', not {division!r}")
        if not isinstance(target, Target | None):
            raise TypeError(f"target must say its direction, as in mllog.Target(at_least={target!r})")
        if not isinstance(cache_cleared, bool):
            raise TypeError(f"cache_cleared must be True or False, not {cache_cleared!r}")
        self._header = {
            c.SUBMISSION_BENCHMARK: benchmark,
            c.SUBMISSION_DIVISION: division,
            c.SUBMISSION_ORG: org,
            c.SUBMISSION_PLATFORM: platform,
            c.SUBMISSION_STATUS: status,
            c.CACHE_CLEAR: cache_cleared,
        }
        blank = [key for key, value in self._header.items() if value in ("", None)]
        if blank:
            raise ValueError(f"{' and '.join(blank)} cannot be empty")
        self.benchmark = benchmark
        self.division = division
        self.target = target
        self._optimiser_names: Sequence[str] = SPELLINGS.get(benchmark, ())
        self._rulebook: Rulebook | None = None
        if ruleset is not None:
            self._rulebook = Rulebook(ruleset, benchmark, division, target, rcp_bypass=rcp_bypass)
            self._header = {c.SUBMISSION_RULESET: self._rulebook.name, **self._header}
            self.target = self._rulebook.target
            self._optimiser_names = self._rulebook.optimiser_names
        self._log = RunLog(logger or get_mllogger(), path, rank, all_ranks=all_ranks)
        self._barrier = barrier or distributed.barrier
        self._synchronize = synchronize or distributed.synchronize

        self._phase = "new"
        self._pid = os.getpid()
        self._cleanup = ExitStack()
        self._interrupted = False
        self._ending = Ending(has_target=self.target is not None)
        self._hyperparameters: dict[str, Any] = {}
        self._progress = Progress(self._hyperparameters)
        self._evaluation_metadata: dict[str, object] | None = None
        self._judge = Judge(self.target, self._is_met) if self.target else None
        self._other_settings: dict[str, object] = dict(self._header)  # not among the hyperparameters
        self._evaluated_checkpoint: Checkpoint | None = None

    @property
    def done(self) -> bool:
        """Whether to stop training: the target was met, ``succeed()`` was called, or the log has ended."""
        return self._ending.has_succeeded or self._log.outcome is not None

    @property
    def outcome(self) -> str | None:
        """The status in ``run_stop``, ``"success"`` or ``"aborted"``; None until then."""
        return self._log.outcome

    @property
    def hyperparameters(self) -> Mapping[str, Any]:
        """What ``log_hyperparameters`` has logged so far, as the log has it. The same on every rank."""
        return MappingProxyType(self._hyperparameters)

    @property
    def epoch_num(self) -> int:
        """The number of epochs begun."""
        return self._progress.epochs

    @property
    def samples_count(self) -> int:
        """The number of samples trained on, over all ranks."""
        return self._progress.samples

    @property
    def rank(self) -> int:
        return self._log.rank

    def __enter__(self) -> Run:
        self._require_phase("entering a Run", "new")
        self._pid = os.getpid()
        if self._log.is_written_here:
            self._log.open()
        self._cleanup.callback(self._log.close)
        self._cleanup.enter_context(on_sigterm(self._end_on_sigterm))
        self._phase = "init"
        for key, value in self._header.items():
            self._log.write(c.POINT_IN_TIME, key, value)
        self._log.write(c.INTERVAL_START, c.INIT_START)
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        with self._cleanup:
            self._end_at_once(self._ending.on_leaving(error))
            self._phase = "closed"

    @contextmanager
    def init(self) -> Iterator[None]:
        """Untimed set-up: build and compile the model, and log hyperparameters. The data is off limits.

        Leaving it waits for the device and for all ranks, and logs ``init_stop``. Without this block,
        initialisation lasts until ``timed()``.
        """
        self._require_phase("init()", "init")
        with self._abort_on_error():
            yield
            self._end_init()

    @contextmanager
    def timed(self) -> Iterator[None]:
        """The clock. It starts and stops only when the device and all ranks are ready.

        The status is ``success`` if the target was met inside the block, and ``aborted`` otherwise.

        Raises:
            mlaudit.HyperparameterError: the run's ruleset would refuse its hyperparameters.
        """
        with self._timed(is_configured=True):
            yield

    @contextmanager
    def _timed(self, *, is_configured: bool) -> Iterator[None]:
        """A framework may touch the data before it has made its optimiser."""
        self._require_phase("timed()", "init", "ready")
        with self._abort_on_error():
            self._check_settings(complete=is_configured)
            self._end_init()
            self._wait_for_all()
            self._phase = "timed"
            self._log.write_unless_stopped(c.INTERVAL_START, c.RUN_START)
            yield
            self._wait_for_all()
            self._stop(self._ending.after_training())

    @contextmanager
    def epoch(self, *, samples: int | None = None) -> Iterator[int]:
        """One pass over the data; yields its number, from 1. ``samples`` are counted when it ends."""
        self._require_phase("epoch()", "timed")
        self._progress.epochs += 1
        if samples is not None:
            self._progress.counts_samples = True

        def end() -> None:
            if samples is not None:
                self.advance(samples)
            at_stop = self._progress.as_metadata()
            self._log.write_unless_stopped(c.INTERVAL_END, c.EPOCH_STOP, metadata=at_stop)

        self._log.write_unless_stopped(c.INTERVAL_START, c.EPOCH_START, metadata=self._progress.as_metadata())
        with self._ending_with(end):
            yield self._progress.epochs

    @contextmanager
    def block(self, *, samples: int | None = None, epochs: int | None = None) -> Iterator[None]:
        """The training between two evaluations.

        ``samples`` are counted when it ends. With ``epochs`` it spans that many whole epochs, which need
        no ``epoch()`` blocks of their own.
        """
        self._require_phase("block()", "timed")
        if epochs is not None and epochs < 1:
            raise ValueError(f"a block spans at least one epoch, not {epochs}")
        epochs_before = self._progress.epochs
        if samples is not None:
            self._progress.counts_samples = True
        at_start: dict[str, object]
        if epochs is None:
            at_start = {c.SAMPLES_COUNT: self.samples_count}
        else:
            at_start = self._progress.as_metadata()
            at_start[c.FIRST_EPOCH_NUM] = epochs_before + 1
            at_start[c.EPOCH_COUNT] = epochs

        def end() -> None:
            if samples is not None:
                self.advance(samples)
            if epochs is not None and self._progress.epochs == epochs_before:  # no epoch() has counted them
                self._progress.epochs += epochs
            at_stop = at_start | self._progress.as_metadata()
            self._log.write_unless_stopped(c.INTERVAL_END, c.BLOCK_STOP, metadata=at_stop)

        self._log.write_unless_stopped(c.INTERVAL_START, c.BLOCK_START, metadata=at_start)
        with self._ending_with(end):
            yield

    @contextmanager
    def evaluation(self, **metadata: object) -> Iterator[None]:
        """An evaluation; ``report()`` its result inside.

        Its events carry ``samples_count`` and ``epoch_num`` where they are known, and any ``metadata``,
        which may replace them. Without epochs, ``epoch_num`` is ``samples_count / train_samples``.

        With ``checkpoint=``, from ``checkpoint()``, it has that one's place in the training, and ``run_stop``
        is dated back to the earliest checkpoint that meets the target.
        """
        self._require_phase("evaluation()", "timed")
        checkpoint = metadata.get("checkpoint")
        if isinstance(checkpoint, Checkpoint):
            del metadata["checkpoint"]
            self._evaluated_checkpoint = checkpoint
            fields = {**checkpoint.position, **metadata}
        else:  # such as a file's name, which is metadata like any other
            fields = self._progress.as_metadata() | metadata
        self._evaluation_metadata = fields

        def end() -> None:
            self._log.write_unless_stopped(c.INTERVAL_END, c.EVAL_STOP, metadata=fields)

        self._log.write_unless_stopped(c.INTERVAL_START, c.EVAL_START, metadata=fields)
        try:
            with self._ending_with(end):
                yield
        finally:
            self._evaluation_metadata = None
            self._evaluated_checkpoint = None

    def checkpoint(self) -> Checkpoint:
        """Note the time and the training so far, for an ``evaluation()`` after training has ended.

        Call it after the block or epoch whose weights are saved. Only some benchmarks evaluate in this way.
        """
        self._require_phase("checkpoint()", "timed")
        if self._rulebook and not self._rulebook.allows_checkpoints:
            raise RuntimeError(f"the rules put the evaluations of {self.benchmark} on the clock")
        self._wait_for_all()
        return Checkpoint(time.time_ns() // 1_000_000, self._progress.as_metadata())

    def resume(self, *, samples: int | None = None, epochs: int = 0) -> None:
        """Count on from the training that a restored model has behind it.

        That training is not on the clock, so the rules refuse the run, and its status will be ``aborted``.
        """
        self._require_phase("resume()", "init", "ready", "timed")
        if samples is not None:
            self.advance(samples)
        self._progress.epochs += epochs
        self._ending.is_resumed = True
        behind = f"{epochs} epochs" if samples is None else f"{samples} samples"
        self._log.write(c.POINT_IN_TIME, c.RESUMED_FROM, self._progress.as_metadata())
        warn(f"this run is resumed after {behind}, which are not on its clock: the rules refuse it")

    def track(self, *, train_step_time: float, **statistics: object) -> None:
        """Log the seconds that a step of the optimiser takes, and any other figures, as ``tracked_stats``."""
        self._require_phase("track()", "timed")
        value = {"train_step_time": train_step_time, **statistics}
        self._log.write_unless_stopped(c.POINT_IN_TIME, c.TRACKED_STATS, value, self._progress.as_metadata())

    def advance(self, samples: int) -> None:
        """Count samples trained on, over all ranks. It logs nothing, so it is cheap enough for each step."""
        if samples < 0:
            raise ValueError(f"samples cannot be negative: {samples}")
        self._progress.samples += int(samples)
        self._progress.counts_samples = True

    def report(self, quality: object, *, metric: str | None = None, **metadata: object) -> bool:
        """Log an evaluation's result under the target's key, and return ``done``.

        ``quality`` is a number or a mapping of metrics, and must be the same on every rank. Where the
        rules want an event for each metric, call this once for each, with its name as ``metric``.
        """
        self._require_phase("report()", "timed")
        key = self.target.key if self.target else c.EVAL_ACCURACY
        value = read_quality(quality, key)
        if isinstance(value, dict) and self._rulebook and self._rulebook.wants_each_metric_apart:
            for name, number in value.items():
                self.report(number, metric=name, **metadata)
            return self.done
        if self._evaluation_metadata is None:
            fields = self._progress.as_metadata() | metadata
        else:
            fields = self._evaluation_metadata | metadata
        if metric is not None:
            fields[c.METRIC] = metric
        self._log.write_unless_stopped(c.POINT_IN_TIME, key, value, fields)
        if self._judge is not None:
            # As text, because the script's metadata need not be hashable.
            position = repr([fields.get(c.SAMPLES_COUNT), fields.get(c.EPOCH_NUM), fields.get(c.STEP_NUM)])
            if self._judge.accepts(value, metric, position):
                self._ending.note_success(self._evaluated_checkpoint)
        return self.done

    def succeed(self) -> None:
        """Declare a run without a target a success. With a target, only the reported quality decides."""
        self._require_phase("succeed()", "timed")
        if self.target is not None:
            raise RuntimeError("this run has a target, so only report() can make it a success")
        self._ending.note_success()

    def log_hyperparameters(
        self, /, *sources: object, rename: Mapping[str, str] | None = None, **values: object
    ) -> None:
        """Log settings, including ``seed``, ``train_samples`` and ``eval_samples``, once each.

        An optimiser gives ``opt_name``, its peak rate as ``opt_base_learning_rate``, and any betas, epsilon,
        momentum and weight decay. A wrapper stands for the optimiser inside it. A setting on which parameter
        groups disagree is left out, but groups without weight decay are ignored. A PEFT model gives
        ``lora_rank``, ``lora_alpha`` and ``lora_dropout``.

        With a ruleset, or a dotted name in ``rename``, nested entries are logged under dotted names.
        Otherwise each nested section is one value.

        Args:
            sources: mappings, dataclasses, argparse namespaces, PEFT models, DeepSpeed engines, and PyTorch
                or Keras optimisers. Build an optimiser's scheduler first.
            rename: the log's key for a name in the sources, as in ``{"lr": "opt_base_learning_rate"}``.
                A dotted name reaches into a nested source.
            values: more settings. Within one call, a later value replaces an earlier one.

        Raises:
            ValueError: an earlier call logged another value for a key.
            mlaudit.HyperparameterError: the clock runs, and the run's ruleset refuses a value.
        """
        self._require_phase("log_hyperparameters()", "init", "ready", "timed", "stopped")
        recognise = self._rulebook.settings_in if self._rulebook else None
        settings = new_hyperparameters(
            sources, rename or {}, values, self._hyperparameters, recognise, self._optimiser_names
        )
        for key, value in settings.items():
            self._hyperparameters[key] = value
            self._log.write(c.POINT_IN_TIME, key, value)
        if settings and self._phase == "timed":
            self._check_settings(complete=False)

    def event(
        self,
        key: str,
        value: object = None,
        metadata: Mapping[str, object] | None = None,
        *,
        all_ranks: bool = False,
    ) -> None:
        """Log any other event, even after the clock has stopped. With ``all_ranks``, each rank logs it."""
        self._require_phase("event()", "init", "ready", "timed", "stopped")
        if self._rulebook and self._phase in ("init", "ready"):
            self._other_settings[key] = to_plain(value, key)
        if all_ranks:
            self._log.open()
            metadata = {"rank": self.rank, **(metadata or {})}
        self._log.write(c.POINT_IN_TIME, key, value, metadata, all_ranks=all_ranks)

    def _require_phase(self, call: str, *phases: str) -> None:
        if self._phase in phases:
            return
        # After a SIGTERM that the script survives, its loop must be able to wind down.
        if self._interrupted and self._phase != "closed":
            return
        expected = _PHASE_DESCRIPTIONS[phases[0]]
        actual = _PHASE_DESCRIPTIONS[self._phase]
        raise RuntimeError(f"{call} belongs {expected}, but was called {actual}")

    def _wait_for_all(self) -> None:
        self._synchronize()
        self._barrier()

    def _end_init(self) -> None:
        if self._phase == "init":
            self._log_provenance()
            self._wait_for_all()
            self._phase = "ready"
            self._log.write_unless_stopped(c.INTERVAL_END, c.INIT_STOP)

    def _log_provenance(self) -> None:
        """By now the frameworks are loaded, and the script has logged any such key itself."""
        if not self._log.is_written_here:
            return
        found = provenance()
        if "code_commit" in self._log.keys:  # which may be of another checkout
            found.pop("code_dirty", None)
        for key, value in found.items():
            if key not in self._log.keys:
                self._log.write_unless_stopped(c.POINT_IN_TIME, key, value)

    def _check_settings(self, *, complete: bool) -> None:
        if self._rulebook:
            settings = self._other_settings | self._hyperparameters
            self._rulebook.check(settings, complete=complete, warns=self.rank == 0)
        missing = [key for key in _ALWAYS_REQUIRED if key not in self._hyperparameters]
        if complete and missing:
            warn(f"the clock starts without {', '.join(missing)}: see run.log_hyperparameters()")

    def _is_met(self, quality: object) -> bool:
        if self._rulebook:
            return self._rulebook.is_met(quality, self._hyperparameters)
        return self.target is not None and self.target.met_by(quality)

    @contextmanager
    def _ending_with(self, end: Callable[[], None]) -> Iterator[None]:
        """A script that exits once the target is met has finished its interval too."""
        try:
            yield
        except SystemExit as error:
            if self._ending.is_exit_at_target(error):
                end()
            raise
        end()

    @contextmanager
    def _abort_on_error(self) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            self._end_at_once(self._ending.on_leaving(error))
            raise

    def _end_on_sigterm(self) -> None:
        self._end_at_once(ON_SIGTERM)
        flush_files()  # the signal's default action runs no exit handler

    def _end_at_once(self, stop: Stop) -> None:
        """With no barrier: the other ranks may never come."""
        # A forked data loader inherits the signal handler, and its end is not the run's.
        if os.getpid() == self._pid and self._log.outcome is None:
            self._interrupted = True
            self._stop(stop)

    def _stop(self, stop: Stop) -> None:
        if self._log.outcome is not None:
            return
        self._phase = "stopped"
        if stop.checkpoint:
            self._log.stop(stop.status, {**stop.why, **stop.checkpoint.position}, stop.checkpoint.time_ms)
        else:
            self._log.stop(stop.status, {**stop.why, **self._progress.as_metadata()}, time_ms=None)
