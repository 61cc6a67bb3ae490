"""Write a review report as one HTML file that works offline. The exit status is that of `mlaudit check`, and
the file is written even if an error was found."""

import argparse
from pathlib import Path

from mlaudit._base.errors import MlauditError
from mlaudit._commands.common.outputs import write_outputs
from mlaudit._commands.summary import arguments as publishing
from mlaudit._commands.summary.text import print_conclusion
from mlaudit._output.terminal import Terminal


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", required=True, type=Path, metavar="FILE.html", help="the file to write"
    )
    publishing.add_arguments(parser)


def run(args: argparse.Namespace) -> int:
    if args.output.suffix.lower() not in (".html", ".htm"):
        raise MlauditError(f"--output {args.output}: the name must end in .html")
    summary = publishing.summarise_paths(args)
    from .page import page

    write_outputs({args.output: page(summary)}, summary.report)
    print_conclusion(summary, [args.output], Terminal(), quiet=args.quiet)
    return 0 if summary.report.passed else 1
