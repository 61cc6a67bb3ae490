"""Lay out a package, with this machine's description detected and the rest marked to fill in. Run it again
to add a system or a benchmark: no file is ever overwritten."""

import argparse
import os
import platform
import shlex
from pathlib import Path

from .._choice import last_month, ruleset_for
from .._machine import describe_system
from .._output.terminal import Terminal
from .._packaging.skeleton import allowed_statuses, lay_out
from .._result.system import UNFILLED
from .._rules.loading import load_ruleset, ruleset_names
from .._rules.ruleset import DIVISIONS, Ruleset
from .._values import counted
from . import options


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
    parser.add_argument("--division", choices=DIVISIONS, default="closed", help="default: closed")
    parser.add_argument("--mode", metavar="NAME", help="strong or weak, in HPC rounds (default: the first)")
    parser.add_argument("--submitter", metavar="TEXT", help="default: the package's name")
    parser.add_argument("--status", default="", metavar="TEXT", help='such as "Available on-premise"')
    parser.add_argument("--framework", default="", metavar="TEXT", help="its name and version")
    parser.add_argument(
        "--cost-per-hour", type=options.not_negative, metavar="USD", help="the system's price"
    )


def run(args: argparse.Namespace) -> int:
    ruleset = options.named_ruleset(args) or _latest(args.benchmark)
    system = args.system if args.system is not None else platform.node().partition(".")[0] or "system"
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
    is_new = lay_out(args.package, ruleset, system, args.benchmark, args.mode, description)

    terminal = Terminal()
    terminal.line(("ruleset", "bold"), f": {ruleset.name}")
    for path, new in is_new.items():
        terminal.line(("made", "green") if new else ("kept", "yellow"), f" {path}")
    file, results, *_ = is_new
    steps = []
    if is_new[file]:
        unfilled = counted(list(description.values()).count(UNFILLED), "field")
        steps.append(f'In {file}, review what was detected and replace "{UNFILLED}" in {unfilled}.')
        if not args.status and (statuses := allowed_statuses(ruleset)):
            steps[-1] += f" The status is {statuses}."
    folder = results if args.benchmark else results / "<benchmark>"
    steps.append(f"Put the logs in {folder} as result_0.txt and so on, or let `mlaudit select` do it.")
    steps.append(shlex.join(["mlaudit", "pack", str(args.package), "--ruleset", ruleset.name]))
    terminal.line()
    for number, step in enumerate(steps, 1):
        terminal.line((f"{number}. ", "bold"), step)
    return 0


def _latest(benchmarks: list[str]) -> Ruleset:
    if benchmarks:
        return ruleset_for([], benchmarks)[0]
    return max(map(load_ruleset, ruleset_names()), key=last_month)
