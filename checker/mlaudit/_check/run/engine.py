"""Applies a ruleset to the events of one run, as they come."""

import posixpath
from typing import Any

from msgspec.structs import replace

from mlaudit._base.numbers import restore_non_finite
from mlaudit._base.words import format_value, suggest
from mlaudit._check.policy import has_error, is_error
from mlaudit._model.event import UNREADABLE, Event
from mlaudit._model.faults import Circumstance, Fault, Subject
from mlaudit._model.report import Delay, Run, TimeSplit
from mlaudit._readers import LauncherStamps
from mlaudit._rules.formula import Settings
from mlaudit._rules.ruleset import Ruleset
from mlaudit._rules.run_rules import RunRules
from mlaudit._rules.spec import DIVISIONS

from .clock import Clock
from .context import RunContext
from .event_values import check_events
from .facts import Expectation, Ranks, RunFacts, Seed, TimelineFacts
from .failure import report_failure, report_resuming
from .history import EventsByKey, History
from .places import Places
from .presence import NameSetCheck, check_missing, check_order
from .quality import QualityTracker
from .repeats import check_repeats
from .schedule import ScheduleCheck
from .timeline.checks import TimelineCheck
from .timeline.delays import find_delays
from .timeline.timeline import Timeline
from .tracked import TrackedFigures
from .unreadable import UnreadableEvents

_MOST_SEEDS = 20_000
# These are compared with the package, however often they are logged.
_LABELS = ("submission_org", "submission_platform")


def _rules_for(ruleset: Ruleset, settings: Settings, expected: Expectation) -> RunRules:
    benchmark = ruleset.find_benchmark(settings.get("submission_benchmark"))
    if benchmark is None:
        benchmark = ruleset.find_benchmark(expected.benchmark)
    division = settings.get("submission_division")
    if expected.is_moved_to_open:
        division = "open"
    elif division not in DIVISIONS:
        division = expected.division
    return ruleset.run_rules(benchmark, division)


