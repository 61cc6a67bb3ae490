"""Follows a growing log with the same engine that checks a finished one."""

import os
from pathlib import Path

from ._choice import Glimpse, month_of, ruleset_for
from ._errors import MlauditError
from ._findings import Findings
from ._log.event import MAX_EVENT_BYTES, Event
from ._log.reader import LogReader
from ._model import Finding
from ._result.convergence import BATCH_SIZE
from ._rules.reference import ReferencePoint
from ._rules.ruleset import Ruleset
from ._run.context import RunContext
from ._run.engine import RunCheck, rules_for
from ._run.facts import Expectation, RunFacts
from ._run.history import Group
from ._run.log_file import first_values
from ._values import computed, finite

_READ_BYTES = 8 << 20
_MOST_OF_A_KEY_WITHOUT_RULES = 2


class Follower:
    """`poll` reads what is new. `facts` then judges all that has come, so keys may come in any order."""

    def __init__(self, log: Path, ruleset: Ruleset | None) -> None:
        self.log, self.ruleset = log, ruleset
        self.reason: str | None = None
        self._reader = LogReader(ruleset._log_format if ruleset else "mllog")
        self._position = 0
        self._identity: int | None = None
        self._unfinished = b""
        self._events: Group = {}

    def poll(self, *, last: bool = False) -> bool:
        """Whether the log has grown. A line is left alone until it ends, unless this is the `last` look."""
        try:
            with self.log.open("rb") as stream:
                status = os.fstat(stream.fileno())
                if status.st_size < self._position or self._identity not in (None, status.st_ino):
                    raise MlauditError(f"{self.log} was replaced or cut while it was being watched")
                self._identity, before = status.st_ino, self._position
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
            if self.ruleset is None and event.key == "submission_benchmark":
                self.ruleset, self.reason = ruleset_for(
                    [Glimpse("mllog", str(event.value), month_of(event.time_ms))]
                )
            kept = self._events.setdefault(event.key, [])
            if (
                len(kept) < _MOST_OF_A_KEY_WITHOUT_RULES
                or not self.ruleset
                or event.key in self.ruleset._keys_to_keep
            ):
                kept.append(event)

    def facts(self, *, complete: bool) -> RunFacts | None:
        """None while there is nothing to judge."""
        if not self.ruleset or not self._events:
            return None
        check = RunCheck(self.ruleset, self.log.name, first_values(self._events), Expectation())
        check.add(self._events)
        return check.finish(complete=complete)

    def is_over(self, facts: RunFacts) -> bool:
        """Where evaluation is off the clock, it may still come after run_stop."""
        if "run_stop" not in self._events or not self.ruleset:
            return False
        target = rules_for(self.ruleset, first_values(self._events), Expectation()).target
        waiting = target and target._off_clock and facts.run.converged
        return not (target and waiting) or (
            facts.run.quality is not None and target.is_met(facts.run.quality, facts.run.settings)
        )

    def outlook(self, facts: RunFacts) -> list[Finding]:
        """Once the clock runs: what will count against the run or its result, unless it is made up for."""
        if not self.ruleset or "run_start" not in self._events:
            return []
        findings, benchmark = (
            Findings(self.ruleset._severities, facts.path),
            self.ruleset._find(facts.benchmark),
        )
        if "run_stop" not in self._events:
            settings = first_values(self._events)
            for key, rule in RunContext(
                rules_for(self.ruleset, settings, Expectation()), settings, findings
            ).active.items():
                if key not in settings and rule.count == "1" and not rule.after:
                    message = f"{key} is required, and has not been logged although training has begun"
                    findings.add(
                        "missing-event",
                        message,
                        key=key,
                        severity="warning",
                        help=f"log {key} before the run ends",
                    )
        if facts.division == "closed" and not facts.seeds and self.ruleset._seeds == "required":
            findings.add(
                "seed-missing",
                "a closed run must log its seed, and none has come",
                key="seed",
                severity="warning",
            )
        batch_size = finite(facts.run.settings.get(BATCH_SIZE))
        if (
            benchmark
            and benchmark.reference_curve
            and batch_size
            and facts.division == "closed"
            and not self.reference(facts)
        ):
            message = f"the reference has no convergence point at {BATCH_SIZE} {computed(batch_size)}"
            findings.add("no-reference-point", message, severity="warning")
        return findings.items

    def reference(self, facts: RunFacts) -> ReferencePoint | None:
        benchmark = self.ruleset._find(facts.benchmark) if self.ruleset else None
        batch_size = finite(facts.run.settings.get(BATCH_SIZE))
        if not (benchmark and benchmark.reference_curve and batch_size and facts.division == "closed"):
            return None
        return benchmark.reference_curve.at(batch_size)
