"""Write a review report as one HTML file that works offline. The exit status is that of `mlaudit check`, and
the file is written even if an error was found."""

import argparse
from pathlib import Path

from mlaudit._base.errors import MlauditError
from mlaudit._commands.common.outputs import write_outputs
from mlaudit._commands.summary import add_summary_arguments, conclusion_view, summarise_paths
from mlaudit._output.terminal import Terminal

from .view import report_page

EXAMPLES = ["report round/ -o review.html"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", required=True, type=Path, metavar="FILE.html", help="the file to write"
    )
    add_summary_arguments(parser)


def run(args: argparse.Namespace) -> int:
    if args.output.suffix.lower() not in (".html", ".htm"):
        raise MlauditError(f"--output {args.output}: the name must end in .html")
    summary = summarise_paths(args, code=True)
    write_outputs({args.output: report_page(summary)}, summary.report)
    Terminal().show(conclusion_view(summary, [args.output], quiet=args.quiet))
    return 0 if summary.report.passed else 1
