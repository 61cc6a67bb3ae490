"""Say, before any training, whether a configuration is legal, what the rules fix or derive at its batch size,
when to evaluate, and how much training the reference needs. Exits with 1 if `check` would refuse such a
result. Where files of settings disagree, the last one counts."""

import argparse
from pathlib import Path

from mlaudit._base.errors import MlauditError
from mlaudit._check.rulesets import as_ruleset
from mlaudit._commands.common import options
from mlaudit._output.terminal import Terminal
from mlaudit._rules.benchmark import BATCH_SIZE
from mlaudit._rules.formula import Settings

from .config_files import read_configuration
from .planning import Plan, plan
from .view import plan_json, plan_view

EXAMPLES = [
    "plan training-5.1 llama2_70b_lora --batch-size 8",
    "plan training-5.1 flux1 --config train.yaml --set opt_base_learning_rate=2e-4",
]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ruleset", metavar="RULESET", help="a ruleset such as training-5.1, or a rule file")
    parser.add_argument("benchmark", metavar="BENCHMARK", help="one of its benchmarks")
    parser.add_argument(
        "--batch-size", type=int, metavar="N", help="the global batch size (default: the configuration's)"
    )
    options.add_division(parser)
    options.add_repeated(
        parser, "--config", "FILE", Path, "settings as YAML, JSON or TOML, which may be nested"
    )
    options.add_repeated(
        parser, "--set", "KEY=VALUE", options.setting, "one setting, which overrides the files'"
    )
    options.add_repeated(
        parser,
        "--rename",
        "NAME=KEY",
        options.assignment,
        "the log's key for an entry, as in solver.rate=opt_base_learning_rate",
    )
    parser.add_argument(
        "--rcp-bypass",
        "--rcp_bypass",
        action="store_true",
        help="make a batch size without a reference point a warning",
    )
    parser.add_argument(
        "--custom-rcps",
        "--custom_rcps",
        type=Path,
        metavar="FILE",
        help="reference points that replace the ruleset's",
    )
    parser.add_argument("--format", choices=("text", "json"), default="text", help="default: text")


def run(args: argparse.Namespace) -> int:
    ruleset = as_ruleset(args.ruleset)
    if args.custom_rcps:
        ruleset = ruleset.with_reference(args.custom_rcps)
    options.require_logs(ruleset, "to plan")
    typed = dict(args.set)
    if args.batch_size is not None and typed.setdefault(BATCH_SIZE, args.batch_size) != args.batch_size:
        raise MlauditError(f"--batch-size and --set give {BATCH_SIZE} different values; keep one")
    benchmark = ruleset.benchmark(args.benchmark)

    def plan_for(settings: Settings) -> Plan:
        return plan(
            ruleset, benchmark.name, division=args.division, settings=settings, rcp_bypass=args.rcp_bypass
        )

    def keys_at_fault(settings: Settings) -> set[str | None]:
        findings = plan_for(settings).findings
        return {finding.key or BATCH_SIZE for finding in findings if finding.severity != "note"}

    configuration = read_configuration(benchmark, args.config, typed, dict(args.rename), keys_at_fault)
    if BATCH_SIZE not in configuration.settings:
        raise MlauditError("much depends on the global batch size: give it with --batch-size N")
    planned = plan_for(configuration.values)
    if args.format == "json":
        print(plan_json(planned, configuration))
    else:
        Terminal().show(plan_view(planned, configuration))
    return 0 if planned.passed else 1