class RunCheck:
    """Takes a log in pieces. `settings` holds each key's first value, as far as it is known."""

    def __init__(self, ruleset: Ruleset, subject: Subject, settings: Settings, expected: Expectation) -> None:
        rules = _rules_for(ruleset, settings, expected)
        self.context = RunContext(ruleset, rules, settings, subject, expected.waivers)
        self.history = History()
        self._faults = self.context.faults
        self._clock = Clock(self.context, self.history)
        self._seeds: list[Seed] = []
        self._unreadable = UnreadableEvents(self.context, self.history)
        self._quality = QualityTracker(self.context, rules.target) if rules.target else None
        self._timeline = Timeline(self.context, self.history, self._clock, self._quality)
        self._accelerators = expected.accelerators
        self._tracked = TrackedFigures() if expected.wants_tracked else None
        self._places = Places() if expected.wants_places else None
        self._schedule = None
        if rules.schedule and rules.benchmark:
            self._schedule = ScheduleCheck(self.context, rules.schedule, rules.benchmark.axis)
        self._name_sets = [
            NameSetCheck(self.context, rule, names)
            for rule in self.context.active.values()
            for names in rule.each_once
        ]

    def add(self, piece: EventsByKey) -> None:
        context = self.context
        self.history.add(piece)
        self._clock.add(piece)
        self._timeline.add(piece)
        for key, rule in context.active.items():
            if key in piece:
                check_events(context, rule, piece[key])
        for name_set in self._name_sets:
            name_set.add(piece)
        if self._quality:
            measurements = self._quality.add(piece, self._clock.stop)
            if self._schedule:
                self._schedule.add(measurements)
        room = _MOST_SEEDS - len(self._seeds)
        for event in piece.get("seed", [])[:room]:
            self._seeds.append(Seed(as_seed(event.value, context.ruleset), event.logged_at, event.line))
        self._unreadable.add(piece)
        if self._tracked:
            self._tracked.add(piece)
        if self._places:
            self._places.add(piece)

    def finish(self, *, complete: bool = True, stamps: LauncherStamps | None = None) -> RunFacts:
        """Call once. A log that is not `complete` gets only the faults that no later event can undo."""
        context = self.context
        clock = self._clock
        if unreadable := self._unreadable.check_some_are_readable():
            return unusable_run(unreadable)
        if self._quality:
            self._quality.settle(clock.stop, complete=complete and clock.stop is not None)
        second_launch = clock.check_launches()
        if second_launch and is_error(second_launch, context.ruleset):
            return unusable_run(second_launch)  # whatever else is amiss may come from mixing the two
        self._check_benchmark(complete=complete)
        minutes = clock.minutes()
        stopped = clock.stop is not None or minutes is not None
        if complete and (stopped or clock.start):
            check_missing(context, self.history, only_setup=not stopped)
            for name_set in self._name_sets:
                name_set.finish(self.history)
        check_order(context, self.history, complete=complete)
        wrong_unit = clock.check_unit()
        if wrong_unit and is_error(wrong_unit, context.ruleset):
            minutes = None
        else:
            clock.check()
        report_resuming(self.history, self._faults)
        converged = stopped and self._check_status()
        if complete:
            self._check_finished(stopped=stopped)
            if converged and self._quality:
                self._quality.check(clock, self.history)
        split = self._timeline.split(has_converged=converged)
        timeline_check = TimelineCheck(self._timeline, context, self.history, clock)
        timeline = TimelineFacts()
        delays: tuple[Delay, ...] = ()
        if timeline_check.check_order() and complete and minutes:
            if converged:
                timeline = timeline_check.check_story(split, stamps, self._accelerators)
            if clock.start and clock.stop:
                delays = find_delays(self._timeline, clock.start, clock.stop, minutes)
        check_repeats(context, self.history, self._seeds)
        facts = self._facts(minutes, split, delays, converged=converged)
        return replace(facts, timeline=timeline, ranks=self._ranks(stamps))

    def _check_benchmark(self, *, complete: bool) -> None:
        ruleset = self.context.ruleset
        named = self.history.first("submission_benchmark")
        circumstance = None if self.context.rules.benchmark else Circumstance.NO_RULES_APPLY
        if named and not ruleset.find_benchmark(named.value):
            hint = suggest(str(named.value), list(ruleset.benchmarks))
            message = f"{ruleset.name} has no submission_benchmark {format_value(named.value)}; {hint}"
            self._faults.add("unknown-benchmark", message, named, circumstance=circumstance)
        elif complete and not self.context.rules.benchmark and self._clock.start:
            self.context.faulty.add("submission_benchmark")
            message = "submission_benchmark is required, but the log has none"
            self._faults.add("missing-event", message, key="submission_benchmark", circumstance=circumstance)

    def _check_status(self) -> bool:
        """Whether a run that has stopped says that it converged."""
        stop = self._clock.stop
        if not stop or stop.fields.get("status") == "success":
            return True
        if "status" in stop.fields:
            report_failure(stop, self._quality, self._faults)
        elif not self.context.has_error_about("run_stop"):
            self._faults.add("not-converged", 'run_stop has no status, so it does not say "success"', stop)
        return False

    def _check_finished(self, *, stopped: bool) -> None:
        if stopped and self._clock.start:
            return
        if self.context.has_error_about("run_start", "run_stop"):
            return
        if stopped:
            self._faults.add(
                "unfinished-run", "the log has no run_start, so the run has no time", key="run_start"
            )
            return
        lacking = "run_stop" if self._clock.start else "run_start or run_stop"
        message = f"the log ends without {lacking}"
        if self._quality and self._quality.measurements.last:
            message += f"; {self._quality.shortfall()}"
        last_line = max(events[-1].line for events in self.history.events.values())
        self._faults.add("unfinished-run", message, key="run_stop", line=last_line)

    def _facts(
        self, minutes: float | None, split: TimeSplit, delays: tuple[Delay, ...], *, converged: bool
    ) -> RunFacts:
        rules = self.context.rules
        clock = self._clock
        quality = self._quality
        path = self._faults.subject.path
        settings = self._setting_events()
        counted = self._timeline.counted if converged else None
        run = Run(
            file=posixpath.basename(path),
            valid=converged
            and minutes is not None
            and not has_error(self._faults.items, self.context.ruleset),
            minutes=minutes,
            converged=converged,
            start_ms=clock.start.time_ms if clock.start else None,
            stop_ms=clock.stop.time_ms if clock.stop else None,
            amount=round(counted.amount, 3) if counted else None,
            quality=quality.quality if quality else None,
            evaluations=quality.curve(clock.start) if quality else (),
            settings={key: restore_non_finite(event.value) for key, event in settings.items()},
            time=split,
            stretches=self._timeline.stretches,
            delays=delays,
            tracked=self._tracked.medians() if self._tracked else {},
        )
        placed = {**settings, "run_start": clock.start} if clock.start else settings
        return RunFacts(
            path=path,
            run=run,
            faults=self._faults.items,
            benchmark=rules.benchmark.name if rules.benchmark else None,
            division=rules.division,
            lines={key: event.line for key, event in placed.items()},
            seeds=self._seeds,
            places=self._places.in_order() if self._places else [],
        )

    def _ranks(self, stamps: LauncherStamps | None) -> Ranks | None:
        """Each process may log init_start, or print the launcher's lines."""
        shown = []
        if first := self.history.first("init_start"):
            shown.append(Ranks(self.history.count("init_start"), first.line))
        if stamps and stamps.ranks:
            shown.append(Ranks(stamps.ranks, stamps.line_of_last_rank))
        return max(shown, key=lambda ranks: ranks.count, default=None)

    def _setting_events(self) -> dict[str, Event]:
        """The last event of each key that has a value, and is either logged once or has a rule."""
        rules = self.context.rules
        settings = {
            key: events[-1]
            for key, events in self.history.events.items()
            if events[-1].value is not None and (len(events) == 1 or key in rules.events or key in _LABELS)
        }
        settings.pop(UNREADABLE, None)
        if rules.target:
            for key in rules.target.keys:
                settings.pop(key, None)
        return settings


def unusable_run(fault: Fault) -> RunFacts:
    """A log of which nothing can be said but that one fault."""
    path = fault.subject.path
    return RunFacts(path=path, run=Run(file=posixpath.basename(path), valid=False), faults=[fault])


def as_seed(value: Any, ruleset: Ruleset) -> int | str:
    """Until seeds were required, a fraction was cut off, as the official checker does."""
    is_fraction = isinstance(value, float) and not value.is_integer()
    if isinstance(value, bool) or (is_fraction and ruleset.seeds == "required"):
        return format_value(value)
    try:
        return int(value)
    except (TypeError, ValueError, OverflowError):
        return format_value(value)
