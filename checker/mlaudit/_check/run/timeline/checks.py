"""Holds a run's timeline against itself. A fault that explains the others is the only one reported."""

from mlaudit._base.dates import format_seconds, is_date
from mlaudit._base.numbers import as_finite, safe_ratio
from mlaudit._check.run.clock import Clock
from mlaudit._check.run.context import RunContext
from mlaudit._check.run.facts import FastStretch, Launch, TimelineFacts
from mlaudit._check.run.history import History
from mlaudit._model.event import Event
from mlaudit._model.faults import Circumstance
from mlaudit._model.report import TimeSplit
from mlaudit._readers import LauncherStamps, Stamp
from mlaudit._rules.benchmark import BATCH_SIZE

from . import ends, order, second_clocks
from .pace import can_tell_fast_from_usual, fast_stretches
from .second_clocks import Speed
from .step_rates import STEP_TIME, THROUGHPUT
from .timeline import Timeline
from .work import TRAINING_STARTS


class TimelineCheck:
    def __init__(self, timeline: Timeline, context: RunContext, history: History, clock: Clock) -> None:
        self._timeline = timeline
        self._context = context
        self._faults = context.faults
        self._history = history
        self._clock = clock

    def check_order(self) -> bool:
        """Whether the events' times can be built on. No later event undoes what this finds."""
        timeline = self._timeline
        start, stop = self._clock.start, self._clock.stop
        if start is None or not self._check_started_once() or self._faults.has("stop-before-start"):
            return False
        if stop and is_date(start.time_ms) != is_date(stop.time_ms):
            return False  # a fault of its own
        first_spans = [event for event in map(self._history.first, TRAINING_STARTS) if event]
        earliest = [
            *order.on_same_clock(first_spans, start),
            timeline.training.earliest,
            timeline.evaluation.earliest,
        ]
        check = order.OrderCheck(self._faults, self._clock.minutes())
        if not check.work_follows(start, earliest):
            return False
        if self._faults.has("target-off-clock"):
            return False
        if stop and not check.work_precedes(stop, self._work_that_the_clock_covers()):
            return False
        return check.runs_forwards([timeline.training, timeline.evaluation])

    def _work_that_the_clock_covers(self) -> list[Event | None]:
        target = self._context.rules.target
        if target and (target.off_clock or target.from_checkpoints):
            return [self._timeline.evaluation.latest]
        return [self._timeline.training.latest, self._timeline.evaluation.latest]

    def _check_started_once(self) -> bool:
        starts = self._history.events["run_start"]
        first_work = self._timeline.first_work
        if first_work is None:
            return True
        again = order.restart_after(first_work, starts)
        if again is None:
            return True
        self._context.is_first_time(("repeat", "run_start"))
        later = format_seconds((again.time_ms - starts[0].time_ms) / 1000)
        message = (
            f"run_start is logged again, {later} after the first (line {starts[0].line}), "
            f"although the work began with {first_work.key} at line {first_work.line}"
        )
        self._faults.add("clock-restarted", message, again)
        return False

    def check_story(
        self, split: TimeSplit, stamps: LauncherStamps | None, accelerators: int | None
    ) -> TimelineFacts:
        """For a run that converged, and whose events are in order."""
        start, stop = self._clock.start, self._clock.stop
        if not start or not stop or self._clock.stated_minutes() is not None:
            return TimelineFacts()
        if is_date(self._timeline.latest_ms) and not is_date(start.time_ms):
            return TimelineFacts()  # only the clock's times are placeholders, which is a fault of its own
        self._clock.check_starts_at_once(start, stop.time_ms - start.time_ms)
        self._check_end(stop)
        fast = self._fast_stretches()
        if not self._check_begins_untrained(fast):
            return TimelineFacts()
        self._check_step_rates(start, stop, split, accelerators)
        around = stamps.around_the_program() if stamps else None
        return TimelineFacts(fast, self._check_launcher(around, start, stop) if around else None)

    def _check_end(self, stop: Event) -> None:
        timeline = self._timeline
        if timeline.counted is None:
            return
        batch_size = as_finite(self._context.settings.get(BATCH_SIZE))
        batch = safe_ratio(batch_size, timeline.samples_per_unit) or 0
        agrees = ends.check_stop_counts_the_same(stop, timeline.counted, timeline.axis, batch, self._context)
        if agrees and timeline.is_dated_back:
            ends.check_checkpoint_exists(
                stop, timeline.counted, timeline.progress, timeline.axis, self._context
            )

    def _fast_stretches(self) -> list[FastStretch]:
        timeline = self._timeline
        stretches = timeline.counted_stretches
        if not timeline.phases.are_known:
            # The first may hold less evaluation for its length, which cannot be taken out.
            stretches = timeline.stretches[1:]
        return fast_stretches(stretches, timeline.axis, timeline.rates)

    def _check_begins_untrained(self, fast: list[FastStretch]) -> bool:
        timeline = self._timeline
        if self._faults.has("resumed-run"):
            return False  # the log says so itself
        if len(timeline.progress) < 2:
            return True
        is_pace_known = can_tell_fast_from_usual(timeline.stretches)
        begins_fast = bool(fast) and fast[0].stretch is timeline.stretches[0]
        if is_pace_known and not begins_fast:
            return True
        first = timeline.progress[1]
        for event in map(self._history.first, TRAINING_STARTS):
            if event and (behind := ends.training_behind(event, first.amount, timeline.axis, self._context)):
                message = f"the first {event.key} has {behind}, so the training before it is not on the clock"
                if begins_fast:
                    message += f"; {fast[0].worded()}"
                circumstance = None if begins_fast else Circumstance.PACE_UNKNOWN
                self._faults.add("resumed-run", message, event, circumstance=circumstance)
                return False
        return True

    def _check_step_rates(
        self, start: Event, stop: Event, split: TimeSplit, accelerators: int | None
    ) -> None:
        timeline = self._timeline
        benchmark = self._context.rules.benchmark
        if benchmark is None or not timeline.samples:
            return
        halfway_ms = (start.time_ms + stop.time_ms) / 2
        batch_size = as_finite(self._context.settings.get(BATCH_SIZE))
        step_time = timeline.rates.brisk(STEP_TIME, halfway_ms)
        throughput = timeline.rates.brisk(THROUGHPUT, halfway_ms) if benchmark.throughput_over else None
        if not step_time and not throughput:
            return
        run_s = (stop.time_ms - start.time_ms) / 1000
        work_s = run_s - (split.other_s or 0)
        if work_s == 0:  # the log marks none of its work
            work_s = run_s
        over_work = Speed(timeline.samples / work_s, start.line, stop.line)
        over_training = Speed(split.samples_per_s or over_work.samples_per_s, start.line, stop.line)
        usual = second_clocks.usual_speed(timeline.stretches, timeline.samples_per_unit or 0)
        if usual and usual.samples_per_s > over_training.samples_per_s:
            over_training = usual
        steps_agree = True
        if step_time and batch_size:
            steps_agree = second_clocks.check_step_time(over_training, step_time, batch_size, self._faults)
        if throughput and steps_agree:
            by_clock = over_training if benchmark.throughput_over == "training" else over_work
            second_clocks.check_throughput(by_clock, throughput, accelerators, self._faults)

    def _check_launcher(self, stamps: tuple[Stamp, Stamp], start: Event, stop: Event) -> Launch | None:
        began, ended = stamps
        if not began.line < start.line < stop.line < ended.line:
            return None  # they are of another launch, or of one part of the job
        second_clocks.check_launcher_lasts(stamps, start, stop, self._faults)
        init = self._clock.init_ms()
        if init is None:
            return None
        return second_clocks.launch_between(stamps, init[0], max(stop.time_ms, self._timeline.latest_ms))
