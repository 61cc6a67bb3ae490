"""Make the table of results, in the terminal or as files. An invalid result is marked and never ranked. The
exit status is that of `mlaudit check`, and the files are written even if an error was found."""

import argparse
import contextlib
from collections.abc import Callable
from pathlib import Path

from mlaudit._base.errors import MlauditError
from mlaudit._base.words import join_words
from mlaudit._commands.common.outputs import add_outputs, by_suffix, write_outputs
from mlaudit._output.spreadsheet import csv_text
from mlaudit._output.terminal import Terminal

from . import arguments as publishing
from .markdown import summary_markdown
from .official import official_rows
from .public_ids import GivenIds, read_given_ids
from .published import left_unpublished, published_csv, published_markdown
from .records import flat_rows, summary_json
from .summary import Summary
from .text import print_conclusion, print_summary


def _workbook(summary: Summary) -> bytes:
    from .workbook import workbook_bytes

    return workbook_bytes(summary)


def _published_workbook(summary: Summary) -> bytes:
    from .workbook import published_workbook

    return published_workbook(summary)


def _official_csv(summary: Summary) -> bytes:
    return csv_text(official_rows(summary)).encode()


_BY_SUFFIX: dict[str, Callable[[Summary], bytes]] = {
    ".csv": lambda summary: csv_text(flat_rows(summary)).encode(),
    ".xlsx": _workbook,
    ".json": lambda summary: summary_json(summary).encode(),
    ".md": lambda summary: summary_markdown(summary).encode(),
}
_PUBLISHED_BY_SUFFIX: dict[str, Callable[[Summary], bytes]] = {
    ".csv": lambda summary: published_csv(summary).encode(),
    ".xlsx": _published_workbook,
    ".md": lambda summary: published_markdown(summary).encode(),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_outputs(parser, f"write a {join_words(_BY_SUFFIX, 'or')} file in place of the tables")
    add_outputs(
        parser,
        f"write the table to publish, as {join_words(_PUBLISHED_BY_SUFFIX, 'or')}",
        flags=["--publish"],
    )
    parser.add_argument(
        "--csv", "-csv", type=Path, metavar="FILE", help="write CSV with mlperf-logging's columns"
    )
    parser.add_argument("--xlsx", "-xlsx", type=Path, metavar="FILE", help="the same as --output FILE.xlsx")
    publishing.add_arguments(parser)


def run(args: argparse.Namespace) -> int:
    outputs = [(path, by_suffix(path, _BY_SUFFIX)) for path in args.output]
    outputs += [(path, by_suffix(path, _PUBLISHED_BY_SUFFIX, "--publish")) for path in args.publish]
    if args.csv:
        outputs.append((args.csv, _official_csv))
    if args.xlsx:
        outputs.append((args.xlsx, _workbook))
    if len({path.resolve() for path, _ in outputs}) < len(outputs):
        raise MlauditError("one file is named for two outputs; give each its own")
    replaced = _ids_stored_in(args.output)
    summary = publishing.summarise_paths(args, list(replaced.values()))
    contents = {path: render(summary) for path, render in outputs}
    write_outputs(contents, summary.report, renewed=replaced)
    terminal = Terminal()
    if not outputs:
        print_summary(summary, terminal)
    if args.publish and not args.quiet and (left_out := left_unpublished(summary)):
        terminal.line((left_out, "yellow"))
    print_conclusion(summary, contents.keys(), terminal, quiet=args.quiet)
    return 0 if summary.report.passed else 1


def _ids_stored_in(outputs: list[Path]) -> dict[Path, GivenIds]:
    stored = {}
    for path in outputs:
        if path.suffix.lower() == ".json" and path.is_file():
            with contextlib.suppress(MlauditError):  # it is no summary
                stored[path] = read_given_ids(path)
    return stored
