"""Add a waiver to a committee's file, or renew one. The waiver covers the findings of one code in one result,
and lapses when the files that they rest on change."""

import argparse
from pathlib import Path

from msgspec.structs import replace

from mlaudit._base.errors import MlauditError
from mlaudit._base.files import replace_file
from mlaudit._base.locks import locked
from mlaudit._check.api import find_rounds
from mlaudit._check.choice import Choice
from mlaudit._check.review.digests import Digests
from mlaudit._check.review.waiver_file import WAIVERS_FORMAT, waiver_mistakes
from mlaudit._check.review.waiving import NO_SCORE, KnownFindings, as_reported
from mlaudit._check.workers import Workers
from mlaudit._commands.common import options
from mlaudit._model.faults import Waiver
from mlaudit._model.grouping import group_repeats
from mlaudit._model.report import Finding, Report
from mlaudit._output.terminal import Terminal
from mlaudit._packages.sources import opened

from .editing import fields_of, stored_waivers, with_waiver
from .view import effect_view, stored_view

EXAMPLES = ['waive round/ written-rule Acme/results/box/rgat --reason "Accepted" --waivers waivers.yaml']


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="PATH", help="the round or the package, as it is checked")
    parser.add_argument("code", metavar="CODE", help="the finding's code")
    parser.add_argument(
        "result", metavar="RESULT", help="the result's path in PATH; for a finding in no result, its own"
    )
    parser.add_argument("--reason", required=True, metavar="TEXT", help="why the committee accepts it")
    parser.add_argument("--link", metavar="URL", help="where the decision is recorded")
    parser.add_argument("--key", help="waive only the findings about this event or field")
    parser.add_argument(
        "--no-digest", action="store_true", help="let the waiver outlast changes to those files"
    )
    options.add_check_arguments(parser)


def run(args: argparse.Namespace) -> int:
    if not args.waivers:
        raise MlauditError("name the committee's file with --waivers FILE; it need not exist yet")
    file = Path(args.waivers)
    waiver = Waiver(code=args.code, result=args.result, reason=args.reason, key=args.key, link=args.link)
    for place, problem in waiver_mistakes({"format": WAIVERS_FORMAT, "waivers": [fields_of(waiver)]}):
        raise MlauditError(f"{place[-1]}: {problem}")
    with locked(file):
        _store(waiver, file, args)
    return 0


def _store(waiver: Waiver, file: Path, args: argparse.Namespace) -> None:
    stored = stored_waivers(file)
    before = _check(args, file if stored else None)
    with opened([args.path]) as source:
        waiver = replace(waiver, result=as_reported(waiver.result, source))
        if not args.no_digest:
            ruleset = options.named_ruleset(args)
            choice = Choice(ruleset, reason=None) if ruleset else None
            if source.archive:  # whose manifest may have chosen
                choice = Choice(before.rules, reason=None)
            layout, _ = find_rounds(Workers(source, processes=1), choice)
            waiver = replace(waiver, digest=Digests(layout, source.root, before.rulesets.values()).of(waiver))
        covering = [(each.code, as_reported(each.result, source), each.key) for each in stored]
    own = (waiver.code, waiver.result, waiver.key)
    earlier = covering.index(own) if own in covering else None

    with replace_file(file) as scratch:
        scratch.write_text(with_waiver(file, waiver, earlier), encoding="utf-8")
        after = _check(args, scratch)
        covered = _findings_waived_by(waiver, after)
    terminal = Terminal()
    terminal.show(effect_view(covered, before, after))
    terminal.show(stored_view(waiver, covered, file, is_renewed=earlier is not None))


def _check(args: argparse.Namespace, waivers: Path | None) -> Report:
    return options.run_check(argparse.Namespace(**{**vars(args), "waivers": waivers}), [args.path])


def _findings_waived_by(waiver: Waiver, report: Report) -> list[list[Finding]]:
    """With repeats grouped. Raises MlauditError if there is none."""
    known = KnownFindings(report.findings, report.results)
    covered = known.covered_by(waiver)
    if all(finding.waived is None for finding in covered):
        problem = NO_SCORE if covered else known.why_none(waiver)
        raise MlauditError(f"a waiver of {waiver.code} for {waiver.result} would have no effect: {problem}")
    return group_repeats(covered)
