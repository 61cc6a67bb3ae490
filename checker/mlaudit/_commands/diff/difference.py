"""Compares two reports. The fields of these types are those of `diff --format json`."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import asdict, replace

from mlaudit._base.errors import MlauditError
from mlaudit._base.groups import group_by
from mlaudit._check.result.fingerprint import clock_of
from mlaudit._check.review.reuse import reused_runs
from mlaudit._model.changes import Change, changes_between, identity_of
from mlaudit._model.report import Finding, Report, Result
from mlaudit._rules.codes import CODES_ABOUT_WAIVERS
from mlaudit._rules.spec import Unit

from .alignment import with_aligned_paths
from .borrowing import Lender, Lenders
from .code import CodeChange, code_changes

_FIGURES = ("valid", "division", "score", "unit", "minutes", "scaling_factor", "joules", "usd", "models")
_UNREADABLE = ("system-unreadable", "unreadable-file")


ResultStatus: TypeAlias = Literal["added", "withdrawn", "changed", "moved"]


class Retimed(Struct, frozen=True):
    """A run with the quality values of an old one, but other times."""

    file: str
    was: str  # the old run's path
    old_minutes: float | None
    new_minutes: float | None
    edited: bool  # otherwise a deterministic program may have run again from the same seed


class ResultChange(Struct, frozen=True, kw_only=True):
    path: str
    status: ResultStatus
    benchmark: str | None
    valid: bool  # this and the score are the latest known
    score: float | None
    unit: Unit
    moved_from: str | None = None
    runs_added: int = 0  # the retimed ones too
    runs_removed: int = 0
    changes: Sequence[Change] = ()
    hyperparameters: Sequence[Change] = ()
    borrowed_from: Sequence[Lender] = ()
    retimed: Sequence[Retimed] = ()
    code: Sequence[str] = ()  # the changed files that it rests on


class SystemChange(Struct, frozen=True):
    path: str
    status: Literal["added", "withdrawn", "changed"]
    changes: Sequence[Change] = ()


class Unread(Struct, frozen=True):
    """A file of which nothing is known, so that it may have changed."""

    path: str
    side: Literal["old", "new"]
    reason: str


class Difference(Struct, frozen=True, kw_only=True):
    ruleset: str
    results: list[ResultChange]
    unchanged_results: int
    systems: list[SystemChange]
    code: list[CodeChange]
    new_findings: list[Finding]
    resolved_findings: list[Finding]
    unread: list[Unread]
    unread_results: int  # that are in neither `results` nor `unchanged_results`


def difference_between(old: Report, new: Report) -> Difference:
    old, new = with_aligned_paths(old, new)
    before = {result.path: result for result in old.results}
    after = {result.path: result for result in new.results}
    gone = {path: result for path, result in before.items() if path not in after}
    gone_by_runs = group_by((each for each in gone.values() if any(map(clock_of, each.runs))), _runs_key)
    lenders = Lenders(old.results)
    code = list(code_changes(old, new))
    results = []
    for path, result in after.items():
        earlier = before.get(path)
        # A result that left one path with the very runs that came to another was moved.
        if earlier is None and (originals := gone_by_runs.get(_runs_key(result))):
            earlier = gone.pop(originals.pop(0).path)
        if earlier is None:
            added = _change_of(result, "added")
            results.append(replace(added, runs_added=len(result.runs), borrowed_from=lenders.of(result)))
        elif change := _changed(earlier, result, lenders, code):
            results.append(change)
    with_new_runs = [after[change.path] for change in results if change.runs_added]
    retimed = _retimed(with_new_runs, old.results) if with_new_runs else {}
    results = [replace(change, retimed=retimed.get(change.path, ())) for change in results]
    unread = [*_unread(old, "old"), *_unread(new, "new")]
    unread_files = {each.path for each in unread}
    others = after.keys() - {change.path for change in results}
    in_doubt = sum(not unread_files.isdisjoint(_files_of(after[path])) for path in others)
    results += [
        replace(_change_of(result, "withdrawn"), runs_removed=len(result.runs)) for result in gone.values()
    ]
    # What left with its result was not resolved.
    standing = [finding for finding in old.findings if not finding.result or finding.result in after]
    return Difference(
        ruleset=new.ruleset,
        results=sorted(results, key=lambda change: change.path),
        unchanged_results=len(others) - in_doubt,
        systems=_system_changes(old, new),
        code=code,
        new_findings=_without(new.findings, old.findings),
        resolved_findings=_without(standing, new.findings),
        unread=unread,
        unread_results=in_doubt,
    )


def _unread(report: Report, side: Literal["old", "new"]) -> list[Unread]:
    logs = [(result.path_of(run), run) for result in report.results for run in result.runs]
    blank = {path for path, run in logs if not run.settings and run.start_ms is None and run.minutes is None}
    causes = [each for each in report.findings if each.path in blank or each.code in _UNREADABLE]
    unread = [
        Unread(path, side, own[0].message) for path, own in group_by(causes, lambda each: each.path).items()
    ]
    if logs and len(blank) == len(logs):
        first = next(each for each in unread if each.path in blank)
        raise MlauditError(f"no log of the {side} side can be read: {first.path}: {first.reason}")
    return unread


def _files_of(result: Result) -> list[str]:
    return [*result.rests_on, *map(result.path_of, result.runs)]


def _runs(result: Result) -> Counter[object]:
    return Counter(map(identity_of, result.runs))


def _runs_key(result: Result) -> Hashable:
    return result.benchmark, frozenset(_runs(result).items())


def _retimed(results: Sequence[Result], before: Sequence[Result]) -> dict[str, list[Retimed]]:
    """By the result's path: its runs that have the quality values of old ones, but other times."""
    retimed = defaultdict(list)
    for result, run, originals in reused_runs(results, before):
        if all(original.likeness != "same" for original in originals):
            own = min(originals, key=lambda original: original.result.path != result.path)
            was = own.result.path_of(own.run)
            retimed[result.path].append(
                Retimed(run.file, was, own.run.minutes, run.minutes, own.likeness == "edited")
            )
    return retimed


