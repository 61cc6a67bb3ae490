"""What a ruleset requires of a benchmark, in words."""

from collections.abc import Iterable
from typing import TypeAlias, TypeVar

from mlaudit._base.groups import unique
from mlaudit._base.words import format_amount, format_count, format_number, format_value, join_words
from mlaudit._rules.benchmark import Benchmark
from mlaudit._rules.constraints import Constraint
from mlaudit._rules.event_rule import EventRule
from mlaudit._rules.ruleset import Ruleset
from mlaudit._rules.schedule import Schedule
from mlaudit._rules.section import with_section
from mlaudit._rules.spec import DIVISIONS, RecordsSpec, TextRule
from mlaudit._rules.target import Target
from mlaudit._scoring import method_of

Topic: TypeAlias = tuple[str, str]  # a key or a subject, and its division if it has one
_Row = TypeVar("_Row")

_COUNTS = {"1": "once", "1+": "at least once", "any": "optional"}
_SEEDS = {
    "required": "closed runs log different seeds",
    "distinct": "closed runs' seeds differ, if logged",
    "unchecked": "not checked",
}
_SCHEDULE_WORDS = {"first": "first at", "every": "every", "multiple_of": "at multiples of"}


def event_rows(ruleset: Ruleset, benchmark: Benchmark) -> dict[Topic, str]:
    """What is required, by key and division. The benchmark's own keys come last."""
    all_keys = {key for division in DIVISIONS for key in benchmark.events(division)}
    rows: dict[Topic, str] = {}
    for key in unique([*ruleset.common_keys, *sorted(all_keys)]):
        for division in DIVISIONS:
            if rule := benchmark.events(division).get(key):
                rows[key, division] = _event_wording(rule)
    return rows


def _event_wording(rule: EventRule) -> str:
    parts = [_count_wording(rule)]
    if rule.constraints:
        # Beside a fixed value, the range that both divisions share says nothing.
        fixed = [constraint for constraint in rule.constraints if constraint.code == "fixed-value"]
        parts.append(" and ".join(_wordings(fixed or rule.constraints)))
    if rule.after:
        parts.append(f"after {join_words(rule.after)}")
    if rule.before:
        parts.append(f"before {join_words(rule.before)}")
    if rule.within:
        parts.append(f"within {format_value(rule.within.minutes)} minutes of {rule.within.of}")
    for names in rule.metadata:
        parts.append(f"with {' or '.join(names)}")
    for field in rule.fields:
        wanted = _wordings(field.constraints)
        if field.limits.needs:
            wanted.append(f"with {field.limits.needs}")
        parts.append(f"any {field.name} {join_words(wanted)}")
    for name_set in rule.each_once:
        parts.append(f"each {name_set.field} of {', '.join(name_set.patterns)}")
    if rule.written:
        written = f"by the written rules {join_words(_wordings(rule.written))}"
        parts.append(with_section(written, rule.written_limits.section))
    text = "; ".join(parts)
    return text if rule.severity == "error" else f"{text} ({rule.severity})"


def _count_wording(rule: EventRule) -> str:
    text = _COUNTS[rule.count]
    if rule.alternative:
        text += f" (or {rule.alternative})"
    if rule.when:
        conditions = [f"{key} is {format_value(value)}" for key, value in rule.when.items()]
        text += f" if {join_words(conditions)}"
    return text


def _wordings(constraints: Iterable[Constraint]) -> list[str]:
    return [constraint.worded({}) for constraint in constraints]


def target_wording(target: Target) -> str:
    off_clock = ", which may be evaluated after run_stop" if target.off_clock else ""
    return f"{join_words(target.keys, 'or')} {target.worded()}{off_clock}"


def benchmark_facts(ruleset: Ruleset, benchmark: Benchmark) -> dict[str, str]:
    runs = method_of(ruleset).rule_worded(benchmark)
    if ruleset.records:
        return {"runs": runs, "target": target_wording(benchmark.target()), **_reading_facts(ruleset.records)}
    facts = {
        "runs": runs,
        "closed target": target_wording(benchmark.target("closed")),
        "open target": target_wording(benchmark.target("open")),
        "seeds": _SEEDS[ruleset.seeds],
    }
    if benchmark.schedule:
        facts["evaluations"] = _schedule_wording(benchmark.schedule, benchmark.axis)
    if benchmark.reference_minutes:
        facts["reference time"] = f"{format_number(benchmark.reference_minutes)} minutes"
    return facts


def _reading_facts(records: RecordsSpec) -> dict[str, str]:
    formats = join_words(records.formats, "or") or "any format"
    facts = {"records": f"text with {records.pattern}" if records.pattern else formats}
    if records.results:
        facts["results"] = records.results
    for verb, rules in (("requires", records.require), ("forbids", records.forbid)):
        facts |= {f"{verb} {name}": _text_rule_wording(rule) for name, rule in rules.items()}
    return facts


def _text_rule_wording(rule: TextRule) -> str:
    parts = [f"{rule.pattern} in the {rule.within}"]
    if rule.times:
        parts.append(f"on {format_count(rule.times, 'line')}")
    if rule.equals is not None:
        parts.append(f"with {rule.equals}")
    if rule.since:
        parts.append(f"since {rule.since}")
    if rule.severity != "error":
        parts.append(f"or a {rule.severity}")
    return with_section(", ".join(parts), rule.section)


def _schedule_wording(schedule: Schedule, axis: str) -> str:
    parts = []
    for aspect, formula in schedule.formulas.items():
        exactly = " exactly" if aspect in schedule.binding else ""
        parts.append(f"{_SCHEDULE_WORDS[aspect]} {formula.worded({})}{exactly}")
    if schedule.any_order:
        parts.append("any of these in any order")
    return with_section(f"in {axis}: {', '.join(parts)}", schedule.section)


def reference_rows(benchmark: Benchmark) -> list[tuple[str, str, str]]:
    """Each batch size, with the reference's mean and the lowest that a result may have."""
    if benchmark.reference_curve is None:
        return []
    return [
        (format_number(point.batch_size), format_amount(point.mean), format_amount(point.lowest_mean))
        for point in benchmark.reference_curve.points
    ]


def with_divisions_joined(rows: dict[Topic, _Row]) -> dict[Topic, _Row]:
    """One row for `both` where the two divisions agree."""
    joined = {}
    for (name, division), row in rows.items():
        if division and rows.get((name, "closed")) == rows.get((name, "open")):
            division = "both"
        joined[name, division] = row
    return joined
