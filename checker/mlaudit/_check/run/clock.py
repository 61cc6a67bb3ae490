"""The run's clock: its start and stop, the time to initialise, and a second launch in the same log."""

from mlaudit._base.dates import MINUTE_MS, format_seconds, is_date, other_unit_of
from mlaudit._base.numbers import as_finite
from mlaudit._base.words import format_number, format_value
from mlaudit._model.event import LOGGING_DELAY_MS, Event
from mlaudit._model.faults import Fault
from mlaudit._rules.event_rule import EventRule
from mlaudit._rules.spec import TimeLimit

from .context import RunContext
from .history import EventsByKey, History

_LAUNCH_KEYS = ("cache_clear", "init_start")
_LONGEST_GAP = 0.02  # from init_stop to run_start, as a share of the run's time


class Clock:
    """As in official scores, a run lasts from the last run_start before the first run_stop."""

    def __init__(self, context: RunContext, history: History) -> None:
        self._context = context
        self._history = history
        self.start: Event | None = None
        self.stop: Event | None = None
        self._earliest_ms: dict[str, float] = {}  # of init_start, and each key that a time limit counts from
        self._launches_after_setup: dict[str, Event] = {}  # the first such event of each launch key

    def add(self, piece: EventsByKey) -> None:
        """Call once the history has that piece."""
        self.stop = self._history.first("run_stop")
        for event in piece.get("run_start", []):
            is_after_stop = self.stop is not None and self.stop.precedes(event)
            if self.start is None or not is_after_stop:
                self.start = event
        for key in {"init_start", *self._context.rules.time_origins} & piece.keys():
            earliest = min([event.time_ms for event in piece[key]])
            self._earliest_ms[key] = min(earliest, self._earliest_ms.get(key, earliest))
        setup_end = self._history.first("init_stop") or self._history.first("run_start")
        if setup_end is None:
            return
        for key in _LAUNCH_KEYS:
            events = piece.get(key)
            if events and key not in self._launches_after_setup and setup_end.precedes(events[-1]):
                self._launches_after_setup[key] = next(event for event in events if setup_end.precedes(event))

    def check_launches(self) -> Fault | None:
        """A late init_start may be a slow rank's, unless it follows run_stop or more set-up follows it."""
        again = self._launches_after_setup.get("init_start")
        if again is None:
            return None
        repeated = self._repeated_after(again)
        is_after_stop = self.stop is not None and self.stop.precedes(again)
        if repeated is None and not is_after_stop:
            return None
        first = min(self._launches_after_setup.values(), key=lambda event: event.line)
        message = f"the log holds two launches: the second starts at line {first.line}"
        if repeated:
            message += f", and has its own {repeated.key} at line {repeated.line}"
        return self._context.faults.add("two-launches", message, first)

    def _repeated_after(self, launch: Event) -> Event | None:
        for key in ("run_start", "init_stop"):
            events = self._history.events.get(key, [])
            if len(events) > 1 and launch.precedes(events[-1]):
                return events[-1]
        return None

    def minutes(self) -> float | None:
        elapsed = self.stated_minutes()
        if elapsed is None and self.start and self.stop:
            elapsed = as_finite((self.stop.time_ms - self.start.time_ms) / MINUTE_MS)
        return elapsed if elapsed is not None and elapsed > 0 else None

    def stated_minutes(self) -> float | None:
        """It stands for a run_stop that is missing, or that came only after checkpoints were evaluated."""
        benchmark = self._context.rules.benchmark
        if benchmark is None or benchmark.elapsed is None:
            return None
        if self.start and self.stop and not benchmark.target().off_clock:
            return None
        event = self._history.first(benchmark.elapsed.key)
        seconds = as_finite(event.fields.get(benchmark.elapsed.field)) if event else None
        return None if seconds is None else seconds / 60

    def init_ms(self) -> tuple[float, float] | None:
        """The times of the first init_start and of the last init_stop."""
        began_ms = self._earliest_ms.get("init_start")
        end = self._end_of_init()
        if (
            began_ms is None
            or end is None
            or end.time_ms < began_ms
            or is_date(began_ms) != is_date(end.time_ms)
        ):
            return None
        return began_ms, end.time_ms

    def _end_of_init(self) -> Event | None:
        return max(self._history.events.get("init_stop", ()), key=lambda event: event.time_ms, default=None)

    def check_starts_at_once(self, start: Event, run_ms: float) -> None:
        end = self._end_of_init()
        if end is None or is_date(end.time_ms) != is_date(start.time_ms):
            return
        gap_ms = start.time_ms - end.time_ms
        is_long = gap_ms > max(_LONGEST_GAP * run_ms, LOGGING_DELAY_MS)
        if is_long and not self._context.faults.has("late-clock-start"):
            message = (
                f"run_start is timed {format_seconds(gap_ms / 1000)} after init_stop (line {end.line}), "
                f"which is {gap_ms / run_ms:.0%} of the run's time"
            )
            self._context.faults.add("gap-before-clock", message, start)

    def check_unit(self) -> Fault | None:
        for event in (self.start, self.stop):
            if event and (unit := other_unit_of(event.time_ms)):
                message = (
                    f"time_ms of {event.key} is {format_number(event.time_ms)}, which is a date in {unit}, "
                    "but must be in milliseconds"
                )
                return self._context.faults.add("clock-unit", message, event)
        return None

    def check(self) -> None:
        for event in (self.start, self.stop):
            if event and not is_date(event.time_ms) and not other_unit_of(event.time_ms):
                message = (
                    f"time_ms of {event.key} is {format_number(event.time_ms)}, not a date in milliseconds"
                )
                self._context.faults.add("implausible-clock", message, event)
        if self.start and self.stop:
            self._check_duration(self.start, self.stop)
        for rule in self._context.rules.timed:
            if rule.within and rule.key in self._context.active:
                self._check_time_limit(rule, rule.within)

    def _check_duration(self, start: Event, stop: Event) -> None:
        if stop.time_ms <= start.time_ms:
            early = format_number((start.time_ms - stop.time_ms) / 1000)
            message = f"run_stop is timed {early} s before run_start (line {start.line}), but must be later"
            self._context.faults.add("stop-before-start", message, stop)
        elif self.minutes() is None:
            self._context.faults.add(
                "unfinished-run", "the times of run_start and run_stop give no duration", stop
            )

    def _check_time_limit(self, rule: EventRule, limit: TimeLimit) -> None:
        events = self._history.events.get(rule.key)
        if not events or limit.of not in self._earliest_ms:
            return
        limited = [(max(events, key=lambda event: event.time_ms), "init-too-long")]
        if rule.key == "init_stop" and self.start:
            limited.append((self.start, "late-clock-start"))
        for event, code in limited:
            minutes = (event.time_ms - self._earliest_ms[limit.of]) / MINUTE_MS
            if minutes >= limit.minutes:
                taken = f"{event.key} is {minutes:.1f} minutes after the first {limit.of}"
                message = f"{taken}, but the limit is {format_value(limit.minutes)}"
                self._context.report(code, message, event, rule, key=event.key)
                return
