"""The run's clock: its start and stop, the time to initialise, and a second launch in the same log."""

from .._log.event import Event
from .._values import computed, finite, shown
from .context import RunContext
from .history import Group, History

MINUTE_MS = 60_000
_PLAUSIBLE_MS = (1_483_228_800_000, 4_102_444_800_000)  # from 2017 to 2100
_RANK_SKEW_MS = 10_000
_LAUNCH_KEYS = ("cache_clear", "init_start")
_TRAINING_KEYS = ("block_start", "epoch_start")


def is_date(time_ms: float) -> bool:
    return _PLAUSIBLE_MS[0] <= time_ms <= _PLAUSIBLE_MS[1]


class Clock:
    """As in official scores, a run lasts from the last run_start before the first run_stop."""

    def __init__(self) -> None:
        self.start: Event | None = None
        self.stop: Event | None = None
        self._earliest: dict[str, float] = {}  # of each key that a time limit counts from
        self._after_setup: dict[str, Event] = {}

    def add(self, context: RunContext, group: Group, history: History) -> None:
        self.stop = history.first("run_stop")
        for event in group.get("run_start", []):
            if not (self.start and self.stop and self.stop.precedes(event)):
                self.start = event
        for key in context.rules.time_origins & group.keys():
            earliest = min([event.time_ms for event in group[key]])
            self._earliest[key] = min(earliest, self._earliest.get(key, earliest))
        if setup_end := history.first("init_stop") or history.first("run_start"):
            for key in _LAUNCH_KEYS:
                events = group.get(key)
                if events and key not in self._after_setup and setup_end.precedes(events[-1]):
                    self._after_setup[key] = next(filter(setup_end.precedes, events))

    def report_second_launch(self, context: RunContext, history: History) -> bool:
        again = self._after_setup.get("init_start")
        if not again:
            return False
        repeats = [
            events[-1]
            for key in ("run_start", "init_stop")
            if len(events := history.events.get(key, [])) > 1 and again.precedes(events[-1])
        ]
        if not repeats and not (self.stop and self.stop.precedes(again)):
            return False
        first = min(self._after_setup.values(), key=lambda event: event.line)
        detail = f", and has its own {repeats[0].key} at line {repeats[0].line}" if repeats else ""
        context.findings.add(
            "two-launches",
            f"the log holds two launches: the second starts at line {first.line}{detail}",
            first,
        )
        return True

    def minutes(self, context: RunContext, history: History) -> float | None:
        if self.start and self.stop:
            elapsed = finite((self.stop.time_ms - self.start.time_ms) / MINUTE_MS)
        else:
            elapsed = self._stated_minutes(context, history)
        return elapsed if elapsed is not None and elapsed > 0 else None

    def _stated_minutes(self, context: RunContext, history: History) -> float | None:
        stated = context.rules.benchmark and context.rules.benchmark._spec.get("elapsed")
        event = history.first(stated["key"]) if stated else None
        seconds = finite(event.fields.get(stated["field"])) if stated and event else None
        return seconds and seconds / 60

    def check(self, context: RunContext, history: History) -> None:
        findings, start, stop = context.findings, self.start, self.stop
        for event in (start, stop):
            if event and not is_date(event.time_ms):
                message = f"time_ms of {event.key} is {computed(event.time_ms)}, not a date in milliseconds"
                findings.add("implausible-clock", message, event)
        if start and stop and stop.time_ms <= start.time_ms:
            early = computed((start.time_ms - stop.time_ms) / 1000)
            message = f"run_stop is timed {early} s before run_start (line {start.line}), but must be later"
            findings.add("stop-before-start", message, stop)
        elif start and stop and self.minutes(context, history) is None:
            findings.add("unfinished-run", "the times of run_start and run_stop give no duration", stop)
        self._check_limits(context, history)
        training = [
            event for key in _TRAINING_KEYS if (event := history.first(key)) and is_date(event.time_ms)
        ]
        first = min(training, key=lambda event: event.time_ms, default=None)
        if start and first and start.time_ms - first.time_ms > _RANK_SKEW_MS:
            early = f"{(start.time_ms - first.time_ms) / 1000:.0f}"
            findings.add(
                "training-before-clock",
                f"{first.key} is timed {early} s before run_start (line {start.line})",
                first,
            )

    def _check_limits(self, context: RunContext, history: History) -> None:
        for rule in context.rules.timed:
            events = history.events.get(rule.key)
            if not events or not rule.within or rule.key not in context.active:
                continue
            origin, limit = rule.within["of"], rule.within["minutes"]
            if origin not in self._earliest:
                continue
            last = max(events, key=lambda event: event.time_ms)
            late_start = self.start if rule.key == "init_stop" else None
            for event, code in ((last, "init-too-long"), (late_start, "late-clock-start")):
                if event and (minutes := (event.time_ms - self._earliest[origin]) / MINUTE_MS) >= limit:
                    taken = f"{event.key} is {minutes:.1f} minutes after the first {origin}"
                    message = f"{taken}, but the limit is {shown(limit)}"
                    context.report(code, message, event, rule, key=event.key)
                    break
