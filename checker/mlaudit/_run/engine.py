"""Applies a ruleset to the events of one run, as they come."""

import posixpath
import re
from typing import Any

from .._findings import Findings
from .._log.event import UNREADABLE, Event
from .._model import Run, Severity
from .._rules.formula import Settings
from .._rules.ruleset import DIVISIONS, Ruleset, RunRules
from .._values import respelt, shown, suggestion
from .clock import Clock
from .context import RunContext
from .facts import Expectation, RunFacts, Seed
from .history import Group, History
from .presence import NamedOnce, check_missing, check_order, check_repeats
from .quality import QualityTracker
from .schedule import ScheduleCheck
from .values import check_values

_MOST_UNREADABLE = 20
_MOST_SEEDS = 20_000
_KEY = re.compile(rb'"key": ?"(\w+)"')


def rules_for(ruleset: Ruleset, settings: Settings, expected: Expectation) -> RunRules:
    benchmark = ruleset._find(settings.get("submission_benchmark")) or ruleset._find(expected.benchmark)
    division = settings.get("submission_division")
    return ruleset._run_rules(benchmark, division if division in DIVISIONS else expected.division)


class RunCheck:
    """Takes a log in groups of events. `settings` holds each key's first value, as far as it is known."""

    def __init__(self, ruleset: Ruleset, path: str, settings: Settings, expected: Expectation) -> None:
        rules = rules_for(ruleset, settings, expected)
        self._ruleset, self._path = ruleset, path
        self.context = context = RunContext(rules, settings, Findings(ruleset._severities, path))
        self.history = History()
        self._clock = Clock()
        self._seeds: list[Seed] = []
        self._unreadable = 0
        self.quality = QualityTracker(context, rules.target) if rules.target else None
        self._schedule = None
        if rules.schedule and rules.benchmark:
            self._schedule = ScheduleCheck(context, rules.schedule, rules.benchmark.axis)
        self._named_once = [
            (key, NamedOnce(rule, field)) for key, rule in context.active.items() for field in rule.each_once
        ]

    def add(self, group: Group) -> None:
        context = self.context
        self.history.add(group)
        self._clock.add(context, group, self.history)
        for key, rule in context.active.items():
            if key in group:
                check_values(context, rule, group[key])
        for key, names in self._named_once:
            names.add(context, group.get(key, []))
        if self.quality and context.rules.target:
            evaluations = [event for key in context.rules.target._keys for event in group.get(key, ())]
            measured = self.quality.add(evaluations, self._clock.stop)
            if self._schedule:
                self._schedule.add(measured)
        seeds = group.get("seed", [])[: _MOST_SEEDS - len(self._seeds)]
        self._seeds += [Seed(_as_seed(event.value), event.logged_at, event.line) for event in seeds]
        for event in group.get(UNREADABLE, ()):
            self._report_unreadable(event)

    def _report_unreadable(self, event: Event) -> None:
        self._unreadable += 1
        if self._unreadable > _MOST_UNREADABLE:
            return
        key = _KEY.search(event.raw, 0, 1000)
        name = key[1].decode() if key else None
        more = "; later ones are not listed" if self._unreadable == _MOST_UNREADABLE else ""
        message = f"{name or 'an event'} cannot be read: {event.value or 'its key is empty'}{more}"
        self.context.findings.add("unreadable-event", message, event, key=name)
        if name and name not in self.history.events:
            self.context.faulty.add(name)

    def finish(self, *, complete: bool = True) -> RunFacts:
        """Call once. A log that is not `complete` gets only the findings that no later event can undo."""
        context, history, findings = self.context, self.history, self.context.findings
        if self.quality:
            self.quality.settle(self._clock.stop, complete=complete and self._clock.stop is not None)
        if self._clock.report_second_launch(context, history) and findings.items[-1].severity == "error":
            del findings.items[:-1]  # whatever else is amiss may come from mixing the two
            return unusable_run(self._path, findings)
        self._check_benchmark(complete=complete)
        minutes = self._clock.minutes(context, history)
        stopped = self._clock.stop is not None or minutes is not None
        if complete and (stopped or self._clock.start):
            check_missing(context, history, only_setup=not stopped)
            for key, names in self._named_once:
                names.finish(context, history.first(key))
        check_repeats(context, history)
        check_order(context, history, complete=complete)
        self._clock.check(context, history)
        converged = stopped and self._check_status()
        if complete:
            self._check_ending(stopped, converged)
        return self._facts(minutes, converged=converged)

    def _check_benchmark(self, *, complete: bool) -> None:
        findings, named = self.context.findings, self.history.first("submission_benchmark")
        if named and not self._ruleset._find(named.value):
            hint = suggestion(str(named.value), list(self._ruleset.benchmarks))
            message = f"{self._ruleset.name} has no submission_benchmark {shown(named.value)}; {hint}"
            # With no benchmark there are no rules, so that can never pass.
            severity: Severity | None = None if self.context.rules.benchmark else "error"
            findings.add("unknown-benchmark", message, named, severity=severity)
        elif complete and not self.context.rules.benchmark and self._clock.start:
            self.context.faulty.add("submission_benchmark")
            message = "submission_benchmark is required, but the log has none"
            findings.add("missing-event", message, key="submission_benchmark", severity="error")

    def _check_status(self) -> bool:
        stop = self._clock.stop
        if not stop or stop.fields.get("status") == "success":
            return True
        if "status" in stop.fields:
            message = f'run_stop has the status {shown(stop.fields["status"])}, not "success"'
            message += f"; {self.quality.shortfall()}" if self.quality else ""
            self.context.findings.add("not-converged", message, stop)
        elif not any(
            item.key == "run_stop" and item.severity == "error" for item in self.context.findings.items
        ):
            self.context.findings.add(
                "not-converged", 'run_stop has no status, so it does not say "success"', stop
            )
        return False

    def _check_ending(self, stopped: bool, converged: bool) -> None:
        context, findings = self.context, self.context.findings
        unexplained = not any(
            item.severity == "error" and item.key in ("run_start", "run_stop") for item in findings.items
        )
        if not stopped and unexplained:
            last = max((events[-1] for events in self.history.events.values()), key=lambda event: event.line)
            lacking = "run_stop" if self._clock.start else "run_start or run_stop"
            message = f"the log ends without {lacking}"
            message += f"; {self.quality.shortfall()}" if self.quality and self.quality.last else ""
            findings.add("unfinished-run", message, key="run_stop", line=last.line)
        elif stopped and not self._clock.start and unexplained:
            findings.add(
                "unfinished-run", "the log has no run_start, so the run has no time", key="run_start"
            )
        if converged and self.quality and context.rules.target:
            self.quality.check(
                self._clock, any(key in self.history.events for key in context.rules.target._keys)
            )

    def _facts(self, minutes: float | None, *, converged: bool) -> RunFacts:
        rules, findings, clock, quality = self.context.rules, self.context.findings, self._clock, self.quality
        measures = rules.target._keys if rules.target else ()
        chosen = {
            key: events[-1]
            for key, events in self.history.events.items()
            if events[-1].value is not None
            and (len(events) == 1 or key in rules.events)
            and key not in measures
        }
        chosen.pop(UNREADABLE, None)
        run = Run(
            file=posixpath.basename(self._path),
            valid=converged and minutes is not None and not findings.has_error,
            minutes=minutes,
            converged=converged,
            start_ms=clock.start.time_ms if clock.start else None,
            stop_ms=clock.stop.time_ms if clock.stop else None,
            amount=quality.amount if quality and converged else None,
            quality=quality.quality if quality else None,
            evaluations=quality.curve(clock.start) if quality else (),
            settings={key: respelt(event.value) for key, event in chosen.items()},
        )
        return RunFacts(
            path=self._path,
            run=run,
            findings=findings.items,
            benchmark=rules.benchmark.name if rules.benchmark else None,
            division=rules.division,
            lines={key: event.line for key, event in chosen.items()},
            seeds=self._seeds,
        )


def unusable_run(path: str, findings: Findings) -> RunFacts:
    return RunFacts(path=path, run=Run(file=posixpath.basename(path), valid=False), findings=findings.items)


def _as_seed(value: Any) -> object:
    try:
        return int(value)
    except (TypeError, ValueError, OverflowError):
        return shown(value)
