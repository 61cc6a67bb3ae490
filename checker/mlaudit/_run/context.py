"""What the checks of one run share."""

from typing import Any

from .._findings import Findings
from .._log.event import Event
from .._rules.event_rule import EventRule
from .._rules.formula import Settings
from .._rules.ruleset import RunRules
from .._values import finite, shown


class RunContext:
    """The rules that apply, the values that formulas read, and the findings so far."""

    def __init__(self, rules: RunRules, settings: Settings, findings: Findings) -> None:
        self.rules = rules
        self.settings = settings
        self.findings = findings
        self.faulty: set[str] = set()  # keys with a finding; whatever builds on them is skipped
        self._reported: set[object] = set()
        self.active = dict(rules.events)
        for rule in rules.conditional:
            if any(settings.get(name) != value for name, value in rule.when.items()):
                del self.active[rule.key]

    def is_new(self, fault: object) -> bool:
        """True the first time only, so that a fault of a thousand events is one finding."""
        known = fault in self._reported
        self._reported.add(fault)
        return not known

    def report(
        self, code: str, message: str, event: Event | None, rule: EventRule | None, **options: Any
    ) -> None:
        if rule:
            options.setdefault("key", rule.key)
            options["help"] = rule.help or options.get("help")
            if rule.severity and self.findings.severity(code) == "error":
                options["severity"] = rule.severity
        self.findings.add(code, message, event, **options)

    def can_compute(self, inputs: frozenset[str] | set[str]) -> bool:
        return all(key in self.settings and key not in self.faulty for key in inputs)

    def non_number(self, inputs: frozenset[str] | set[str]) -> str:
        """Names an input that is no number, as the end of a message."""
        for key in sorted(inputs):
            if finite(self.settings.get(key)) is None:
                return f", which cannot be computed while {key} is {shown(self.settings.get(key))}"
        return ""
