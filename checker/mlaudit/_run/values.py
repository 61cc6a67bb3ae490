"""Checks of each event on its own: its value and its metadata."""

from typing import Any

from .._log.event import Event
from .._rules.constraints import Constraint
from .._rules.event_rule import EventRule
from .._values import holds_nan, listed, respelt, shown
from .context import RunContext


def check_values(context: RunContext, rule: EventRule, events: list[Event]) -> None:
    if rule.constraints or rule.written or rule.hyperparameter:
        previous: object = rule
        for event in events:
            if event.value is not previous:
                previous = event.value
                check_value(context, rule, event)
    if rule.metadata or rule.fields:
        _check_metadata(context, rule, events)


def check_value(context: RunContext, rule: EventRule, event: Event) -> None:
    key, value = rule.key, respelt(event.value)
    if key in context.faulty:
        return
    if rule.hyperparameter and holds_nan(value) and (rule.count != "any" or rule.constraints):
        context.faulty.add(key)
        context.report("not-a-number", f"{key} is {shown(value)}, which is not a usable value", event, rule)
    elif rule.constraints and (broken := _first_broken(context, rule.constraints, value)):
        context.faulty.add(key)
        _report_broken(context, rule, event, broken)
    elif rule.written and (broken := _first_broken(context, rule.written, value)):
        _report_written(context, rule, event, broken)


def _report_written(context: RunContext, rule: EventRule, event: Event, broken: Constraint) -> None:
    if context.is_new(("written", rule.key)) and not context.non_number(broken.inputs):
        wanted = broken.worded(context.settings)
        fix = rule.spec["written"].get("help") or _fix(rule, broken, wanted)
        message = f"{rule.key} is {shown(event.value)}, but the written rules require {wanted}"
        context.findings.add("written-rule", message, event, help=fix)


def _first_broken(context: RunContext, constraints: tuple[Constraint, ...], value: Any) -> Constraint | None:
    for constraint in constraints:
        if constraint.inputs and not context.can_compute(constraint.inputs):
            continue
        if not constraint.holds(value, context.settings):
            return constraint
    return None


def _report_broken(context: RunContext, rule: EventRule, event: Event, broken: Constraint) -> None:
    wanted = broken.worded(context.settings)
    if broken.code == "fixed-value":
        demand = "the closed division fixes it at" if rule.closed_only else "the rules fix it at"
    else:
        demand = "the closed division requires" if rule.closed_only else "the rules require"
    kind = " (text, not a number)" if _is_quoted_number(event.value) else ""
    message = (
        f"{rule.key} is {shown(event.value)}{kind}, but {demand} {wanted}{context.non_number(broken.inputs)}"
    )
    context.report(broken.code, message, event, rule, help=_fix(rule, broken, wanted))


def _is_quoted_number(value: object) -> bool:
    try:
        return isinstance(value, str) and float(value) is not None
    except ValueError:
        return False


def _fix(rule: EventRule, broken: Constraint, wanted: str) -> str:
    if broken.code in ("fixed-value", "formula-value"):
        fix = f"set {rule.key} to {wanted.partition(' (')[0]}"
    else:
        fix = f"log {rule.key} with a value that is {wanted}"
    return f"{fix}, or submit to the open division" if rule.closed_only else fix


def _check_metadata(context: RunContext, rule: EventRule, events: list[Event]) -> None:
    for event in events:
        fields = event.fields
        for names in rule.metadata:
            if fields.keys().isdisjoint(names):
                report_missing_metadata(context, event, names, rule)
        for name, constraints, needed in rule.fields:
            if name not in fields:
                continue
            if needed and needed not in fields:
                report_missing_metadata(context, event, [needed], rule)
            broken = _first_broken(context, constraints, fields[name])
            if broken and context.is_new((rule.key, name)):
                wanted = broken.worded(context.settings)
                message = f"{name} of {rule.key} is {shown(fields[name])}, but the rules require {wanted}"
                context.report(broken.code, message, event, rule)


def report_missing_metadata(
    context: RunContext, event: Event, names: list[str], rule: EventRule | None
) -> None:
    if context.is_new(("metadata", event.key)):
        message = f"{event.key} has no {listed(names, 'or')} in its metadata"
        context.report(
            "missing-metadata", message, event, rule, help=f'log it with metadata={{"{names[-1]}": ...}}'
        )
