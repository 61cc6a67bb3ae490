"""List the rulesets, show what a ruleset or one of its benchmarks requires, or show what changed since
another ruleset."""

import argparse
import itertools
import sys

from .._errors import MlauditError
from .._output.terminal import Terminal
from .._rules import wording
from .._rules.loading import full_name, load_ruleset, ruleset_names
from .._rules.ruleset import DIVISIONS, Benchmark, Ruleset
from . import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="RULESET", help="a ruleset or a rule file")
    parser.add_argument("benchmark", nargs="?", metavar="BENCHMARK", help="one of its benchmarks")
    parser.add_argument("--ruleset", metavar="R", help="the ruleset, as other commands take it")
    parser.add_argument("--usage", choices=("training", "hpc"), help=argparse.SUPPRESS)
    parser.add_argument("--since", metavar="R", help="show what changed since this ruleset")
    parser.add_argument(
        "--resolved", action="store_true", help="print the rules as YAML, with all that they inherit"
    )


def run(args: argparse.Namespace) -> int:
    terminal = Terminal()
    if args.ruleset:
        args.benchmark = args.benchmark or args.name
    args.ruleset = args.ruleset or args.name
    if args.benchmark and not args.since and full_name(args.benchmark) in ruleset_names():
        args.since, args.ruleset, args.benchmark = args.ruleset, args.benchmark, None  # OLD NEW
    ruleset = options.named_ruleset(args)
    if ruleset is None:
        if args.since or args.resolved:
            raise MlauditError("name a ruleset first; `mlaudit rules` lists them")
        rows = [
            [each.name, each.title, ", ".join(each.benchmarks)] for each in map(load_ruleset, ruleset_names())
        ]
        terminal.table(("ruleset", "title", "benchmarks"), rows)
    elif args.resolved:
        sys.stdout.write(resolved_yaml(ruleset, args.benchmark))
    elif args.since:
        _show_changes(load_ruleset(full_name(args.since, args.usage)), ruleset, args.benchmark, terminal)
    elif args.benchmark:
        _show_benchmark(ruleset, ruleset.benchmark(args.benchmark), terminal)
    else:
        rows = [
            [each.name, each.title, str(each.runs), wording.target_wording(each.target())]
            for each in ruleset.benchmarks.values()
        ]
        terminal.table(("benchmark", "task", "runs", "closed target"), rows, right=("runs",))
    return 0


def resolved_yaml(ruleset: Ruleset, only: str | None = None) -> str:
    import yaml

    class Dumper(yaml.SafeDumper):
        def ignore_aliases(self, data: object) -> bool:
            return True

    layers = ("common", *DIVISIONS)
    left_out = ("extends", "inherit_benchmarks", "reference", "benchmarks", *layers)
    fields = [*sorted(ruleset._data.keys() - set(left_out)), *layers]
    data = {field: ruleset._data[field] for field in fields if field in ruleset._data}
    chosen = [ruleset.benchmark(only)] if only else ruleset.benchmarks.values()
    data["benchmarks"] = {each.name: each._spec for each in chosen}
    return yaml.dump(data, Dumper=Dumper, sort_keys=False, default_flow_style=None, width=110)


def _show_benchmark(ruleset: Ruleset, benchmark: Benchmark, terminal: Terminal) -> None:
    terminal.line(
        (f"{benchmark.name} under {ruleset.name}", "bold"), f": {benchmark.title}" if benchmark.title else ""
    )
    for name, text in wording.benchmark_facts(ruleset, benchmark).items():
        terminal.line((f"  {name:<16}", "cyan"), text)
    terminal.line()
    events = wording.divisions_joined(wording.event_rows(ruleset, benchmark))
    terminal.table(
        ("event", "division", "requirement"), [[*subject, text] for subject, text in events.items()]
    )
    if points := wording.reference_rows(benchmark):
        terminal.line()
        headers = ("batch size", f"reference {benchmark.axis}", "lowest allowed")
        terminal.table(headers, [[size, *amounts] for size, amounts in points.items()], right=headers)


def _show_changes(old: Ruleset, new: Ruleset, name: str | None, terminal: Terminal) -> None:
    only = (old._find(name) or new.benchmark(name)).name if name else None
    rows = wording.changes(old, new, only)
    terminal.line(f"From {old.name} (-) to {new.name} (+){'' if rows else ', nothing changed'}")
    for benchmark, changes in itertools.groupby(rows, key=lambda row: row[0]):
        terminal.line()
        terminal.line((benchmark, "bold"))
        for _, rule, before, after in changes:
            if before:
                terminal.line((f"  - {rule}", "red"), f": {before}")
            if after:
                terminal.line((f"  + {rule}", "green"), f": {after}")
