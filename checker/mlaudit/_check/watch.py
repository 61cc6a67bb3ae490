"""Follows a growing log with the same engine that checks a finished one."""

import functools
import os
import time
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from mlaudit._base.errors import MlauditError
from mlaudit._base.numbers import as_finite
from mlaudit._base.words import format_number
from mlaudit._check.run.context import RunContext
from mlaudit._check.run.engine import RunCheck
from mlaudit._check.run.facts import Expectation, RunFacts
from mlaudit._check.run.history import EventsByKey, first_values, is_needed
from mlaudit._families.mlperf.reader import LogReader
from mlaudit._families.registry import family_of
from mlaudit._model.event import MAX_EVENT_BYTES, Event
from mlaudit._model.faults import Circumstance, Faults, Subject
from mlaudit._model.report import Finding, Run
from mlaudit._rules.benchmark import BATCH_SIZE, Benchmark
from mlaudit._rules.curve import ReferenceCurve, ReferencePoint
from mlaudit._rules.ruleset import Ruleset
from mlaudit._rules.run_rules import RunRules
from mlaudit._rules.spec import DEFAULT_LOG_FORMAT
from mlaudit._rules.target import Target

from .choice import Choice, LogClues, choose_by_clues, month_of
from .policy import Policy

_POLL_SECONDS = 0.25
_READ_BYTES = 8 << 20
_MOST_OF_A_KEY_WITHOUT_RULES = 2


class Status(Struct, frozen=True, kw_only=True):
    """A watched run, as far as its log has come."""

    run: Run
    findings: list[Finding]
    benchmark: Benchmark | None
    target: Target | None
    reference: ReferencePoint | None  # at its batch size, for a closed run
    is_over: bool

    @property
    def has_error(self) -> bool:
        return any(finding.severity == "error" for finding in self.findings)


class Follower:
    """Reads what is new, and then judges all that has come, so that keys may come in any order."""

    def __init__(self, log: Path, ruleset: Ruleset | None, *, werror: bool = False) -> None:
        if log.is_dir():
            raise MlauditError(f"{log} is a folder; watch follows one log")
        if ruleset and not family_of(ruleset).has_logs:
            raise MlauditError(f"{ruleset.name} has no logs to follow")
        self.log = log
        self.choice: Choice | None = None  # where the log's benchmark has decided the ruleset
        self._ruleset = ruleset
        self._werror = werror
        self._reader = LogReader(ruleset.log_format if ruleset else DEFAULT_LOG_FORMAT)
        self._position = 0
        self._inode: int | None = None
        self._unfinished = b""
        self._events: EventsByKey = {}

    def follow(self, timeout: float | None) -> Iterator[Status]:
        """A status each time that the log grows, and a last one when the run is over or times out."""
        grown_at = time.monotonic()
        while True:
            if self._poll():
                grown_at = time.monotonic()
                status = self._status(complete=False)
                if status and status.is_over:
                    break
                if status:
                    yield status
            elif timeout is not None and time.monotonic() - grown_at >= timeout:
                self._poll(last=True)
                break
            time.sleep(_POLL_SECONDS)
        final = self._status(complete=True)
        if final is None:
            raise MlauditError(f"{self.log} has had no event that names a benchmark within the timeout")
        yield final

    def _poll(self, *, last: bool = False) -> bool:
        """Whether the log has grown. A line is left alone until it ends, unless this is the `last` look."""
        before = self._position
        try:
            with self.log.open("rb") as stream:
                status = os.fstat(stream.fileno())
                if status.st_size < self._position or self._inode not in (None, status.st_ino):
                    raise MlauditError(f"{self.log} was replaced or cut while it was being watched")
                self._inode = status.st_ino
                stream.seek(self._position)
                while new := stream.read(_READ_BYTES):
                    self._position += len(new)
                    self._take(new)
        except FileNotFoundError:
            return False
        if last:
            self._keep(self._reader.events(self._unfinished))
        return self._position > before

    def _take(self, new: bytes) -> None:
        text = self._unfinished + new
        end = max(text.rfind(b"\n"), text.rfind(b"\r")) + 1
        if len(text) - end > MAX_EVENT_BYTES:
            end = len(text)
        self._unfinished = text[end:]
        self._keep(self._reader.events(text[:end]))

    def _keep(self, events: list[Event]) -> None:
        for event in events:
            if self._ruleset is None and event.key == "submission_benchmark":
                self.choice = choose_by_clues(
                    [LogClues(DEFAULT_LOG_FORMAT, str(event.value), month_of(event))]
                )
                self._ruleset = self.choice.ruleset
            kept = self._events.setdefault(event.key, [])
            may_matter = self._ruleset is None or is_needed(event.key, self._ruleset)
            if may_matter or len(kept) < _MOST_OF_A_KEY_WITHOUT_RULES:
                kept.append(event)

    def _status(self, *, complete: bool) -> Status | None:
        """None while there is nothing to judge."""
        if self._ruleset is None or not self._events:
            return None
        subject = Subject("run", self.log.name)
        check = RunCheck(self._ruleset, subject, first_values(self._events), Expectation())
        check.add(self._events)
        facts = check.finish(complete=complete)
        rules = check.context.rules
        outlook = Faults(subject)
        if "run_start" in self._events:
            self._look_ahead(check.context, facts, outlook)
        policy = Policy(self._ruleset, werror=self._werror)
        curve, batch_size = _curve_and_batch_size(facts, rules)
        return Status(
            run=facts.run,
            findings=[policy.finding(fault) for fault in (*facts.faults, *outlook.items)],
            benchmark=rules.benchmark,
            target=rules.target,
            reference=curve.at(batch_size) if curve and batch_size else None,
            is_over="run_stop" in self._events and not _awaits_evaluation(facts.run, rules.target),
        )

    def _look_ahead(self, context: RunContext, facts: RunFacts, faults: Faults) -> None:
        """Once the clock runs: what will count against the run or its result, unless it is made up for."""
        warn = functools.partial(faults.add, circumstance=Circumstance.MAY_BE_MADE_UP_FOR)
        if "run_stop" not in self._events:
            for key, rule in context.active.items():
                if key not in self._events and rule.count == "1" and not rule.after:
                    message = f"{key} is required, and has not been logged although training has begun"
                    warn("missing-event", message, key=key, help=f"log {key} before the run ends")
        if facts.division == "closed" and not facts.seeds and context.ruleset.seeds == "required":
            warn("seed-missing", "a closed run must log its seed, and none has come", key="seed")
        curve, batch_size = _curve_and_batch_size(facts, context.rules)
        if curve and batch_size and curve.at(batch_size) is None:
            message = f"the reference has no convergence point at {BATCH_SIZE} {format_number(batch_size)}"
            warn("no-reference-point", message)


def _curve_and_batch_size(facts: RunFacts, rules: RunRules) -> tuple[ReferenceCurve | None, float | None]:
    if rules.benchmark is None or facts.division != "closed":
        return None, None
    return rules.benchmark.reference_curve, as_finite(facts.run.settings.get(BATCH_SIZE))


def _awaits_evaluation(run: Run, target: Target | None) -> bool:
    """Where evaluation is off the clock, it may still come after run_stop."""
    if target is None or not target.off_clock or not run.converged:
        return False
    return run.quality is None or not target.is_met(run.quality, run.settings)
