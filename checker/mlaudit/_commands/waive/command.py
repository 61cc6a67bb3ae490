"""Add a waiver or a decision to a committee's file, renew it or remove it. A waiver accepts the findings of
one code in one result. A decision rejects a result, holds it as pending, moves it to the open division or
sets its scaling factor. Both lapse when the files that they rest on change."""

import argparse
from pathlib import Path

from msgspec.structs import replace

from mlaudit._base.errors import MlauditError
from mlaudit._base.files import replace_file
from mlaudit._base.locks import locked
from mlaudit._base.words import join_words
from mlaudit._check.api import find_rounds
from mlaudit._check.choice import Choice
from mlaudit._check.review.digests import Digests
from mlaudit._check.review.waiver_file import WAIVERS_FORMAT, WaiverFile, waiver_mistakes
from mlaudit._check.review.waiving import NO_SCORE, KnownFindings, as_reported
from mlaudit._check.workers import Workers
from mlaudit._commands.common import options
from mlaudit._model.decisions import DECISION_KINDS, Decision
from mlaudit._model.faults import Waiver
from mlaudit._model.grouping import group_repeats
from mlaudit._model.report import Finding, Report
from mlaudit._output.terminal import Terminal
from mlaudit._packages.sources import Source, opened

from .editing import Entry, fields_of, list_of, stored_entries, with_entry, without_entry
from .view import effect_view, removed_view, stored_view

EXAMPLES = [
    'waive round/ written-rule Acme/results/box/rgat --reason "Accepted" --waivers waivers.yaml',
    'waive round/ reject Acme/results/box/rgat --reason "Other data" --by Chair --waivers waivers.yaml',
]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="PATH", help="the round or the package, as it is checked")
    parser.add_argument(
        "code", metavar="CODE", help=f"the finding's code, or a decision: {join_words(DECISION_KINDS, 'or')}"
    )
    parser.add_argument(
        "result", metavar="RESULT", help="the result's path in PATH; for a finding in no result, its own"
    )
    action = parser.add_mutually_exclusive_group(required=True)
    action.add_argument("--reason", metavar="TEXT", help="why the committee decides so")
    action.add_argument("--remove", action="store_true", help="take that waiver or decision out of the file")
    parser.add_argument("--by", metavar="NAME", help="who decided (default: the committee)")
    parser.add_argument("--link", metavar="URL", help="where the decision is recorded")
    parser.add_argument("--key", help="waive only the findings about this event or field")
    parser.add_argument("--factor", type=options.not_negative, metavar="X", help="for scale; at least 1")
    parser.add_argument("--no-digest", action="store_true", help="let it outlast changes to those files")
    options.add_check_arguments(parser)


def run(args: argparse.Namespace) -> int:
    if not args.waivers:
        raise MlauditError("name the committee's file with --waivers FILE; it need not exist yet")
    file = Path(args.waivers)
    entry = _entry_of(args)
    if not args.remove:
        for place, problem in waiver_mistakes({"format": WAIVERS_FORMAT, list_of(entry): [fields_of(entry)]}):
            raise MlauditError(f"{place[-1]}: {problem}")
    with locked(file):
        if args.remove:
            _remove(entry, file, args)
        else:
            _store(entry, file, args)
    return 0


def _entry_of(args: argparse.Namespace) -> Entry:
    fields = {"result": args.result, "reason": args.reason, "by": args.by, "link": args.link}
    if args.code not in DECISION_KINDS:
        if args.factor is not None:
            raise MlauditError("--factor is for the decision scale, and not for a waiver")
        return Waiver(code=args.code, key=args.key, **fields)
    if args.key:
        raise MlauditError(f"--key is for a waiver, and {args.code} is about a whole result")
    return Decision(decision=args.code, factor=args.factor, **fields)


def _store(entry: Entry, file: Path, args: argparse.Namespace) -> None:
    stored = stored_entries(file)
    before = _check(args, file if any(stored) else None)
    with opened([args.path]) as source:
        entry = replace(entry, result=as_reported(entry.result, source))
        if not args.no_digest:
            entry = replace(entry, digest=_digests(source, before, args).of(entry))
        earlier = _index_of(entry, stored, source)
    with replace_file(file) as scratch:
        scratch.write_text(with_entry(file, entry, earlier), encoding="utf-8")
        after = _check(args, scratch)
        covered = _findings_covered_by(entry, after)
    terminal = Terminal()
    terminal.show(effect_view(covered, before, after))
    terminal.show(stored_view(entry, covered, file, is_renewed=earlier is not None))


def _remove(entry: Entry, file: Path, args: argparse.Namespace) -> None:
    stored = stored_entries(file)
    with opened([args.path]) as source:
        index = _index_of(replace(entry, result=as_reported(entry.result, source)), stored, source)
    if index is None or (isinstance(entry, Decision) and stored.decisions[index].decision != entry.decision):
        raise MlauditError(f"{file} has no {args.code} for {args.result}")
    before = _check(args, file)
    with replace_file(file) as scratch:
        scratch.write_text(without_entry(file, entry, index), encoding="utf-8")
        after = _check(args, scratch)
    Terminal().show([*effect_view([], before, after), removed_view(args.code, args.result, file)])


def _digests(source: Source, report: Report, args: argparse.Namespace) -> Digests:
    ruleset = report.rules if source.archive else options.named_ruleset(args)  # a manifest may have chosen
    layout, _ = find_rounds(Workers(source, processes=1), Choice(ruleset, reason=None) if ruleset else None)
    return Digests(layout, source.root, report.rulesets.values())


def _index_of(entry: Entry, stored: WaiverFile, source: Source) -> int | None:
    """Of the stored one on the same matter."""

    def matter(each: Entry) -> object:
        return (each.code, each.key) if isinstance(each, Waiver) else each.matter

    alike: list[Entry] = [*stored.waivers] if isinstance(entry, Waiver) else [*stored.decisions]
    for index, each in enumerate(alike):
        if matter(each) == matter(entry) and as_reported(each.result, source) == entry.result:
            return index
    return None


def _check(args: argparse.Namespace, waivers: Path | None) -> Report:
    return options.run_check(argparse.Namespace(**{**vars(args), "waivers": waivers}), [args.path])


def _findings_covered_by(entry: Entry, report: Report) -> list[list[Finding]]:
    """With repeats grouped. Raises MlauditError if the entry has no effect."""
    known = KnownFindings(report.findings, report.results)
    if isinstance(entry, Decision):
        if problem := known.why_without_effect(entry):
            raise MlauditError(f"{entry.decision} for {entry.result} would have no effect: {problem}")
        return []
    covered = known.covered_by(entry)
    if all(finding.waived is None for finding in covered):
        problem = NO_SCORE if covered else known.why_none(entry)
        raise MlauditError(f"a waiver of {entry.code} for {entry.result} would have no effect: {problem}")
    return group_repeats(covered)
