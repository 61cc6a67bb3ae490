"""Check and score logs, a package, a whole round, or runs that any tool recorded. Exits with 0 if no error
was found, 1 if one was, and 2 if nothing could be checked."""

import argparse
import sys
from pathlib import Path

from mlaudit._base.errors import MlauditError
from mlaudit._check.records.survey import NoTargetError
from mlaudit._commands.common import options
from mlaudit._commands.common.collecting import without_collecting
from mlaudit._model.report import Report
from mlaudit._model.triage import Selection, known_codes, known_organisations
from mlaudit._output.report_json import report_json
from mlaudit._output.report_text import levels_shown, report_view
from mlaudit._output.runners import unguarded
from mlaudit._output.terminal import Terminal

from .github import github_annotations
from .lists import report_markdown
from .lists_folder import write_lists
from .survey import survey_view

EXAMPLES = [
    "check runs/ --metric val_acc --at-least 0.9",
    "check result_0.txt",
    "check ExampleOrg --ruleset training-5.1",
    "check round/ --code shared-runs",
]
_FORMATS = ("text", "json", "github", "junit", "markdown")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_paths(parser)
    parser.add_argument("--format", choices=_FORMATS, default="text", help="default: text")
    options.add_verbose(parser)
    options.add_check_arguments(parser)
    options.add_question_arguments(parser)
    triage = parser.add_argument_group(
        "triage", "The first four may be repeated, take lists with commas, and never change the verdict."
    )
    for flags, metavar, help_text in (
        (["--code"], "CODE", "show all findings of this code, and no others"),
        (["--skip-code"], "CODE", "leave out the findings of this code"),
        (["--organisation", "--organization", "--org"], "NAME", "show only this one, with all its warnings"),
        (["--skip-organisation", "--skip-organization"], "NAME", "leave out this organisation"),
    ):
        triage.add_argument(*flags, action="append", default=[], metavar=metavar, help=help_text)
    triage.add_argument(
        "--lists", type=Path, metavar="FOLDER", help="also write each submitter's findings there, as Markdown"
    )


def run(args: argparse.Namespace) -> int:
    codes, skipped_codes = known_codes(args.code), known_codes(args.skip_code)
    if args.lists and any(args.lists.resolve().is_relative_to(Path(path).resolve()) for path in args.paths):
        raise MlauditError(f"--lists {args.lists} is inside what is checked; name a folder outside it")
    try:
        report = options.run_check(args, args.paths)
    except NoTargetError as error:
        if args.format != "text":
            raise
        Terminal().show(survey_view(error.survey, args))
        sys.stdout.flush()
        raise MlauditError("nothing was checked, as no target was named") from None
    selection = Selection(
        codes,
        skipped_codes,
        known_organisations(args.organisation, report),
        known_organisations(args.skip_organisation, report),
    )
    if args.lists:
        write_lists(args.lists, report, selection, levels_shown(False, args.verbose, selection))
    if args.format == "text":
        terminal = Terminal()
        terminal.show(report_view(report, selection, terminal.width, quiet=args.quiet, verbose=args.verbose))
    else:
        stream = unguarded(sys.stdout) if args.format == "github" else sys.stdout
        with without_collecting():
            stream.write(_formatted(report, selection, args))
    return 0 if report.passed else 1


def _formatted(report: Report, selection: Selection, args: argparse.Namespace) -> str:
    if args.format == "json":
        return report_json(report, selection)
    if args.format == "markdown":
        return report_markdown(report, selection, levels_shown(args.quiet, args.verbose, selection))
    if args.format == "github":
        return github_annotations(report, selection)
    from .junit import junit_xml  # with the XML library, it would cost every check 3 ms

    return junit_xml(report, selection)
