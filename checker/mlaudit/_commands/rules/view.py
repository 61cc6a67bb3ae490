"""Rulesets and their benchmarks, as `mlaudit rules` shows them."""

from collections.abc import Iterable, Iterator

from mlaudit._output.document import Block, Line, table_of
from mlaudit._rules.benchmark import Benchmark
from mlaudit._rules.ruleset import Ruleset

from .wording import benchmark_facts, event_rows, reference_rows, target_wording, with_divisions_joined


def rulesets_view(rulesets: Iterable[Ruleset]) -> Iterator[Block]:
    rows = [[ruleset.name, ruleset.title, ", ".join(ruleset.benchmarks)] for ruleset in rulesets]
    yield table_of(("ruleset", "title", "benchmarks"), rows)


def benchmarks_view(ruleset: Ruleset) -> Iterator[Block]:
    rows = [
        [each.name, each.title, str(each.runs), target_wording(each.target())]
        for each in ruleset.benchmarks.values()
    ]
    yield table_of(("benchmark", "task", "runs", "closed target"), rows, right=("runs",))


def benchmark_view(ruleset: Ruleset, benchmark: Benchmark) -> Iterator[Block]:
    task = f": {benchmark.title}" if benchmark.title else ""
    yield Line((f"{benchmark.name} under {ruleset.name}", "bold"), task)
    facts = benchmark_facts(ruleset, benchmark)
    width = max(14, *map(len, facts))
    for name, text in facts.items():
        yield Line((f"  {name:<{width}}  ", "cyan"), text)
    if ruleset.records:
        return
    yield Line()
    events = with_divisions_joined(event_rows(ruleset, benchmark))
    yield table_of(("event", "division", "requirement"), [[*topic, text] for topic, text in events.items()])
    if points := reference_rows(benchmark):
        yield Line()
        headers = ("batch size", f"reference {benchmark.axis}", "lowest allowed")
        yield table_of(headers, points, right=headers)
