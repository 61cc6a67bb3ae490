"""Compares two reports. The fields of these types are those of `diff --format json`."""

import posixpath
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import asdict, replace

from .._model import Finding, Report, Result
from .._result.consistency import identity
from .borrowing import Lender, lenders, package_of

_FIGURES = ("valid", "division", "score", "minutes", "scaling_factor", "joules", "usd", "models")


class Change(Struct, frozen=True):
    """None stands for a value that is absent."""

    key: str
    old: Any
    new: Any


class ResultChange(Struct, frozen=True, kw_only=True):
    path: str
    status: Literal["added", "withdrawn", "changed", "moved"]
    benchmark: str | None
    valid: bool  # this and the score are the latest known
    score: float | None
    moved_from: str | None = None
    runs_added: int = 0
    runs_removed: int = 0
    changes: Sequence[Change] = ()
    hyperparameters: Sequence[Change] = ()
    borrowed_from: Sequence[Lender] = ()


class SystemChange(Struct, frozen=True):
    path: str
    status: Literal["added", "withdrawn", "changed"]
    changes: Sequence[Change] = ()


class Difference(Struct, frozen=True, kw_only=True):
    ruleset: str
    results: list[ResultChange]
    unchanged_results: int
    systems: list[SystemChange]
    new_findings: list[Finding]
    resolved_findings: list[Finding]


def compare(old: Report, new: Report) -> Difference:
    old, new = _aligned(old, new)
    before, after = ({result.path: result for result in report.results} for report in (old, new))
    gone = {path: result for path, result in before.items() if path not in after}
    results = []
    for path, result in after.items():
        if earlier := before.get(path) or _take_original(result, gone):
            results += _changed(earlier, result, old.results)
        else:
            borrowed = lenders(result, old.results)
            results.append(_entry(result, "added", runs_added=len(result.runs), borrowed_from=borrowed))
    unchanged = len(after) - len(results)
    results += [_entry(result, "withdrawn", runs_removed=len(result.runs)) for result in gone.values()]
    # What left with its result was not resolved.
    standing = [finding for finding in old.findings if not finding.result or finding.result in after]
    return Difference(
        ruleset=new.ruleset,
        results=sorted(results, key=lambda change: change.path),
        unchanged_results=unchanged,
        systems=_system_changes(old, new),
        new_findings=_beyond(new.findings, old.findings),
        resolved_findings=_beyond(standing, new.findings),
    )


def _aligned(old: Report, new: Report) -> tuple[Report, Report]:
    """The paths of a package's archive start with its name, and those of its folder do not."""
    packages = [{package_of(result) for result in report.results} for report in (old, new)]
    if any(len(names) > 1 for names in packages) or not all(
        report.root.is_file() or names <= {""} for report, names in zip((old, new), packages, strict=True)
    ):
        return old, new
    return _from_within(old, "".join(packages[0])), _from_within(new, "".join(packages[1]))


def _from_within(report: Report, package: str) -> Report:
    def inner(path: str) -> str:
        return posixpath.relpath(path, package) if f"{path}/".startswith(f"{package}/") else path

    results = tuple(
        replace(
            each,
            path=inner(each.path),
            system=each.system and replace(each.system, path=inner(each.system.path)),
        )
        for each in report.results
    )
    findings = tuple(
        replace(
            each,
            path=inner(each.path),
            result=each.result and inner(each.result),
            message=each.message.replace(f" {package}/results/", " results/"),
        )
        for each in report.findings
    )
    return replace(report, results=results, findings=findings)


def _runs(result: Result) -> Counter[object]:
    return Counter((run.start_ms, run.stop_ms, run.minutes, repr(run.quality)) for run in result.runs)


def _take_original(result: Result, gone: dict[str, Result]) -> Result | None:
    """A result that left one path with the very runs that came to another was moved."""
    if any(map(identity, result.runs)):
        for path, earlier in gone.items():
            if earlier.benchmark == result.benchmark and _runs(earlier) == _runs(result):
                return gone.pop(path)
    return None


def _entry(result: Result, status: Any, **fields: Any) -> ResultChange:
    return ResultChange(
        path=result.path,
        status=status,
        benchmark=result.benchmark,
        valid=result.valid,
        score=result.score,
        **fields,
    )


def _changed(old: Result, new: Result, before: Sequence[Result]) -> list[ResultChange]:
    hyperparameters = _changes(old.hyperparameters, new.hyperparameters)
    details = {
        "moved_from": old.path if old.path != new.path else None,
        "runs_added": (_runs(new) - _runs(old)).total(),
        "runs_removed": (_runs(old) - _runs(new)).total(),
        "changes": _changes(_figures(old), _figures(new)),
        "hyperparameters": hyperparameters,
        "borrowed_from": lenders(new, before) if hyperparameters else [],
    }
    status = "moved" if details["moved_from"] else "changed"
    return [_entry(new, status, **details)] if any(details.values()) else []


def _figures(result: Result) -> dict[str, Any]:
    inference = asdict(result.inference) if result.inference else {}
    figures = {name: getattr(result, name) for name in _FIGURES}
    return figures | {f"inference_{name}": value for name, value in inference.items()}


def _changes(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[Change]:
    pairs = [Change(key, old.get(key), new.get(key)) for key in {**old, **new}]
    # A NaN is equal to itself only as text.
    return [pair for pair in pairs if pair.old != pair.new and repr(pair.old) != repr(pair.new)]


def _system_changes(old: Report, new: Report) -> list[SystemChange]:
    before, after = (
        {result.system.path: result.system.description for result in report.results if result.system}
        for report in (old, new)
    )
    systems = []
    for path in sorted({*before, *after}):
        if path not in before or path not in after:
            systems.append(SystemChange(path, "added" if path in after else "withdrawn"))
        elif changes := _changes(before[path], after[path]):
            systems.append(SystemChange(path, "changed", changes))
    return systems


def _beyond(findings: Iterable[Finding], others: Iterable[Finding]) -> list[Finding]:
    """A finding that only moved to another line is the same finding."""

    def essence(finding: Finding) -> tuple[str, ...]:
        return finding.severity, finding.code, finding.path, finding.message

    unmatched, beyond = Counter(map(essence, others)), []
    for finding in findings:
        unmatched[essence(finding)] -= 1
        if unmatched[essence(finding)] < 0:
            beyond.append(finding)
    return beyond
