"""The values that the rules fix or derive, and those that they leave to the submitter."""

from typing import Any

from mlaudit._base.numbers import is_whole
from mlaudit._base.words import format_number
from mlaudit._rules.benchmark import Benchmark
from mlaudit._rules.event_rule import EventRule
from mlaudit._rules.formula import Settings
from mlaudit._rules.run_rules import RunRules
from mlaudit._rules.spec import Limits


def required_values(rules: RunRules, benchmark: Benchmark, given: Settings) -> dict[str, Any]:
    """With those of the written rules. A formula is left out while one of its inputs is unknown."""
    required: dict[str, Any] = {}
    while True:
        # A value that the rules require goes before a given one, so that one mistake does not spread.
        known = {**given, **required}
        found = {
            key: value
            for key, rule in rules.in_force(known).items()
            if key not in required and (value := _required_value(rule, benchmark, known)) is not None
        }
        if not found:
            return dict(sorted(required.items()))
        # Formulas wait for the fixed values, which they may read.
        fixed = {key: value for key, value in found.items() if not rules.events[key].keys_read}
        required |= fixed or found


def _required_value(rule: EventRule, benchmark: Benchmark, known: Settings) -> Any:
    if rule.key.startswith("submission_"):
        return None
    value = _value_of(rule.limits, benchmark, known)
    return _value_of(rule.written_limits, benchmark, known) if value is None else value


def _value_of(limits: Limits, benchmark: Benchmark, known: Settings) -> Any:
    if limits.equals is not None:
        return limits.equals
    if len(limits.one_of) == 1:
        return limits.one_of[0]
    value = None if limits.formula is None else benchmark.formula(limits.formula)(known)
    if value is None:
        return None
    return round(value) if abs(value) >= 1 and is_whole(value) else float(format_number(value))


def unexamined(rules: RunRules, required: Settings, given: Settings) -> tuple[str, ...]:
    """The required values that were not given, and what is lacking to work out one that was."""
    known = {**required, **given}
    keys: set[str] = set()
    for key, rule in rules.in_force(known).items():
        if key in given:
            keys |= rule.keys_read - known.keys()
        elif key in required and rule.alternative not in given:
            keys.add(key)
    return tuple(sorted(keys))


def must_be_logged(rule: EventRule) -> bool:
    """Whether it is a hyperparameter that no log may lack."""
    return rule.is_hyperparameter and rule.count != "any" and not rule.each_once


def open_choices(rules: RunRules, known: Settings) -> dict[str, str]:
    """What each hyperparameter that has no value yet may be."""
    return {rule.key: _allowed(rule, known) for rule in _without_value(rules, known) if must_be_logged(rule)}


def facts_to_log(rules: RunRules, known: Settings, *, needs_seed: bool) -> dict[str, str]:
    """The other values that a log must state, such as the parallelism, and what each may be."""
    facts = {"seed": "an integer"} if needs_seed and "seed" not in known else {}
    for rule in _without_value(rules, known):
        is_one_value = rule.count == "1" and (rule.constraints or rule.key == "seed")
        if is_one_value and not rule.is_hyperparameter and not rule.key.startswith("submission_"):
            facts.setdefault(rule.key, _allowed(rule, known))
    return facts


def _without_value(rules: RunRules, known: Settings) -> list[EventRule]:
    in_force = rules.in_force(known)
    return [
        rule for key, rule in sorted(in_force.items()) if key not in known and rule.alternative not in known
    ]


def _allowed(rule: EventRule, known: Settings) -> str:
    wordings = [constraint.worded(known) for constraint in (*rule.constraints, *rule.written)]
    return " and ".join(wordings) or "any value"
