"""Pick the runs to submit from a dump of logs. The runs of each benchmark and configuration are ordered by
their start, every window of N consecutive runs is scored, and the window with the median score is taken (of
two, the slower). A window with too many failed runs counts as infinite. Exits with 1 if a benchmark is left
without a result, and with 2 if no series of runs fills a window."""

import argparse
from pathlib import Path
from typing import Any

from mlaudit._base.errors import MlauditError
from mlaudit._base.words import format_count
from mlaudit._commands.common import options
from mlaudit._output.terminal import Terminal
from mlaudit._rules.ruleset import Ruleset

from .copying import copy_chosen
from .dump import read_dump
from .selection import Selection, select
from .series import BENCHMARK
from .view import selection_json, selection_view

EXAMPLES = ["select runs/ -o ExampleOrg/results/box/llama2_70b_lora"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="+",
        type=Path,
        metavar="PATH",
        help="all the runs, failed ones too: logs of any name, or folders of them",
    )
    options.add_ruleset_arguments(parser)
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FOLDER",
        help="copy the chosen runs here, with the power logs of NAME.log from power/NAME/ beside it; "
        "several benchmarks each get a folder in it",
    )
    parser.add_argument(
        "--benchmark", metavar="NAME", help="take only its runs (default: the one that FOLDER is named after)"
    )
    options.add_repeated(
        parser, "--where", "KEY=VALUE", options.setting, "take only the runs with this setting"
    )
    options.add_repeated(
        parser, "--ignore", "KEY", str, "take runs that differ in this setting as one series"
    )
    parser.add_argument("--format", choices=("text", "json"), default="text", help="default: text")


def run(args: argparse.Namespace) -> int:
    ruleset = options.named_ruleset(args)
    if ruleset:
        options.require_logs(ruleset, "to select from")
    with read_dump(args.paths, ruleset) as dump:
        options.require_one_ruleset(dump.report, "selected from together")
        selection = select(dump, _wanted(args, dump.report.rules), args.ignore)
        folders = copy_chosen(selection, args.output) if args.output else {}
    if args.format == "json":
        print(selection_json(selection, folders))
    else:
        Terminal().show(selection_view(selection, folders))
    _require_enough_runs(selection)
    return 0 if selection.is_complete else 1


def _wanted(args: argparse.Namespace, ruleset: Ruleset) -> dict[str, Any]:
    wanted = dict(args.where)
    if args.benchmark:
        wanted[BENCHMARK] = ruleset.benchmark(args.benchmark).name
    elif args.output and (benchmark := ruleset.find_benchmark(args.output.name)):
        wanted[BENCHMARK] = benchmark.name
    return wanted


def _require_enough_runs(selection: Selection) -> None:
    """Without one window, nothing could be selected at all."""
    if any(choice.windows for choice in selection.choices):
        return
    nearest = min(selection.choices, key=lambda choice: choice.needed)
    raise MlauditError(
        f"{nearest.benchmark.name} requires {nearest.size} runs of one configuration; "
        f"add {format_count(nearest.needed, 'run')} to the {len(nearest.candidates)} given"
    )
