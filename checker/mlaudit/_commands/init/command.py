"""Lay out a package, with this machine's description detected and the rest marked to fill in. Run it again
to add a system or a benchmark: no file is ever overwritten."""

import argparse
import os
import platform
from pathlib import Path

from mlaudit._check.choice import choose_by_clues
from mlaudit._check.system_answers import UNFILLED
from mlaudit._commands.common import options
from mlaudit._output.terminal import Terminal
from mlaudit._rules.loading import latest_ruleset
from mlaudit._rules.ruleset import Ruleset

from .machine import describe_system
from .skeleton import lay_out
from .view import skeleton_view

EXAMPLES = ["init ExampleOrg --ruleset training-5.1 --system box --benchmark llama2_70b_lora"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "package", type=Path, metavar="PACKAGE", help="the folder to make, named after your organisation"
    )
    options.add_ruleset_arguments(parser)
    parser.add_argument("--system", metavar="NAME", help="default: this machine's name")
    parser.add_argument(
        "--benchmark",
        nargs="+",
        action="extend",
        default=[],
        metavar="NAME",
        help="the benchmarks to make folders for",
    )
    options.add_division(parser)
    parser.add_argument("--mode", metavar="NAME", help="strong or weak, in HPC rounds (default: the first)")
    parser.add_argument("--submitter", metavar="TEXT", help="default: the package's name")
    parser.add_argument("--status", default="", metavar="TEXT", help='such as "Available on-premise"')
    parser.add_argument("--framework", default="", metavar="TEXT", help="its name and version")
    parser.add_argument(
        "--cost-per-hour", type=options.not_negative, metavar="USD", help="the system's price"
    )


def run(args: argparse.Namespace) -> int:
    ruleset = options.named_ruleset(args) or _latest_with(args.benchmark)
    system = _name_of_this_machine() if args.system is None else args.system
    description = describe_system(
        submitter=args.submitter or os.path.basename(os.path.abspath(args.package)),
        system_name=system,
        division=args.division,
        status=args.status,
        framework=args.framework,
        undetected=UNFILLED,
    )
    if args.cost_per_hour is not None:
        description["cost_per_hour"] = args.cost_per_hour
    skeleton = lay_out(args.package, ruleset, system, args.benchmark, args.mode, description)
    Terminal().show(skeleton_view(skeleton, args.package, ruleset, description))
    return 0


def _name_of_this_machine() -> str:
    return platform.node().partition(".")[0] or "system"


def _latest_with(benchmarks: list[str]) -> Ruleset:
    return choose_by_clues([], benchmarks).ruleset if benchmarks else latest_ruleset()
