"""The public entry point: checks paths, and returns the whole report."""

import os
from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from mlaudit._base.errors import MlauditError
from mlaudit._base.files import PathLike, is_pipe, without_gzip
from mlaudit._model.report import Finding, Implementation, Part, Report, Result, System
from mlaudit._packages.finding import find_results
from mlaudit._packages.layout import Layout, PassedOver, ResultFolder, merged
from mlaudit._packages.scope import Scope
from mlaudit._packages.sources import Source, opened
from mlaudit._readers import is_record, may_be_record
from mlaudit._rules.reference import read_reference
from mlaudit._rules.ruleset import Ruleset

from .audit import audit_round
from .choice import Choice, choose_as_packed
from .code.implementations import read_implementations
from .flags import Flags
from .policy import Policy, standing_results, with_verdicts
from .records.contests import offer_contests, read_contests
from .records.question import Question
from .records.results import judge_records, read_results
from .records.survey import choose_by_question, offer_records
from .review.deciding import faults_of_decisions
from .review.digests import Digests
from .review.previous import check_against_previous
from .review.waiver_file import read_waivers
from .review.waiving import Waiving
from .rounds import Round, divide
from .rulesets import as_ruleset
from .suites import check_named_rules
from .workers import Progress, Workers, available_cores


def check(
    paths: PathLike | Iterable[PathLike],
    ruleset: Ruleset | PathLike | None = None,
    *,
    werror: bool = False,
    rcp_bypass: bool = False,
    seed_checker_bypass: bool = False,
    rcp_bert_train_samples: bool = False,
    custom_rcps: PathLike | None = None,
    jobs: int | None = 1,
    progress: Progress | None = None,
    waivers: PathLike | None = None,
    previous: Report | PathLike | None = None,
    question: Question | None = None,
    tracked: bool = False,
    code: bool = False,
) -> Report:
    """Checks and scores logs, folders of logs, packages, archives of packages or whole rounds.

    Without a `ruleset`, one is chosen from the evidence for each round. `jobs` is the number of processes,
    and None is one for each core. `progress` is called with the work done and the whole work of a round.
    `previous` may be the earlier round's report, in place of its path. With a `question`, the paths may hold
    any tool's records. `tracked` also fills `Run.tracked` from audited logs, and `code` fills
    `Report.implementations`; both take longer. The other options are the command's flags.
    Raises MlauditError when nothing can be checked.
    """
    given = [Path(paths)] if isinstance(paths, str | os.PathLike) else [Path(path) for path in paths]
    choice = None if ruleset is None else Choice(as_ruleset(ruleset), reason=None)
    flags = Flags(
        rcp_bypass="--rcp-bypass" if rcp_bypass else None,
        seed_checker_bypass="--seed-checker-bypass" if seed_checker_bypass else None,
        rcp_bert_train_samples="--rcp-bert-train-samples" if rcp_bert_train_samples else None,
    )
    results: list[Result] = []
    systems: list[System] = []
    findings: list[Finding] = []
    implementations: list[Implementation] = []
    with opened(given) as source:
        workers = Workers(source, jobs or available_cores(), progress)
        if question:
            choice = choose_by_question(question, choice.ruleset if choice else None, workers)
        elif choice is None and source.archive and source.archive.ruleset:
            choice = choose_as_packed(given[0], source.archive.ruleset)
        layout, rounds = find_rounds(workers, choice)
        if custom_rcps is not None:
            rounds = _with_reference(rounds, Path(custom_rcps))
        waiving = None if waivers is None else _waiving(Path(waivers), source, layout, rounds)
        if previous is not None and not isinstance(previous, Report):
            previous = _check_previous(Path(previous), source, rounds[0].ruleset, jobs, progress, code=code)
        for each in rounds:
            scope = Scope(each.ruleset, source.root, source.named_root.name, layout.packages_touched)
            if each.recorded:
                audit = judge_records(each.recorded, scope, waiving)
            else:
                audit = audit_round(each.layout, scope, flags, workers, waiving, tracked=tracked)
            results += audit.results
            systems += audit.systems
            if code:
                implementations += read_implementations(each.layout.folders, scope)
            faults = audit.faults
            if source.archive and each is rounds[-1]:  # once, when all results are known
                faults = [*source.archive.faults(results, scope), *faults]
            if choice is None:
                faults += check_named_rules(audit.results, each.ruleset)
            if previous:
                standing = standing_results(audit.results)
                faults += check_against_previous(standing, previous, each.layout, source, scope)
            if waiving:
                faults = [waiving.marked(fault) for fault in faults]
            policy = Policy(each.ruleset, werror=werror, results=audit.results, flags=audit.flags)
            findings += policy.findings(faults)
        if waiving:
            findings += policy.findings(
                [*waiving.without_effect(findings, results), *faults_of_decisions(results)]
            )
    findings.sort(key=lambda finding: (finding.path, finding.line or 0))
    parts = tuple(part for each in rounds for part in each.parts)
    return Report(
        ruleset=parts[0].ruleset,
        ruleset_reason=parts[0].reason,
        root=source.named_root,
        results=with_verdicts(results, findings),
        findings=tuple(findings),
        rulesets={each.ruleset.name: each.ruleset for each in rounds},
        is_archive=source.archive is not None,
        parts=parts,
        systems=tuple(systems),
        implementations=tuple(implementations),
        earlier_implementations=previous.implementations if isinstance(previous, Report) else (),
    )


