"""A ruleset in words: what a benchmark requires, and what differs between two rulesets."""

from typing import TypeVar

from .._codes import CODES
from .._values import amount_text, computed, listed, shown
from .event_rule import EventRule
from .ruleset import DIVISIONS, Benchmark, Ruleset
from .target import Schedule, Target

Subject = tuple[str, str]  # a key or a topic, and its division if it has one
T = TypeVar("T")

_COUNTS = {"1": "once", "1+": "at least once", "any": "optional"}
_SEEDS = {
    "required": "closed runs log different seeds",
    "distinct": "closed runs' seeds differ, if logged",
    "unchecked": "not checked",
}


def event_wording(rule: EventRule) -> str:
    parts = [_COUNTS[rule.count] + (f" (or {rule.alternative})" if rule.alternative else "")]
    if rule.when:
        parts[0] += f" if {listed(f'{key} is {shown(value)}' for key, value in rule.when.items())}"
    if rule.constraints:
        parts.append(" and ".join(constraint.worded({}) for constraint in rule.constraints))
    parts += [f"after {listed(rule.after)}"] * bool(rule.after) + [f"before {listed(rule.before)}"] * bool(
        rule.before
    )
    if rule.within:
        parts.append(f"within {shown(rule.within['minutes'])} minutes of {rule.within['of']}")
    parts += [f"with {' or '.join(names)}" for names in rule.metadata]
    for name, constraints, needed in rule.fields:
        wanted = [*(constraint.worded({}) for constraint in constraints), *[f"with {needed}"] * bool(needed)]
        parts.append(f"any {name} {listed(wanted)}")
    parts += [
        f"each {field} of {', '.join(patterns)}" for field, patterns in rule.spec.get("each_once", {}).items()
    ]
    if rule.written:
        parts.append(f"by the written rules {listed(constraint.worded({}) for constraint in rule.written)}")
    return "; ".join(parts) + (f" ({rule.severity})" if rule.severity else "")


def event_rows(ruleset: Ruleset, benchmark: Benchmark) -> dict[Subject, str]:
    """What is required, by key and division. The benchmark's own keys come last."""
    events = {division: ruleset._run_rules(benchmark, division).events for division in DIVISIONS}
    rows = {}
    for key in (*ruleset._data.get("common", {}), *sorted({*events["closed"], *events["open"]})):
        for division, rules in events.items():
            if key in rules:
                rows[key, division] = event_wording(rules[key])
    return rows


def target_wording(target: Target) -> str:
    off_clock = ", which may be evaluated after run_stop" if target._off_clock else ""
    return f"{listed(target._keys, 'or')} {target.worded()}{off_clock}"


def _schedule_wording(schedule: Schedule, axis: str) -> str:
    words = {"first": "first at", "every": "every", "multiple_of": "at multiples of"}
    parts = [
        f"{words[name]} {formula.worded({})}" + " exactly" * (name in schedule.binding)
        for name, formula in schedule.formulas.items()
    ]
    return f"in {axis}: {', '.join(parts)}"


def benchmark_facts(ruleset: Ruleset, benchmark: Benchmark) -> dict[str, str]:
    runs = listed(map(str, (benchmark.runs, *benchmark._spec.get("other_run_counts", ()))), "or")
    if first := benchmark._spec.get("first_converged"):
        runs += f", of which the first {first} that converge count"
    facts = {
        "runs": runs + f"; {benchmark.drop} dropped at each end" * bool(benchmark.drop),
        "closed target": target_wording(benchmark.target("closed")),
        "open target": target_wording(benchmark.target("open")),
        "seeds": _SEEDS[ruleset._seeds],
    }
    if schedule := ruleset._run_rules(benchmark, "closed").schedule:
        facts["evaluations"] = _schedule_wording(schedule, benchmark.axis)
    if benchmark.reference_minutes:
        facts["reference time"] = f"{computed(benchmark.reference_minutes)} minutes"
    return facts


def reference_rows(benchmark: Benchmark) -> dict[str, tuple[str, str]]:
    """For each batch size, the reference's mean and the lowest that a result may have."""
    points = benchmark.reference_curve.points if benchmark.reference_curve else ()
    return {
        computed(point.batch_size): (amount_text(point.mean), amount_text(point.lowest_mean))
        for point in points
    }


def _everything(ruleset: Ruleset, benchmark: Benchmark) -> dict[Subject, str]:
    said = {(name, ""): text for name, text in benchmark_facts(ruleset, benchmark).items()}
    said |= event_rows(ruleset, benchmark)
    for size, (needed, lowest) in reference_rows(benchmark).items():
        said[f"reference at batch {size}", ""] = f"{needed}, lowest {lowest}"
    return said


def _round_facts(ruleset: Ruleset) -> dict[Subject, str]:
    data = ruleset._data
    facts = {
        "line format": ruleset._log_format,
        "scaling": data.get("scaling", "computed"),
        "system status": listed(data.get("system", {}).get("statuses", ["any"]), "or"),
    }
    for code, entry in CODES.items():
        facts[f"severity of {code}"] = ruleset._severities.get(code, entry.severity)
    return {(name, ""): text for name, text in facts.items()}


def divisions_joined(rows: dict[Subject, T]) -> dict[Subject, T]:
    """One row for `both` where the two divisions agree."""
    joined = {}
    for (name, division), row in rows.items():
        agree = division and rows.get((name, "closed")) == rows.get((name, "open"))
        joined[name, "both" if agree else division] = row
    return joined


def _differences(old: dict[Subject, str], new: dict[Subject, str]) -> list[tuple[str, str, str]]:
    pairs = {subject: (old.get(subject, ""), new.get(subject, "")) for subject in (*old, *new)}
    return [
        (f"{name} ({division})" if division in DIVISIONS else name, before, after)
        for (name, division), (before, after) in divisions_joined(pairs).items()
        if before != after
    ]


def changes(old: Ruleset, new: Ruleset, only: str | None = None) -> list[tuple[str, str, str, str]]:
    """Rows of benchmark, rule, before and after. A change to every benchmark is given once."""
    names = [name for name in sorted({*old.benchmarks, *new.benchmarks}) if only in (None, name)]
    shared = {
        name: _differences(_everything(old, old.benchmarks[name]), _everything(new, new.benchmarks[name]))
        for name in names
        if name in old.benchmarks and name in new.benchmarks
    }
    first = next(iter(shared.values()), [])
    everywhere = [row for row in first if len(shared) > 1 and all(row in rows for rows in shared.values())]
    rows = [
        ("every benchmark", *row)
        for row in (*_differences(_round_facts(old), _round_facts(new)), *everywhere)
    ]
    for name in names:
        if name in shared:
            rows += [(name, *row) for row in shared[name] if row not in everywhere]
        elif name in new.benchmarks:
            rows.append((name, "benchmark", "", target_wording(new.benchmarks[name].target())))
        else:
            rows.append((name, "benchmark", target_wording(old.benchmarks[name].target()), ""))
    return rows
