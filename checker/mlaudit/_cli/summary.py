"""Make the table of results, in the terminal or as files. An invalid result is marked and never ranked. The
exit status is that of `mlaudit check`, and the files are written even if an error was found."""

import argparse
from collections.abc import Callable
from pathlib import Path

from .._errors import MlauditError
from .._output.terminal import Terminal
from .._summary import command
from .._summary.official import official_rows
from .._summary.records import csv_text, flat_rows, summary_json
from .._summary.summary import Summary
from .._summary.text import markdown, print_summary
from .._values import listed


def _workbook(summary: Summary) -> bytes:
    from .._summary.workbook import workbook_bytes

    return workbook_bytes(summary)


def _official_csv(summary: Summary) -> bytes:
    return csv_text(official_rows(summary)).encode()


_BY_SUFFIX: dict[str, Callable[[Summary], bytes]] = {
    ".csv": lambda summary: csv_text(flat_rows(summary)).encode(),
    ".xlsx": _workbook,
    ".json": lambda summary: summary_json(summary).encode(),
    ".md": lambda summary: markdown(summary).encode(),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o",
        "--output",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help=f"write a {listed(_BY_SUFFIX, 'or')} file in place of the tables; may be repeated",
    )
    parser.add_argument(
        "--csv", "-csv", type=Path, metavar="FILE", help="write CSV with mlperf-logging's columns"
    )
    parser.add_argument("--xlsx", "-xlsx", type=Path, metavar="FILE", help="the same as --output FILE.xlsx")
    command.add_arguments(parser)


def run(args: argparse.Namespace) -> int:
    outputs = [(path, _renderer(path)) for path in args.output]
    outputs += [
        (path, render) for path, render in ((args.csv, _official_csv), (args.xlsx, _workbook)) if path
    ]
    if len({path.resolve() for path, _ in outputs}) < len(outputs):
        raise MlauditError("one file is named for two outputs; give each its own")
    summary, terminal = command.summarised(args), Terminal()
    command.write({path: render(summary) for path, render in outputs}, summary)
    if not outputs:
        print_summary(summary, terminal)
    return command.conclude(summary, [path for path, _ in outputs], terminal, quiet=args.quiet)


def _renderer(path: Path) -> Callable[[Summary], bytes]:
    if path.suffix.lower() not in _BY_SUFFIX:
        raise MlauditError(f"--output {path}: the name must end in {listed(_BY_SUFFIX, 'or')}")
    return _BY_SUFFIX[path.suffix.lower()]
