"""Checks of which events a log has, and in what order."""

from collections import Counter

from mlaudit._base.words import closest_name, format_count, format_value, join_words
from mlaudit._model.event import Event
from mlaudit._rules.event_rule import EventRule, NameSet

from .context import RunContext
from .event_values import report_missing_metadata
from .history import EventsByKey, History

_MOST_UNEXPECTED_NAMES = 1000


def check_missing(context: RunContext, history: History, *, only_setup: bool) -> None:
    """`only_setup` is for a run that died, whose later events are missing for that reason alone."""
    for key, rule in context.active.items():
        if key in history.events or rule.count == "any" or rule.alternative in history.events:
            continue
        if key in context.faulty or key == "run_stop":  # these have faults of their own
            continue
        comes_with_training = rule.alternative or rule.after or rule.metadata
        if only_setup and comes_with_training:
            continue
        _report_missing(context, history, rule)


def _report_missing(context: RunContext, history: History, rule: EventRule) -> None:
    names = [rule.key, rule.alternative] if rule.alternative else [rule.key]
    if not context.is_first_time(frozenset(names)):
        return
    context.faulty.add(rule.key)
    fix = f"log {rule.key}"
    if rule.constraints:
        fix += f" with a value that is {rule.constraints[0].worded(context.settings)}"
    without_rule = [key for key in history.events if key not in context.rules.events]
    if near := closest_name(rule.key, without_rule, 0.88):
        fix += f"; the log has the similar key {near}"
    context.report(
        "missing-event", f"{join_words(names, 'or')} is required, but the log has none", None, rule, help=fix
    )


def check_order(context: RunContext, history: History, *, complete: bool) -> None:
    for key, rule in context.active.items():
        if rule.after and key in history.events:
            _check_comes_after(context, history, rule, complete=complete)
        if rule.before and key in history.events:
            _check_comes_before(context, history, rule)


def _check_comes_after(context: RunContext, history: History, rule: EventRule, *, complete: bool) -> None:
    event = history.events[rule.key][0]
    for key in rule.after:
        earlier = history.first(key)
        if earlier:
            if event.precedes(earlier):
                _report_order(context, rule, event, earlier)
        elif key not in context.faulty:
            # Once the log is complete, the lack of a required event is a fault of its own.
            is_optional = key in context.active and context.active[key].count == "any"
            if is_optional or not complete:
                context.report("event-order", f"{rule.key} comes without an earlier {key}", event, rule)


def _check_comes_before(context: RunContext, history: History, rule: EventRule) -> None:
    events = history.events[rule.key]
    for key in rule.before:
        later = history.first(key)
        if later and later.precedes(events[-1]):
            first_late = next(event for event in events if later.precedes(event))
            _report_order(context, rule, first_late, later)
            return


def _report_order(context: RunContext, rule: EventRule, event: Event, other: Event) -> None:
    if context.is_first_time(("order", frozenset((event.key, other.key)))):
        found, wanted = ("before", "after") if event.precedes(other) else ("after", "before")
        message = f"{event.key} comes {found} {other.key} (line {other.line}), but must come {wanted} it"
        context.report("event-order", message, event, rule)


class NameSetCheck:
    """For a rule that wants each of a set of names, such as tensors, logged exactly once."""

    def __init__(self, context: RunContext, rule: EventRule, names: NameSet) -> None:
        self._context = context
        self._rule = rule
        self._field = names.field
        self._wanted = dict.fromkeys(names.names)
        self._seen: Counter[str] = Counter()

    def add(self, piece: EventsByKey) -> None:
        for event in piece.get(self._rule.key, ()):
            fields = event.fields
            if self._field not in fields:
                report_missing_metadata(self._context, event, [self._field], self._rule)
                continue
            name = str(fields[self._field])
            if name in self._wanted or len(self._seen) < len(self._wanted) + _MOST_UNEXPECTED_NAMES:
                self._seen[name] += 1

    def finish(self, history: History) -> None:
        wrong = {
            "lacks": [name for name in self._wanted if name not in self._seen],
            "repeats": [name for name, count in self._seen.items() if count > 1],
            "has the unknown": [name for name in self._seen if name not in self._wanted],
        }
        found = [
            f"{verb} {join_words(map(format_value, names), most=3)}" for verb, names in wrong.items() if names
        ]
        if self._seen and found:
            key = self._rule.key
            wanted = f"{key} is required once for each of {format_count(len(self._wanted), self._field)}"
            message = f"{wanted}, but the log {'; '.join(found)}"
            self._context.report("incomplete-set", message, history.first(key), self._rule)
