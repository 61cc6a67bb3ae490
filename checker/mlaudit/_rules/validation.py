"""Finds the mistakes in a user's rule file, and names their places."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from mlaudit._base.words import suggest

from .bundled import is_bundled, load_schema
from .codes import CODES, LEAVE_NO_SCORE
from .document import Document, Place
from .formula import Formula
from .inheritance import Resolved
from .name_patterns import expand_patterns
from .named_values import NamedValues
from .schema_mistakes import Mistake, as_list, as_one_error, schema_mistakes
from .spec import DIVISIONS, ON_MEAN, Amount, BenchmarkSpec, RecordsSpec, RulesetSpec, TargetSpec, as_spec

_FORMULA_FIELDS = {"above", "at_least", "at_most", "below", "between", "formula", "satisfies", "tolerance"}
_ONLY_FOR_EVENTS = ("common", *DIVISIONS, "log_format", "open_target", "reference", "schedule")
_SCHEDULE_FIELDS = {"every", "first", "multiple_of", "tolerance"}


def validate(
    resolved: Resolved,
    choices: Mapping[str, list[str]],
    reading_mistakes: Callable[[RecordsSpec], Iterable[Mistake]],
) -> None:
    """`choices` are the values of the fields that name a part of the program, which also judges `records`."""
    own = [document for document in resolved.documents if not is_bundled(document.path)]
    documents = own or resolved.documents
    schema = load_schema("rules")
    fields = schema["properties"] | {field: {"enum": values} for field, values in choices.items()}
    schema = schema | {"properties": fields}
    if "records" in resolved.data:  # any number of runs will do
        benchmark = schema["$defs"]["benchmark"] | {"required": ["target"]}
        schema["$defs"] = schema["$defs"] | {"benchmark": benchmark}
    mistakes = list(schema_mistakes(resolved.data, schema))
    if not mistakes:
        written = {place for document in documents for place in document.lines}
        mistakes = list(_meaning_mistakes(resolved.data, written))
        if "records" in resolved.data:
            mistakes += reading_mistakes(as_spec(resolved.data["records"], RecordsSpec))
            mistakes += _rules_without_effect(resolved.data)
        mistakes += _on_mean_mistakes(as_spec(resolved.data, RulesetSpec))
    if mistakes:
        raise as_one_error(_author(documents, place).error(place, problem) for place, problem in mistakes)


def _author(documents: Iterable[Document], place: Place) -> Document:
    """The newest file that says most about that place."""
    return max(documents, key=lambda document: len(document.known_part(place)))


def _meaning_mistakes(data: dict[str, Any], written: set[Place]) -> Iterator[Mistake]:
    """`written` are the places in the user's own files."""
    suite = as_spec(data, RulesetSpec)
    for code, severity in suite.severities.items():
        if code not in CODES:
            yield ("severities", code), f"no such finding code; {suggest(code, sorted(CODES))}"
        elif code in LEAVE_NO_SCORE and severity != "error":
            yield ("severities", code), "this finding is always an error, because it leaves no score"
    for name, benchmark in suite.benchmarks.items():
        place: Place = ("benchmarks", name)
        yield from _run_count_mistakes(place, benchmark)
        shared_rules = _event_rules((), data)
        own_rules = _event_rules(place, data["benchmarks"][name])
        keys = {str(rule_place[-1]) for rule_place in (*shared_rules, *own_rules)}
        keys.add(as_spec(benchmark.target, TargetSpec).key)
        scope = _Scope(sorted(keys), benchmark.values)
        # An inherited value matters only where it is still used.
        names = [each for each in benchmark.values if (*place, "values", each) in written]
        if wrong_values := list(scope.value_mistakes((*place, "values"), names)):
            yield from wrong_values
            continue  # they would be reported again at each place that uses them
        # Shared rules also judge a log whose benchmark is unknown, so they have no values.
        for rule_place, rule in shared_rules.items():
            yield from scope._replace(values={}).event_mistakes(rule_place, rule)
        for rule_place, rule in own_rules.items():
            yield from scope.event_mistakes(rule_place, rule)
        yield from scope.target_mistakes((*place, "target"), benchmark.target)
        yield from scope.target_mistakes((*place, "open_target"), benchmark.open_target)
        schedule = data["benchmarks"][name].get("schedule", {})
        yield from scope.formula_mistakes((*place, "schedule"), schedule, _SCHEDULE_FIELDS)
        pace = data["benchmarks"][name].get("pace", {})
        # A record's settings have no rules, so the formula may name any.
        pace_scope = scope._replace(has_any_key=suite.records is not None)
        yield from pace_scope.formula_mistakes((*place, "pace"), pace, {"samples"})