def find_rounds(workers: Workers, choice: Choice | None) -> tuple[Layout, list[Round]]:
    """All that there is to check, and its share under each ruleset."""
    if choice is None:
        contests = read_contests(workers)
    elif choice.ruleset.records:
        contests = [(read_results(workers, choice.ruleset), Part(".", choice.ruleset.name, choice.reason))]
    else:
        contests = []
    if contests:
        rounds = [Round(each.ruleset, each.layout, [part], each) for each, part in contests]
        return Layout(folders=[place for each in rounds for place in each.layout.folders]), rounds
    layout = _logs_to_check(workers, choice.ruleset if choice else None)
    return layout, divide(layout, workers.source, choice)


def has_anything_to_check(path: Path) -> bool:
    if not path.exists():
        return False
    layout = find_results(Path(os.path.abspath(path)), None)
    return layout.has_anything_to_check or bool(layout.unreadable)


def _waiving(file: Path, source: Source, layout: Layout, rounds: list[Round]) -> Waiving:
    digests = Digests(layout, source.root, [each.ruleset for each in rounds])
    return Waiving(read_waivers(file), file, source, digests)


def _check_previous(
    path: Path, source: Source, ruleset: Ruleset, jobs: int | None, progress: Progress | None, *, code: bool
) -> Report:
    """Under the rules of its own day. No evidence can choose a user's rule file, so that serves both."""
    location = Path(os.path.realpath(path))
    targets = [source.named_root] if source.archive else list(source.targets)
    for target in targets:
        checked = Path(os.path.realpath(target))
        if checked.is_relative_to(location) or location.is_relative_to(checked):
            raise MlauditError(f"--previous: {path} overlaps what is checked; name the earlier round alone")
    try:
        own_rules = None if ruleset.is_bundled and not ruleset.records else ruleset
        report = check(path, own_rules, jobs=jobs, progress=progress, code=code)
    except MlauditError as error:
        raise MlauditError(f"--previous: {error}") from None
    if not any(run.minutes or run.record for result in report.results for run in result.runs):
        raise MlauditError(
            f"--previous: {path} has no run with a time under {report.ruleset} to compare with"
        )
    return report


def _logs_to_check(workers: Workers, ruleset: Ruleset | None) -> Layout:
    """Where the paths hold no logs but other tools' records, the error lists those."""
    try:
        layout = find_layout(workers.source, ruleset)
    except MlauditError:
        offer_records(workers)
        if ruleset is None:
            offer_contests(workers.source)
        raise
    if ruleset is None and layout.folders and all(map(_is_no_log, layout.folders)):
        offer_records(workers)
    if ruleset is None and layout.folders and not any(map(_may_have_events, layout.folders)):
        offer_contests(workers.source)
    return layout


def _may_have_events(place: ResultFolder) -> bool:
    return not place.is_lone_log or is_pipe(place.location) or is_record(place.location)


def _is_no_log(place: ResultFolder) -> bool:
    """Any file that is named by itself is taken for a log."""
    file = place.location
    return place.is_lone_log and not (
        is_pipe(file) or may_be_record(without_gzip(file.name)) or is_record(file)
    )


def find_layout(source: Source, ruleset: Ruleset | None) -> Layout:
    """A path that holds nothing to check is an error, unless all are such: then there is no report."""
    layouts = []
    empty = []
    for target, given in source.targets.items():
        layout = find_results(target, ruleset)
        if layout.has_anything_to_check:
            # What this path passes over is accounted for if it is another of the paths.
            others = [
                each for each in layout.passed_over if each.path == target or each.path not in source.targets
            ]
            layouts.append(replace(layout, passed_over=others))
        else:
            empty.append(PassedOver(target, layout.why_nothing(given), "mend that, or leave the path out"))
    if not layouts:
        raise MlauditError("\n".join(passed.message for passed in empty))
    return merged([*layouts, Layout(passed_over=empty)])


def _with_reference(rounds: list[Round], file: Path) -> list[Round]:
    """In each round that has one of the file's benchmarks. Where none has, the first says so."""
    names = read_reference(file)
    fitting = [each for each in rounds if any(map(each.ruleset.find_benchmark, names))] or rounds
    rulesets = {each.ruleset.name: each.ruleset.with_reference(file) for each in fitting}
    return [replace(each, ruleset=rulesets.get(each.ruleset.name, each.ruleset)) for each in rounds]
