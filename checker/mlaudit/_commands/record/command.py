"""Add the results under each PATH to a history file, which is made if need be. `mlaudit history` and `mlaudit
estimate` read it with --also or --history. Exits with 1 if a result had no time to record."""

import argparse
from pathlib import Path

from mlaudit._base.errors import MlauditError
from mlaudit._base.locks import locked
from mlaudit._commands.common import options
from mlaudit._commands.common.outputs import by_suffix, write_outputs
from mlaudit._commands.history import Stated, check_paths, own_rows, system_size
from mlaudit._history.row import Row
from mlaudit._history.table import Line, is_readable, read_lines
from mlaudit._output.terminal import Terminal

from .merging import history_csv, merged
from .published import published_rows
from .view import recorded_view

EXAMPLES = ["record ExampleOrg -o ours.csv"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_paths(parser)
    parser.add_argument(
        "-o", "--output", required=True, type=Path, metavar="FILE.csv", help="the history to add to"
    )
    parser.add_argument(
        "--published", action="store_true", help="the paths are MLCommons' repositories of results"
    )
    stated = parser.add_argument_group("for logs without a system description")
    stated.add_argument("--accelerator", metavar="A", help="the model, such as H100")
    stated.add_argument("--accelerators", type=system_size, metavar="N", help="how many, in all")
    stated.add_argument("--system", metavar="NAME", help="default: the folder of the logs")
    stated.add_argument("--organisation", "--organization", "--org", metavar="NAME", help="default: none")
    options.add_check_arguments(parser)


def run(args: argparse.Namespace) -> int:
    render = by_suffix(args.output, {".csv": history_csv})
    _stored_lines(args.output)  # a fault in the file need not wait for the check
    stated = Stated(args.accelerator, args.accelerators, args.system, args.organisation)
    rows: list[Row] = []
    if args.published:
        if stated != Stated():
            raise MlauditError("--published results describe themselves; leave out the flags for logs")
        for path in args.paths:  # one by one, so that many rounds need the memory of one
            rows += published_rows(check_paths(args, [path]))
    else:
        report = check_paths(args, args.paths)
        options.require_all_checked(report)
        rows = own_rows(report, stated)
    recorded = [row for row in rows if _is_recordable(row)]
    left_out = [row for row in rows if not _is_recordable(row)]
    with locked(args.output):
        lines = merged(_stored_lines(args.output), recorded)
        if recorded:
            write_outputs({args.output: render(lines)}, renewed=[args.output])
    Terminal().show(recorded_view(recorded, left_out, args.output, len(lines)))
    return 1 if left_out else 0


def _stored_lines(file: Path) -> list[Line]:
    return read_lines(file) if file.is_file() else []


def _is_recordable(row: Row) -> bool:
    """A published, rejected or pending result is kept without a score, to say that it is missing."""
    is_wanted = row.published or row.is_withheld or row.score is not None
    return is_wanted and bool(row.benchmark) and is_readable(row)
