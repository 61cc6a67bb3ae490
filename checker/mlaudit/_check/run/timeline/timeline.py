"""Follows a run's work through its log, in bounded memory."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property

from mlaudit._base.dates import MINUTE_MS
from mlaudit._base.numbers import as_finite, as_non_negative, safe_ratio
from mlaudit._base.sampling import EvenSample
from mlaudit._check.run.clock import Clock
from mlaudit._check.run.context import RunContext
from mlaudit._check.run.history import EventsByKey, History
from mlaudit._check.run.quality import QualityTracker
from mlaudit._model.event import Event
from mlaudit._model.report import MOST_EVALUATIONS, Stretch, TimeSplit
from mlaudit._readers import has_loose_marks
from mlaudit._rules.benchmark import BATCH_SIZE

from .milestones import Milestone, at_checkpoints, at_evaluations, origin
from .order import Track, on_same_clock
from .pace import stretches_between
from .phases import Phases
from .queued_steps import with_queued_steps_ended
from .step_rates import StepRates
from .work import BLOCK_KEYS, EVALUATION_MARKS, OLD_TRAINING_STARTS, TRAINING_KEYS, in_log_order, place_in_log


class Timeline:
    """What is derived from the events is worked out once, so ask for it only after the last `add`."""

    def __init__(
        self, context: RunContext, history: History, clock: Clock, quality: QualityTracker | None
    ) -> None:
        self._context = context
        self._history = history
        self._clock = clock
        self._quality = quality
        self._target = context.rules.target
        self._keys = {*TRAINING_KEYS, *EVALUATION_MARKS, *(self._target.keys if self._target else ())}
        self._blocks: EvenSample[Event] = EvenSample(MOST_EVALUATIONS)
        self._eval_starts: EvenSample[Event] = EvenSample(MOST_EVALUATIONS)
        self.is_dated_back = self._target is not None and self._target.off_clock
        self._has_loose_marks = has_loose_marks(context.ruleset)
        self.phases = Phases()
        self.rates = StepRates()
        self.latest_ms = 0.0  # of all work, also after run_stop
        # Of the work that is logged between the first run_start and run_stop:
        self.first_work: Event | None = None
        self.training = Track()
        self.evaluation = Track()

    def add(self, piece: EventsByKey) -> None:
        """Call once the history and the clock have that piece."""
        steps = self.rates.add(piece, as_finite(self._context.settings.get(BATCH_SIZE)))
        work = in_log_order(piece, self._keys)
        if not work:
            return
        marks = with_queued_steps_ended(work, steps) if steps else work
        self.phases.add(
            in_log_order(piece, [*self._keys, *OLD_TRAINING_STARTS]) if self._has_loose_marks else marks
        )
        self.latest_ms = max(self.latest_ms, *[event.time_ms for event in work])
        on_the_clock = self._between_start_and_stop(work)
        if on_the_clock and self.first_work is None:
            self.first_work = on_the_clock[0]
        training = [event for event in on_the_clock if event.key in TRAINING_KEYS]
        if not self.is_dated_back:
            self._eval_starts.extend([event for event in marks if event.key == "eval_start"])
            self.training.add(training)
            self.evaluation.add([event for event in on_the_clock if event.key not in TRAINING_KEYS])
            return
        self._blocks.extend([event for event in training if event.key in BLOCK_KEYS])
        # Once checkpoints are evaluated, any event may be dated back.
        if evaluating := self._history.first("eval_start"):
            training = training[: bisect_left(training, place_in_log(evaluating), key=place_in_log)]
        self.training.add(training)

    def _between_start_and_stop(self, work: list[Event]) -> list[Event]:
        start = self._history.first("run_start")
        stop = self._clock.stop
        if start is None:
            return []
        first = bisect_left(work, place_in_log(start), key=place_in_log)
        end = bisect_left(work, place_in_log(stop), key=place_in_log) if stop else len(work)
        return on_same_clock(work[first:end], start)

    @cached_property
    def counted(self) -> Milestone | None:
        """The evaluation that gives the run's amount of training."""
        measurement = self._quality.counted(self._clock.stop) if self._quality else None
        if measurement is None or measurement.amount is None:
            return None
        return Milestone(measurement.event, measurement.amount)

    @cached_property
    def axis(self) -> str:
        """The field in which this log counts its training. Empty if it does not."""
        if self.counted is None or self._target is None:
            return ""
        fields = self.counted.event.fields
        return next(axis for axis in self._target.axes if axis in fields)

    @cached_property
    def samples_per_unit(self) -> float | None:
        benchmark = self._context.rules.benchmark
        if benchmark is None or self.counted is None:
            return None
        return benchmark.samples_per_unit(self.axis, self.counted.amount, self._context.settings)

    @cached_property
    def progress(self) -> list[Milestone]:
        """From run_start on. Empty where the log has no clock, or does not count its training."""
        start = self._clock.start
        if start is None or not self.axis:
            return []
        if self.is_dated_back:
            milestones = at_checkpoints(self._blocks.items(), self.axis)
        else:
            measurements = self._quality.measurements.items() if self._quality else []
            milestones = at_evaluations(
                measurements, self._eval_starts.items(), self.axis, start, self._clock.stop
            )
        return [origin(start, milestones, self.axis), *milestones]

    @cached_property
    def stretches(self) -> tuple[Stretch, ...]:
        return stretches_between(self.progress, self.phases) if self.progress else ()

    @property
    def counted_stretches(self) -> Sequence[Stretch]:
        """Those whose amounts are right. Round 0.5 counts its epochs from -1, 0 or 1."""
        return self.stretches[1:] if self._has_loose_marks else self.stretches

    @property
    def stretches_on_the_clock(self) -> Sequence[Stretch]:
        """Where run_stop is dated back, training went on beyond the checkpoint that counts."""
        if not self.is_dated_back or self.counted is None:
            return self.counted_stretches
        lines = {each.event.line for each in self.progress if each.amount <= self.counted.amount}
        return [each for each in self.counted_stretches if each.to_line in lines]

    @cached_property
    def samples(self) -> float | None:
        """How many were trained on until the evaluation that counts."""
        if self.counted is None or self.samples_per_unit is None or not self.progress:
            return None
        return as_non_negative((self.counted.amount - self.progress[0].amount) * self.samples_per_unit)

    def split(self, *, has_converged: bool) -> TimeSplit:
        init = self._clock.init_ms()
        init_s = _seconds(init[1] - init[0]) if init else None
        start, minutes = self._clock.start, self._clock.minutes()
        if start is None or minutes is None:
            return TimeSplit(init_s=init_s)
        samples = self.samples if has_converged else None  # a failed run has trained on beyond its last count
        phases = self.phases
        if not phases.shows_training and not phases.shows_evaluation:
            return TimeSplit(init_s=init_s, samples=samples)
        run_ms = minutes * MINUTE_MS
        by_start, by_stop = phases.at([start.time_ms, start.time_ms + run_ms])
        eval_ms = by_stop.eval_ms - by_start.eval_ms
        other_ms = run_ms - eval_ms - (by_stop.train_ms - by_start.train_ms)
        eval_s = _seconds(eval_ms) if phases.shows_evaluation else None
        other_s = _seconds(other_ms) if phases.shows_training else None
        train_s = _seconds(run_ms - 1000 * (eval_s or 0) - 1000 * (other_s or 0))
        return TimeSplit(
            init_s=init_s,
            train_s=train_s,
            eval_s=eval_s,
            other_s=other_s,
            samples_per_s=safe_ratio(samples, train_s),
            samples=samples,
        )


def _seconds(milliseconds: float) -> float:
    """Without the noise of adding up floats."""
    return max(0.0, round(milliseconds / 1000, 4))
