"""Check and score logs, a package or a whole round. Exits with 0 if no error was found, 1 if one was, and 2
if nothing could be checked."""

import argparse
import sys

from mlaudit._render.report_json import report_json
from mlaudit._render.report_text import print_report

from . import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_paths(parser)
    parser.add_argument(
        "--format", choices=("text", "json", "github", "junit"), default="text", help="default: text"
    )
    parser.add_argument(
        "-v", "--verbose", action="store_true", help="show notes, every warning and every run"
    )
    options.add_check_arguments(parser)


def run(args: argparse.Namespace) -> int:
    report = options.run_check(args, args.paths)
    if args.format == "text":
        print_report(report, quiet=args.quiet, verbose=args.verbose)
    elif args.format == "json":
        sys.stdout.write(report_json(report))
    else:
        from mlaudit._render.ci import github_annotations, junit_xml

        sys.stdout.write(github_annotations(report) if args.format == "github" else junit_xml(report))
    return 0 if report.passed else 1
