"""Make the table of results, in the terminal or as files. An invalid result is marked and never ranked. The
exit status is that of `mlaudit check`, and the files are written even if an error was found."""

import argparse
import contextlib
from collections.abc import Callable
from pathlib import Path

from mlaudit._base.errors import MlauditError
from mlaudit._base.words import join_words
from mlaudit._commands.common.outputs import add_outputs, by_suffix, write_outputs
from mlaudit._output.spreadsheet import as_csv
from mlaudit._output.terminal import Terminal

from .arguments import add_summary_arguments, summarise_paths
from .official import official_tables
from .public_ids import GivenIds, read_given_ids
from .published import left_unpublished, published_markdown, published_sheet
from .records import flat_table, summary_json
from .summary import Summary
from .view import conclusion_view, summary_markdown, summary_view
from .workbook import published_workbook, workbook_bytes

EXAMPLES = ["summary round/", "summary round/ --publish results.xlsx"]
_Renderer = Callable[[Summary], str | bytes]
_BY_SUFFIX: dict[str, _Renderer] = {
    ".csv": lambda summary: as_csv(flat_table(summary)),
    ".xlsx": workbook_bytes,
    ".json": summary_json,
    ".md": summary_markdown,
}
_PUBLISHED_BY_SUFFIX: dict[str, _Renderer] = {
    ".csv": lambda summary: as_csv(published_sheet(summary)),
    ".xlsx": published_workbook,
    ".md": published_markdown,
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
    add_summary_arguments(parser)


def run(args: argparse.Namespace) -> int:
    outputs = [(path, by_suffix(path, _BY_SUFFIX)) for path in args.output]
    outputs += [(path, by_suffix(path, _PUBLISHED_BY_SUFFIX, "--publish")) for path in args.publish]
    if args.csv:
        outputs.append((args.csv, lambda summary: as_csv(*official_tables(summary))))
    if args.xlsx:
        outputs.append((args.xlsx, workbook_bytes))
    if len({path.resolve() for path, _ in outputs}) < len(outputs):
        raise MlauditError("one file is named for two outputs; give each its own")
    replaced = _ids_stored_in(args.output)
    summary = summarise_paths(args, list(replaced.values()))
    contents = {path: render(summary) for path, render in outputs}
    write_outputs(contents, summary.report, renewed=replaced)
    terminal = Terminal()
    if not outputs:
        terminal.show(summary_view(summary, terminal.width))
    if args.publish and not args.quiet and (left_out := left_unpublished(summary)):
        terminal.line((left_out, "yellow"))
    terminal.show(conclusion_view(summary, contents, quiet=args.quiet))
    return 0 if summary.report.passed else 1


def _ids_stored_in(outputs: list[Path]) -> dict[Path, GivenIds]:
    stored = {}
    for path in outputs:
        if path.suffix.lower() == ".json" and path.is_file():
            with contextlib.suppress(MlauditError):  # it is no summary
                stored[path] = read_given_ids(path)
    return stored
