"""Checks of which events a log has, how often, and in what order."""

from collections import Counter

from .._log.event import Event
from .._rules.event_rule import EventRule
from .._values import counted, listed, nearest, shown
from .context import RunContext
from .history import History, first_other_value
from .values import report_missing_metadata

_MOST_UNEXPECTED_NAMES = 1000


def check_missing(context: RunContext, history: History, *, only_setup: bool) -> None:
    """`only_setup` is for a run that died, whose later events are missing for that reason alone."""
    for key, rule in context.active.items():
        if key in history.events or rule.count == "any" or key in context.faulty or key == "run_stop":
            continue
        if rule.alternative in history.events or (
            only_setup and (rule.alternative or rule.after or rule.metadata)
        ):
            continue
        names = [key, rule.alternative] if rule.alternative else [key]
        if not context.is_new(frozenset(names)):
            continue
        context.faulty.add(key)
        wanted = rule.constraints[0].worded(context.settings) if rule.constraints else None
        fix = f"log {key}" + (f" with a value that is {wanted}" if wanted else "")
        if near := nearest(key, [seen for seen in history.events if seen not in context.rules.events], 0.88):
            fix += f"; the log has the similar key {near}"
        context.report(
            "missing-event", f"{listed(names, 'or')} is required, but the log has none", None, rule, help=fix
        )


def check_repeats(context: RunContext, history: History) -> None:
    for key, rule in context.active.items():
        events = history.events.get(key)
        if rule.count != "1" or not events or len(events) == 1:
            continue
        times = f"{key} is logged {history.count(key)} times"
        if other := first_other_value(events):
            values = f"{shown(events[0].value)} at line {events[0].line} and {shown(other.value)} here"
            context.report(
                "conflicting-values", f"{times}, with {values}, but must have one value", other, rule
            )
        else:
            context.report("repeated-event", f"{times}, but is required once", events[1], rule)


def check_order(context: RunContext, history: History, *, complete: bool) -> None:
    for key, rule in context.active.items():
        events = history.events.get(key)
        if not events or not (rule.after or rule.before):
            continue
        for earlier in rule.after:
            other = history.first(earlier)
            if other and events[0].precedes(other):
                _report_order(context, rule, events[0], "before", other)
            elif (
                not other
                and earlier not in context.faulty
                and (not complete or _is_optional(context, earlier))
            ):
                context.report("event-order", f"{key} comes without an earlier {earlier}", events[0], rule)
        for later in rule.before:
            other = history.first(later)
            if other and other.precedes(events[-1]):
                _report_order(context, rule, next(e for e in events if other.precedes(e)), "after", other)
                break


def _is_optional(context: RunContext, key: str) -> bool:
    return key in context.active and context.active[key].count == "any"


def _report_order(context: RunContext, rule: EventRule, event: Event, side: str, other: Event) -> None:
    if context.is_new(("order", frozenset((event.key, other.key)))):
        wanted = "after" if side == "before" else "before"
        message = f"{event.key} comes {side} {other.key} (line {other.line}), but must come {wanted} it"
        context.report("event-order", message, event, rule)


class NamedOnce:
    """For a rule that wants each of a set of names, such as tensors, logged exactly once."""

    def __init__(self, rule: EventRule, field: str) -> None:
        self._rule, self._field = rule, field
        self._wanted = dict.fromkeys(rule.each_once[field])
        self._seen: Counter[str] = Counter()

    def add(self, context: RunContext, events: list[Event]) -> None:
        for event in events:
            if self._field not in event.fields:
                report_missing_metadata(context, event, [self._field], self._rule)
                continue
            name = str(event.fields[self._field])
            if name in self._wanted or len(self._seen) < len(self._wanted) + _MOST_UNEXPECTED_NAMES:
                self._seen[name] += 1

    def finish(self, context: RunContext, first: Event | None) -> None:
        faults = {
            "lacks": [name for name in self._wanted if name not in self._seen],
            "repeats": [name for name, count in self._seen.items() if count > 1],
            "has the unknown": [name for name in self._seen if name not in self._wanted],
        }
        found = [f"{verb} {listed(map(shown, names), most=3)}" for verb, names in faults.items() if names]
        if self._seen and found:
            wanted = (
                f"{self._rule.key} is required once for each of {counted(len(self._wanted), self._field)}"
            )
            context.report("incomplete-set", f"{wanted}, but the log {'; '.join(found)}", first, self._rule)
