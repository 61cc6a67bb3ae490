"""Show the published MLPerf Training and HPC results, and their trends across the rounds that may be
compared. Given a PATH, show where each of its results would rank among them."""

import argparse
import sys
from pathlib import Path

from mlaudit._base.errors import MlauditError
from mlaudit._base.words import join_words
from mlaudit._commands.common import options
from mlaudit._commands.common.outputs import add_outputs, by_suffix, write_outputs
from mlaudit._history.row import Row
from mlaudit._history.sources import Sources, read_sources
from mlaudit._output.page.charts import looks_in
from mlaudit._output.terminal import Terminal

from .arguments import (
    add_history_arguments,
    check_paths,
    is_copy_of_history,
    load_history,
    refuse_replacing_history,
    system_size,
)
from .new_rows import Stated, own_rows
from .page import history_page
from .records import history_json, view_csv
from .selection import Filters, Selection, select, select_rivals
from .trends import TRENDS
from .view import history_view, notice_on

EXAMPLES = ["history --benchmark llama2_70b_lora", "history ExampleOrg"]
_VIEWS = ("results", *TRENDS, "missing")
_FORMATS = {".html": "html", ".csv": "csv", ".json": "json"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="a package, or logs, to rank")
    parser.add_argument("--benchmark", metavar="B", help="by its latest name or a former one")
    parser.add_argument("--accelerator", metavar="A", help="a model in any spelling, such as H100")
    parser.add_argument(
        "--accelerators",
        type=system_size,
        metavar="N",
        help="how many, in all. With a PATH, this and --accelerator describe logs that have no system",
    )
    parser.add_argument("--round", metavar="R", help="such as training-5.1")
    parser.add_argument("--division", type=str.lower, choices=("closed", "open"))
    parser.add_argument("--organisation", "--organization", "--org", metavar="NAME")
    parser.add_argument(
        "--view",
        choices=_VIEWS,
        help="one table alone: the results, the best by round, the gain from software, scaling efficiency, "
        "generations at equal size, or the results without a score",
    )
    parser.add_argument("--format", choices=("text", "json", "csv"), default="text", help="default: text")
    add_outputs(parser, "write an .html page with plots, or a .csv or .json file, in place of the text")
    add_history_arguments(parser)
    options.add_check_arguments(parser)


def run(args: argparse.Namespace) -> int:
    formats = {path: by_suffix(path, _FORMATS) for path in args.output}
    refuse_replacing_history(args)
    history = load_history(args)
    filters = Filters(*(getattr(args, name) for name in Filters._fields))
    for path in args.paths:
        if not Path(path).exists() and any(row.benchmark == path for row in history):
            raise MlauditError(f"{path}: no such file or directory; did you mean --benchmark {path}?")
    reports = [check_paths(args, args.paths)] if args.paths else []
    if reports:
        options.require_all_checked(reports[0])
        own = own_rows(reports[0], Stated(args.accelerator, args.accelerators))
        selection = select_rivals(history, filters._replace(accelerator=None, accelerators=None), own)
    else:
        selection = select(history, filters)
    sources = None if args.history else read_sources()
    contents = {path: _render(selection, form, args.view, sources, history) for path, form in formats.items()}
    copies = [path for path in contents if is_copy_of_history(path, history)]
    write_outputs(contents, *reports, renewed=copies)
    if args.format != "text":
        sys.stdout.write(_render(selection, args.format, args.view, sources, history))
    elif formats:
        Terminal().line(f"Wrote {join_words(map(str, formats))}")
    else:
        Terminal().show(history_view(selection, args.view, sources))
    return 0


def _render(
    selection: Selection, form: str, view: str | None, sources: Sources | None, history: list[Row]
) -> str:
    if form == "html":
        return history_page(selection, sources, looks_in(history))
    if view is None and selection.standings:
        view = "standings"
    if form == "csv":
        return view_csv(selection, view or "results")
    return history_json(selection, [view] if view else _VIEWS, sources, notice_on(selection))