def _rules_without_effect(data: dict[str, Any]) -> Iterator[Mistake]:
    """In a file for records. Nothing may seem to be checked that is not."""
    owners: dict[Place, Any] = {(): data} | {
        ("benchmarks", name): own for name, own in data["benchmarks"].items()
    }
    for place, owner in owners.items():
        for field in _ONLY_FOR_EVENTS:
            if owner.get(field):
                yield (*place, field), "needs logs of events, so it cannot be checked together with records"
        if "metrics" in owner.get("target", {}):
            yield (*place, "target", "metrics"), "a target for records has one metric, its key"


def _on_mean_mistakes(suite: RulesetSpec) -> Iterator[Mistake]:
    if suite.scoring != ON_MEAN and not any(each.on_mean for each in suite.benchmarks.values()):
        return
    if suite.scoring not in (None, ON_MEAN):
        yield ("scoring",), "has no effect beside on_mean; leave out one of the two"
    for name, benchmark in suite.benchmarks.items():
        place: Place = ("benchmarks", name)
        on_mean = benchmark.on_mean
        if on_mean is None:
            yield place, "needs on_mean, as all benchmarks of a ruleset are scored by one method"
            continue
        if suite.records is None:
            yield (*place, "on_mean"), "needs records; for mllog's logs, add records: {formats: [mllog]}"
        if (on_mean.p is None) == (on_mean.margin is None):
            yield (*place, "on_mean"), "needs either p, the level of a t-test, or a margin"
        if on_mean.unit == "samples" and benchmark.pace.samples is None:
            yield (*place, "on_mean", "unit"), "needs the samples in a step, as in pace: {samples: 64}"
        if benchmark.drop or benchmark.first_converged:
            yield (*place, "on_mean"), "counts every run; leave out drop and first_converged"


def _run_count_mistakes(place: Place, benchmark: BenchmarkSpec) -> Iterator[Mistake]:
    scored = benchmark.first_converged or benchmark.runs
    if scored > benchmark.runs:
        yield (*place, "first_converged"), "is more than runs"
    elif scored <= 2 * benchmark.dropped_at_each_end:
        yield (*place, "drop"), f"leaves none of {scored} runs"


def _event_rules(place: Place, owner: Mapping[str, Any]) -> dict[Place, Mapping[str, Any]]:
    return {
        (*place, layer, key): rule
        for layer in ("common", *DIVISIONS)
        for key, rule in owner.get(layer, {}).items()
    }


class _Scope(NamedTuple):
    """What the rules of one benchmark may name."""

    keys: list[str]
    values: NamedValues
    has_any_key: bool = False

    def value_mistakes(self, place: Place, names: Iterable[str]) -> Iterator[Mistake]:
        for name in names:
            if not re.fullmatch(r"\w+", name):
                yield (*place, name), "a name has only letters, digits and _"
            else:
                yield from self._mistakes_in(f"values.{name}", (*place, name), may_read_value=True)

    def event_mistakes(self, place: Place, rule: Mapping[str, Any]) -> Iterator[Mistake]:
        for field in ("after", "before", "when"):
            yield from self._unknown_keys((*place, field), rule.get(field, ()))
        if "within" in rule:
            yield from self._unknown_keys((*place, "within"), [rule["within"]["of"]])
        yield from self.formula_mistakes(place, rule)
        yield from self.formula_mistakes((*place, "written"), rule.get("written", {}))
        for field, limits in rule.get("fields", {}).items():
            yield from self.formula_mistakes((*place, "fields", field), limits)
        for field, patterns in rule.get("each_once", {}).items():
            try:
                expand_patterns(patterns)
            except ValueError as error:
                yield (*place, "each_once", field), str(error)
        fixed = rule.get("equals")
        if isinstance(fixed, str) and re.fullmatch(r"\d+,\d+", fixed):
            yield (*place, "equals"), f"{fixed} is text; write a number with a point and no separators"

    def target_mistakes(self, place: Place, target: Mapping[str, Any]) -> Iterator[Mistake]:
        yield from self.formula_mistakes(place, target)
        for metric, limits in target.get("metrics", {}).items():
            yield from self.formula_mistakes((*place, "metrics", metric), limits)

    def formula_mistakes(
        self, place: Place, owner: Mapping[str, Any], fields: set[str] = _FORMULA_FIELDS
    ) -> Iterator[Mistake]:
        for field in sorted(fields & owner.keys()):
            for source in as_list(owner[field]):
                yield from self._mistakes_in(source, (*place, field), may_read_value=field == "satisfies")

    def _mistakes_in(self, source: Amount, place: Place, *, may_read_value: bool) -> Iterator[Mistake]:
        try:
            inputs = Formula(source, self.values).inputs
        except ValueError as error:
            yield place, str(error)
            return
        if may_read_value:
            inputs -= {"value"}
        yield from self._unknown_keys(place, sorted(inputs))

    def _unknown_keys(self, place: Place, names: Iterable[str]) -> Iterator[Mistake]:
        for name in names:
            if name not in self.keys and not self.has_any_key:
                yield place, f"no rule is about the key {name}; {suggest(name, self.keys)}"
