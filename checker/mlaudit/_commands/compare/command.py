"""Say whether the NEW runs are slower than the OLD, and why: pace, evaluation, convergence or the rest.
In a contest, say whether NEW takes the record from the best of OLD.
Exits with 1 only under --fail-above, and with 2 if nothing can be compared."""

import argparse
import sys

from mlaudit._base.words import join_words
from mlaudit._commands.common import options
from mlaudit._commands.common.outputs import add_outputs, by_suffix, write_outputs
from mlaudit._output.markdown import as_markdown
from mlaudit._output.runners import unguarded
from mlaudit._output.terminal import Terminal

from .api import compare
from .github import github_annotations
from .model import ComparisonReport
from .records import comparisons_json
from .view import comparisons_page, comparisons_view

EXAMPLES = ["compare last-week/ this-week/", "compare old/ new/ --fail-above 5 -o comparison.html"]


def _markdown(report: ComparisonReport) -> str:
    return as_markdown(comparisons_view(report))


_BY_FORMAT = {"json": comparisons_json, "github": github_annotations, "markdown": _markdown}
_BY_SUFFIX = {".html": comparisons_page, ".md": _markdown, ".json": comparisons_json}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "old",
        metavar="OLD",
        help="a log, a folder of logs, a package, an archive, a round, or runs that another tool recorded",
    )
    parser.add_argument("new", metavar="NEW", help="likewise")
    parser.add_argument(
        "--fail-above",
        type=_percent,
        metavar="PERCENT",
        help="exit with 1 if the total or its parts are slower by more than this beyond chance, if too many "
        "runs miss the target, or if a result is gone",
    )
    parser.add_argument("--paired", action="store_true", help="compare each run with the one of its seed")
    parser.add_argument("--format", choices=("text", *_BY_FORMAT), default="text", help="default: text")
    add_outputs(parser, "also write an .html page with the curves, or an .md or .json file")
    parser.add_argument("-q", "--quiet", action="store_true", help="show one line for each comparison")
    options.add_ruleset_arguments(parser)
    options.add_waivers(parser)
    options.add_jobs(parser)
    options.add_question_arguments(parser)


def _percent(text: str) -> float:
    return options.not_negative(text.strip().removesuffix("%"))


def run(args: argparse.Namespace) -> int:
    outputs = {path: by_suffix(path, _BY_SUFFIX) for path in args.output}
    ruleset = options.named_ruleset(args)
    report = compare(
        args.old,
        args.new,
        ruleset,
        fail_above=args.fail_above,
        paired=args.paired,
        jobs=args.jobs,
        question=options.question_of(args),
        waivers=args.waivers,
    )
    contents = {path: render(report) for path, render in outputs.items()}
    write_outputs(contents, report.old, report.new)
    if args.format == "text":
        terminal = Terminal()
        if outputs and not args.quiet:
            terminal.line(f"Wrote {join_words(map(str, outputs))}")
        terminal.show(comparisons_view(report, quiet=args.quiet))
    else:
        stream = unguarded(sys.stdout) if args.format == "github" else sys.stdout
        stream.write(_BY_FORMAT[args.format](report))
    return 0 if report.passed else 1
