"""The arguments that `history`, `estimate` and `record` have in common."""

import argparse
from collections.abc import Iterable
from pathlib import Path

from mlaudit._base.errors import MlauditError
from mlaudit._base.files import PathLike
from mlaudit._commands.common import options
from mlaudit._history.row import COLUMNS, MOST_ACCELERATORS, Row
from mlaudit._history.table import BUNDLED, read_history, read_lines
from mlaudit._model.report import Report


def add_history_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--history", type=Path, metavar="FILE.csv", help="use these results in place of the bundled ones"
    )
    options.add_repeated(
        parser, "--also", "FILE.csv", Path, "use these results too, such as those of `mlaudit record`"
    )


def history_files(args: argparse.Namespace) -> list[Path]:
    return [args.history or BUNDLED, *args.also]


def load_history(args: argparse.Namespace) -> list[Row]:
    """A result that two of the files have counts once."""
    rows: list[Row] = []
    for file in history_files(args):
        known = {row.identity for row in rows}
        rows += [row for row in read_history(file) if row.identity not in known]
    return rows


def refuse_replacing_history(args: argparse.Namespace) -> None:
    for output in args.output:
        if output.resolve() in map(Path.resolve, history_files(args)):
            raise MlauditError(f"{output} is the history that is being read; name another file to write")


def is_copy_of_history(file: Path, history: Iterable[Row]) -> bool:
    """Whether it is a table with nothing of its own, as `history` writes one."""
    try:
        lines = read_lines(file) if file.is_file() else None
    except MlauditError:
        return False
    known = set(history)
    return lines is not None and all(
        line.row in known and line.cells.keys() <= set(COLUMNS) for line in lines
    )


def system_size(text: str) -> int:
    if not text.isdecimal() or not 1 <= float(text) <= MOST_ACCELERATORS:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 to {MOST_ACCELERATORS}")
    return int(text)


def check_paths(args: argparse.Namespace, paths: Iterable[PathLike]) -> Report:
    report = options.run_check(args, paths)
    for ruleset in report.rulesets.values():
        options.require_logs(ruleset, "for the history")
    return report
