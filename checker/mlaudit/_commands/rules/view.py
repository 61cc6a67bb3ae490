"""Rulesets and their benchmarks, as `mlaudit rules` shows them."""

from collections.abc import Iterable

from mlaudit._output.terminal import Terminal
from mlaudit._rules.benchmark import Benchmark
from mlaudit._rules.ruleset import Ruleset

from .wording import benchmark_facts, event_rows, reference_rows, target_wording, with_divisions_joined


def print_rulesets(rulesets: Iterable[Ruleset], terminal: Terminal) -> None:
    rows = [[ruleset.name, ruleset.title, ", ".join(ruleset.benchmarks)] for ruleset in rulesets]
    terminal.table(("ruleset", "title", "benchmarks"), rows)


def print_benchmarks(ruleset: Ruleset, terminal: Terminal) -> None:
    rows = [
        [each.name, each.title, str(each.runs), target_wording(each.target())]
        for each in ruleset.benchmarks.values()
    ]
    terminal.table(("benchmark", "task", "runs", "closed target"), rows, right=("runs",))


def print_benchmark(ruleset: Ruleset, benchmark: Benchmark, terminal: Terminal) -> None:
    terminal.line(
        (f"{benchmark.name} under {ruleset.name}", "bold"), f": {benchmark.title}" if benchmark.title else ""
    )
    for name, text in benchmark_facts(ruleset, benchmark).items():
        terminal.line((f"  {name:<16}", "cyan"), text)
    terminal.line()
    events = with_divisions_joined(event_rows(ruleset, benchmark))
    terminal.table(("event", "division", "requirement"), [[*topic, text] for topic, text in events.items()])
    if points := reference_rows(benchmark):
        terminal.line()
        headers = ("batch size", f"reference {benchmark.axis}", "lowest allowed")
        terminal.table(headers, points, right=headers)
