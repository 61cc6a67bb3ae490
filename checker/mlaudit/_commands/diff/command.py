"""Show what changed between two git revisions of a submissions repository, two folders or two archives:
results, scores, hyperparameters and whose they were, system descriptions, code and findings. The working tree
and the index are left alone. A name is a revision unless a file or folder has that name."""

import argparse
import contextlib
import os
from pathlib import Path

from msgspec.structs import replace

from mlaudit._base.errors import MlauditError
from mlaudit._check.api import has_anything_to_check
from mlaudit._commands.common import options
from mlaudit._model.report import Report
from mlaudit._output.report_text import levels_shown
from mlaudit._output.terminal import Terminal

from .difference import difference_between
from .records import difference_json
from .revisions import exported
from .view import difference_view

EXAMPLES = ["diff deadline HEAD --repo round/", "diff first/ second/"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", metavar="OLD", help="a revision, a folder or an archive")
    parser.add_argument("new", nargs="?", metavar="NEW", help="likewise (default: the working tree)")
    parser.add_argument(
        "--repo",
        type=Path,
        metavar="FOLDER",
        help="the repository, or the folder of it to compare; OLD and NEW are then revisions (default: here)",
    )
    parser.add_argument("--format", choices=("text", "json"), default="text", help="default: text")
    parser.add_argument(
        "-v", "--verbose", action="store_true", help="show notes, and the changed lines of code"
    )
    options.add_check_arguments(parser)


def run(args: argparse.Namespace) -> int:
    if args.new is None and _is_path(args.old, args):
        raise MlauditError(f"name what to compare {args.old} with or, if it is a revision, add --repo .")
    with contextlib.ExitStack() as cleanup:
        old_path = _side(args.old, args, cleanup)
        new_path = _side(args.new, args, cleanup)
        new = _report(new_path, args)
        # One ruleset judges both, so that every difference is the submitters' doing.
        settings = {**vars(args), "log_output": None, "ruleset": new.ruleset if new else args.ruleset}
        old = _report(old_path, argparse.Namespace(**settings))
    either = new or old
    if either is None:
        raise MlauditError(f"no logs in {args.old} or in {args.new or 'the working tree'}")
    empty = replace(either, results=(), findings=(), systems=(), implementations=())
    difference = difference_between(old or empty, new or empty)
    if args.format == "json":
        print(difference_json(difference, args.old, args.new))
    else:
        Terminal().show(
            difference_view(difference, levels_shown(args.quiet, args.verbose), verbose=args.verbose)
        )
    return 0


def _is_path(name: str, args: argparse.Namespace) -> bool:
    return args.repo is None and os.path.exists(name)


def _side(name: str | None, args: argparse.Namespace, cleanup: contextlib.ExitStack) -> Path:
    here = Path(os.path.abspath(args.repo or "."))
    if name is None:
        return here
    return Path(name) if _is_path(name, args) else cleanup.enter_context(exported(here, name))


def _report(path: Path, args: argparse.Namespace) -> Report | None:
    """None where there is nothing yet, or nothing any more."""
    if not has_anything_to_check(path):
        return None
    report = options.run_check(args, [path], code=True)
    options.require_one_ruleset(report, "compared together")
    return report
