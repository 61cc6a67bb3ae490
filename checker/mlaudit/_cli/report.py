"""Write a review report as one HTML file that works offline. The exit status is that of `mlaudit check`, and
the file is written even if an error was found."""

import argparse
from pathlib import Path

from .._errors import MlauditError
from .._output.terminal import Terminal
from .._summary import command


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", required=True, type=Path, metavar="FILE.html", help="the file to write"
    )
    command.add_arguments(parser)


def run(args: argparse.Namespace) -> int:
    if args.output.suffix.lower() not in (".html", ".htm"):
        raise MlauditError(f"--output {args.output}: the name must end in .html")
    summary = command.summarised(args)
    from .._html.page import page

    command.write({args.output: page(summary).encode(errors="backslashreplace")}, summary)
    return command.conclude(summary, [args.output], Terminal(), quiet=args.quiet)
