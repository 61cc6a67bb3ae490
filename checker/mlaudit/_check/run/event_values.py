"""Checks of each event on its own: its value and its metadata."""

from collections.abc import Sequence
from typing import Any

from mlaudit._base.numbers import as_finite, holds_nan, is_number, restore_non_finite
from mlaudit._base.words import format_value, join_words
from mlaudit._model.event import Event
from mlaudit._rules.constraints import Constraint
from mlaudit._rules.event_rule import EventRule
from mlaudit._rules.section import with_section

from .context import RunContext

_NO_VALUE_YET = object()


def check_events(context: RunContext, rule: EventRule, events: list[Event]) -> None:
    if rule.constraints or rule.written or rule.is_hyperparameter:
        previous = _NO_VALUE_YET
        for event in events:
            if event.value is not previous:  # each of a thousand ranks may log the same `true`
                previous = event.value
                check_value(context, rule, event)
    if rule.metadata or rule.fields:
        _check_metadata(context, rule, events)


def check_value(context: RunContext, rule: EventRule, event: Event) -> None:
    if rule.key in context.faulty:
        return
    value = restore_non_finite(event.value)
    if rule.is_hyperparameter and holds_nan(value) and (rule.count != "any" or rule.constraints):
        context.faulty.add(rule.key)
        message = f"{rule.key} is {format_value(value)}, which is not a usable value"
        context.report("not-a-number", message, event, rule)
    elif rule.constraints and (broken := _first_broken(context, rule.constraints, value)):
        context.faulty.add(rule.key)
        _report_broken(context, rule, event, broken)
    elif _is_infinite(value) and context.ruleset.infinity == "refused" and rule.limits.is_numeric:
        context.faulty.add(rule.key)
        message = f"{rule.key} is {format_value(value)}, but must be finite"
        context.report("disallowed-value", message, event, rule, help=f"log the {rule.key} that the run used")
    elif rule.written and (broken := _first_broken(context, rule.written, _unwrapped(value, rule))):
        _report_written(context, rule, event, broken)


def _unwrapped(value: Any, rule: EventRule) -> Any:
    """Some frameworks log one number as a list of one."""
    is_one_number = isinstance(value, list) and len(value) == 1 and is_number(value[0])
    wants_list = rule.written_limits.satisfies is not None or rule.written_limits.length is not None
    return value[0] if is_one_number and not wants_list else value


def _is_infinite(value: Any) -> bool:
    return any(map(_is_infinite_number, value)) if type(value) is list else _is_infinite_number(value)


def _is_infinite_number(value: Any) -> bool:
    return type(value) is float and as_finite(value) is None


def _first_broken(context: RunContext, constraints: tuple[Constraint, ...], value: Any) -> Constraint | None:
    for constraint in constraints:
        if constraint.inputs and not context.can_compute(constraint.inputs):
            continue
        if not constraint.holds(value, context.settings):
            return constraint
    return None


def _report_broken(context: RunContext, rule: EventRule, event: Event, broken: Constraint) -> None:
    found = format_value(event.value)
    if _is_quoted_number(event.value):
        found += " (text, not a number)"
    if broken.code == "fixed-value":
        demand = "the closed division fixes it at" if rule.is_closed_only else "the rules fix it at"
    else:
        demand = "the closed division requires" if rule.is_closed_only else "the rules require"
    wanted = broken.worded(context.settings)
    message = f"{rule.key} is {found}, but {demand} {wanted}{context.why_not_computable(broken.inputs)}"
    context.report(broken.code, message, event, rule, help=_fix(rule, broken, wanted))


def _report_written(context: RunContext, rule: EventRule, event: Event, broken: Constraint) -> None:
    if context.is_first_time(("written", rule.key)) and not context.why_not_computable(broken.inputs):
        wanted = broken.worded(context.settings)
        message = f"{rule.key} is {format_value(event.value)}, but the written rules require {wanted}"
        message = with_section(message, rule.written_limits.section)
        context.faults.add(
            "written-rule", message, event, help=rule.written_limits.help or _fix(rule, broken, wanted)
        )


def _is_quoted_number(value: object) -> bool:
    if not isinstance(value, str):
        return False
    try:
        float(value)
    except ValueError:
        return False
    return True


def _fix(rule: EventRule, broken: Constraint, wanted: str) -> str:
    if broken.code in ("fixed-value", "formula-value"):
        without_formula = wanted.partition(" (")[0]
        fix = f"set {rule.key} to {without_formula}"
    else:
        fix = f"log {rule.key} with a value that is {wanted}"
    return f"{fix}, or submit to the open division" if rule.is_closed_only else fix


def _check_metadata(context: RunContext, rule: EventRule, events: list[Event]) -> None:
    for event in events:
        fields = event.fields
        for names in rule.metadata:
            if names[0] not in fields and fields.keys().isdisjoint(names):  # the first is nearly always there
                report_missing_metadata(context, event, names, rule)
        for field in rule.fields:
            if field.name not in fields:
                continue
            if field.limits.needs and field.limits.needs not in fields:
                report_missing_metadata(context, event, [field.limits.needs], rule)
            broken = _first_broken(context, field.constraints, fields[field.name])
            if broken and context.is_first_time((rule.key, field.name)):
                found = f"{field.name} of {rule.key} is {format_value(fields[field.name])}"
                message = f"{found}, but the rules require {broken.worded(context.settings)}"
                context.report(broken.code, message, event, rule)


def report_missing_metadata(
    context: RunContext, event: Event, names: Sequence[str], rule: EventRule | None
) -> None:
    """Any one of the `names` would do."""
    if not context.is_first_time(("metadata", event.key)):
        return
    message = f"{event.key} has no {join_words(names, 'or')} in its metadata"
    fix = f'log it with metadata={{"{names[-1]}": ...}}'
    if rule:
        context.report("missing-metadata", message, event, rule, help=fix)
    else:
        context.faults.add("missing-metadata", message, event, help=fix)
