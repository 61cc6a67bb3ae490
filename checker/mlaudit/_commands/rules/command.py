"""List the rulesets, show what a ruleset or one of its benchmarks requires, or show what changed since
another ruleset."""

import argparse
import sys

from mlaudit._base.errors import MlauditError
from mlaudit._check.rulesets import load_ruleset
from mlaudit._output.terminal import Terminal
from mlaudit._rules.bundled import ruleset_names
from mlaudit._rules.loading import bundled_rulesets, full_name

from .changes import rule_changes_view
from .view import benchmark_view, benchmarks_view, rulesets_view

EXAMPLES = ["rules training-5.1 llama2_70b_lora", "rules training-5.1 --since training-5.0"]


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
    name, benchmark, since = _request_in(args)
    if not name:
        if since or args.resolved:
            raise MlauditError("name a ruleset first; `mlaudit rules` lists them")
        terminal.show(rulesets_view(bundled_rulesets()))
        return 0
    ruleset = load_ruleset(full_name(name, args.usage))
    if args.resolved:
        sys.stdout.write(ruleset.to_yaml(benchmark))
    elif since:
        terminal.show(rule_changes_view(load_ruleset(full_name(since, args.usage)), ruleset, benchmark))
    elif benchmark:
        terminal.show(benchmark_view(ruleset, ruleset.benchmark(benchmark)))
    else:
        terminal.show(benchmarks_view(ruleset))
    return 0


def _request_in(args: argparse.Namespace) -> tuple[str | None, str | None, str | None]:
    """The ruleset, the benchmark and the earlier ruleset. Two rulesets are an old and a new one."""
    if args.ruleset:  # then the first word is the benchmark
        ruleset, second = args.ruleset, args.benchmark or args.name
    else:
        ruleset, second = args.name, args.benchmark
    if second and not args.since and full_name(second) in ruleset_names():
        return second, None, ruleset
    return ruleset, second, args.since