def _change_of(result: Result, status: ResultStatus) -> ResultChange:
    return ResultChange(
        path=result.path,
        status=status,
        benchmark=result.benchmark,
        valid=result.valid,
        score=result.score,
        unit=result.unit,
    )


def _changed(old: Result, new: Result, lenders: Lenders, code: Sequence[CodeChange]) -> ResultChange | None:
    has_moved = old.path != new.path
    old_runs = _runs(old)
    new_runs = _runs(new)
    figures = changes_between(_figures(old), _figures(new))
    is_estimate = old.joules_estimated or new.joules_estimated
    if is_estimate and (old.joules, old.joules_estimated) != (new.joules, new.joules_estimated):
        figures.append(Change("joules_estimated", old.joules_estimated, new.joules_estimated))
    hyperparameters = changes_between(old.hyperparameters, new.hyperparameters)
    files = [file.path for each in code if new.path in each.results for file in each.files]
    if not has_moved and old_runs == new_runs and not (figures or hyperparameters or files):
        return None
    return replace(
        _change_of(new, "moved" if has_moved else "changed"),
        moved_from=old.path if has_moved else None,
        runs_added=(new_runs - old_runs).total(),
        runs_removed=(old_runs - new_runs).total(),
        changes=figures,
        hyperparameters=hyperparameters,
        borrowed_from=lenders.of(new) if hyperparameters else [],
        code=files,
    )


def _figures(result: Result) -> dict[str, Any]:
    inference = asdict(result.inference) if result.inference else {}
    figures = {name: getattr(result, name) for name in _FIGURES}
    return figures | {f"inference_{name}": value for name, value in inference.items()}


def _system_changes(old: Report, new: Report) -> list[SystemChange]:
    before = _descriptions(old)
    after = _descriptions(new)
    systems = []
    for path in sorted({*before, *after}):
        if path not in before:
            systems.append(SystemChange(path, "added"))
        elif path not in after:
            systems.append(SystemChange(path, "withdrawn"))
        elif changes := changes_between(before[path], after[path]):
            systems.append(SystemChange(path, "changed", changes))
    return systems


def _descriptions(report: Report) -> dict[str, Mapping[str, Any]]:
    systems = [*report.systems, *(result.system for result in report.results if result.system)]
    return {system.path: system.description for system in systems}


def _without(findings: Iterable[Finding], others: Iterable[Finding]) -> list[Finding]:
    """A finding that only moved to another line is the same finding."""

    def essence(finding: Finding) -> tuple[str, ...]:
        # The two sides may reach the one file of waivers by different paths.
        path = "" if finding.code in CODES_ABOUT_WAIVERS else finding.path
        return finding.severity, finding.code, path, finding.message

    unmatched = Counter(map(essence, others))
    left_over = []
    for finding in findings:
        if unmatched[essence(finding)] > 0:
            unmatched[essence(finding)] -= 1
        else:
            left_over.append(finding)
    return left_over
