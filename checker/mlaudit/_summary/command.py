"""What `mlaudit summary` and `mlaudit report` have in common."""

import argparse
from collections.abc import Mapping
from pathlib import Path

from .._cli import options
from .._files import replacing
from .._output.grouping import fault_groups
from .._output.terminal import Terminal
from .._output.text import print_finding, verdict
from .._values import counted
from .summary import Summary, summarise

_MOST_ERRORS = 3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_paths(parser)
    parser.add_argument(
        "--baseline",
        metavar="SYSTEM",
        help="give speed-ups over this system, in place of the reference times",
    )
    parser.add_argument(
        "--subset",
        metavar="NAME[=WEIGHT],...",
        help="take a custom geometric mean over these benchmarks, in place of the whole suite",
    )
    parser.add_argument("--benchmark", metavar="NAME", help="list the results of this benchmark only")
    options.add_check_arguments(parser)


def summarised(args: argparse.Namespace) -> Summary:
    report = options.checked(args)
    ruleset = options.ruleset_of(report, args)
    return summarise(report, ruleset, baseline=args.baseline, subset=args.subset, benchmark=args.benchmark)


def write(contents: Mapping[Path, bytes], summary: Summary) -> None:
    for path in contents:
        options.refuse_overwriting_input(path, summary.report)
    for path, content in contents.items():
        with replacing(path) as scratch:
            scratch.write_bytes(content)


def conclude(summary: Summary, written: list[Path], terminal: Terminal, *, quiet: bool) -> int:
    """Prints the first errors and the verdict, and returns the exit status."""
    report = summary.report
    groups = fault_groups(report.findings)
    errors = [group for group in groups if group[0].severity == "error"]
    for group in errors[:_MOST_ERRORS]:
        print_finding(group, report.root, terminal)
    if len(errors) > _MOST_ERRORS:
        terminal.line((f"`mlaudit check` shows {counted(len(errors) - _MOST_ERRORS, 'more error')}.", "red"))
    if report.ruleset_reason:
        terminal.line(("ruleset", "bold"), f": {report.ruleset}, because {report.ruleset_reason}")
    if not quiet:
        for notice in summary.notices:
            terminal.line((notice, "yellow"))
        for path in written:
            terminal.line(f"Wrote {path}")
    terminal.line(*verdict(report, groups))
    return 0 if report.passed else 1
