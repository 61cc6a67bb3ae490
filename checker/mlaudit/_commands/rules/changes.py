"""What differs between two rulesets, in words. A change has no words where there is no such rule."""

from collections.abc import Iterator

from mlaudit._base.words import join_words
from mlaudit._model.changes import Change
from mlaudit._output.document import Block, Line
from mlaudit._rules.benchmark import Benchmark
from mlaudit._rules.codes import CODES
from mlaudit._rules.ruleset import Ruleset
from mlaudit._rules.spec import DIVISIONS

from .wording import Topic, benchmark_facts, event_rows, reference_rows, target_wording, with_divisions_joined


def rule_changes_view(old: Ruleset, new: Ruleset, benchmark: str | None) -> Iterator[Block]:
    names = sorted({*old.benchmarks, *new.benchmarks})
    if benchmark:
        names = [(old.find_benchmark(benchmark) or new.benchmark(benchmark)).name]
    sections = {title: changes for title, changes in _sections(old, new, names).items() if changes}
    yield Line(f"From {old.name} (-) to {new.name} (+)", "" if sections else ", nothing changed")
    for title, changes in sections.items():
        yield Line()
        yield Line((title, "bold"))
        for change in changes:
            if change.old:
                yield Line((f"  - {change.key}", "red"), f": {change.old}")
            if change.new:
                yield Line((f"  + {change.key}", "green"), f": {change.new}")


def _sections(old: Ruleset, new: Ruleset, names: list[str]) -> dict[str, list[Change]]:
    """By benchmark. A change to every benchmark is given once, ahead of them."""
    of_kept = {
        name: _differences(_all_about(old, old.benchmarks[name]), _all_about(new, new.benchmarks[name]))
        for name in names
        if name in old.benchmarks and name in new.benchmarks
    }
    everywhere = _common_to_all(list(of_kept.values()))
    sections = {"every benchmark": [*_differences(_round_facts(old), _round_facts(new)), *everywhere]}
    for name in names:
        if name in of_kept:
            sections[name] = [change for change in of_kept[name] if change not in everywhere]
        elif name in new.benchmarks:
            sections[name] = [Change("benchmark", "", target_wording(new.benchmarks[name].target()))]
        else:
            sections[name] = [Change("benchmark", target_wording(old.benchmarks[name].target()), "")]
    return sections


def _common_to_all(lists: list[list[Change]]) -> list[Change]:
    if len(lists) < 2:
        return []
    first, *others = lists
    return [change for change in first if all(change in other for other in others)]


def _all_about(ruleset: Ruleset, benchmark: Benchmark) -> dict[Topic, str]:
    rows = {(name, ""): text for name, text in benchmark_facts(ruleset, benchmark).items()}
    rows |= event_rows(ruleset, benchmark)
    for size, needed, lowest in reference_rows(benchmark):
        rows[f"reference at batch {size}", ""] = f"{needed}, lowest {lowest}"
    return rows


def _round_facts(ruleset: Ruleset) -> dict[Topic, str]:
    facts = {
        "line format": ruleset.log_format,
        "scaling": ruleset.scaling,
        "infinite numbers": ruleset.infinity,
        "framework's output in a log": ruleset.framework_output,
        "system status": join_words(ruleset.system.statuses, "or") or "any",
    }
    for code in CODES:
        facts[f"severity of {code}"] = ruleset.severity_of(code)
    return {(name, ""): text for name, text in facts.items()}


def _differences(old: dict[Topic, str], new: dict[Topic, str]) -> list[Change]:
    pairs = {topic: (old.get(topic, ""), new.get(topic, "")) for topic in (*old, *new)}
    return [
        Change(f"{name} ({division})" if division in DIVISIONS else name, before, after)
        for (name, division), (before, after) in with_divisions_joined(pairs).items()
        if before != after
    ]
