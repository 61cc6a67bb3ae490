"""What the checks of one run share."""

from collections.abc import Sequence

from mlaudit._base.numbers import as_finite
from mlaudit._base.words import format_value
from mlaudit._check.policy import has_error
from mlaudit._model.event import Event
from mlaudit._model.faults import Faults, Subject, Waiver
from mlaudit._rules.event_rule import EventRule
from mlaudit._rules.formula import Settings
from mlaudit._rules.ruleset import Ruleset
from mlaudit._rules.run_rules import RunRules


class RunContext:
    """The rules that apply, the values that formulas read, and the faults so far."""

    def __init__(
        self,
        ruleset: Ruleset,
        rules: RunRules,
        settings: Settings,
        subject: Subject,
        waivers: Sequence[Waiver] = (),
    ) -> None:
        self.ruleset = ruleset
        self.rules = rules
        self.settings = settings
        self.faults = Faults(subject)
        self.faulty: set[str] = set()  # keys with a fault; whatever builds on them is skipped
        self._waivers = waivers
        self._reported: set[object] = set()
        self.active = rules.in_force(settings)

    def is_first_time(self, fault: object) -> bool:
        """So that a fault of a thousand events is one finding."""
        known = self.was_reported(fault)
        self._reported.add(fault)
        return not known

    def was_reported(self, fault: object) -> bool:
        return fault in self._reported

    def report(
        self,
        code: str,
        message: str,
        event: Event | None,
        rule: EventRule,
        *,
        key: str | None = None,
        help: str | None = None,
    ) -> None:
        """A fault against that rule, which may have advice and a severity of its own."""
        self.faults.add(
            code, message, event, key=key or rule.key, help=rule.help or help, rule_severity=rule.severity
        )

    def has_error_about(self, *keys: str) -> bool:
        return has_error((fault for fault in self.faults.items if fault.key in keys), self.ruleset)

    def can_compute(self, inputs: frozenset[str]) -> bool:
        return all(
            key in self.settings and (key not in self.faulty or self._is_waived(key)) for key in inputs
        )

    def _is_waived(self, key: str) -> bool:
        """A value that the committee accepts is the one that others have to follow from."""
        faults = (fault for fault in self.faults.items if fault.key == key)
        return any(waiver.covers(fault) for fault in faults for waiver in self._waivers)

    def why_not_computable(self, inputs: frozenset[str]) -> str:
        """Names an input that is no number, as the end of a message. Empty if there is none."""
        for key in sorted(inputs):
            if as_finite(self.settings.get(key)) is None:
                return f", which cannot be computed while {key} is {format_value(self.settings.get(key))}"
        return ""
