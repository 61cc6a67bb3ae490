"""Gathers a report's runs into groups, and sorts out the runs that cannot be compared."""

import os
import posixpath
from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from mlaudit._base.files import from_here
from mlaudit._base.groups import group_by
from mlaudit._check.result.shortfall import SHORTFALLS
from mlaudit._model.changes import identity_of
from mlaudit._model.described import accelerator_of, described
from mlaudit._model.report import Report, Result, Run
from mlaudit._output.findings import error_codes
from mlaudit._output.history_words import format_hardware
from mlaudit._rules.benchmark import Benchmark
from mlaudit._rules.spec import Unit
from mlaudit._scoring import Method, method_of

from .model import LeftOut

_FAILED = {"target-missed"}  # though its run_stop says success
_UNSOUND_CLOCK = {"clock-restarted", "resumed-run", "target-off-clock", "time-backwards", "work-after-clock"}


class Group(Struct, frozen=True, kw_only=True):
    """Runs of one benchmark that repeat one experiment."""

    benchmark: str | None
    result: Result  # the first that they are from
    path: str  # within the report
    shown_path: str  # as the user can open it
    score: float | None
    converged: Sequence[Run]
    failed: Sequence[Run]
    unusable: Sequence[LeftOut]
    rules: Benchmark | None
    method: Method
    location: str  # the real path
    errors: Sequence[str]  # the codes that make its result invalid

    @property
    def system_name(self) -> str:
        if self.result.system and self.result.organisation:
            return f"{self.result.organisation}/{self.result.system_folder}"
        return self.shown_path

    @property
    def hardware(self) -> str:
        system = self.result.system
        if system is None:
            return ""
        processor = described(system, "host_processor_model_name")
        return format_hardware(system.accelerators, accelerator_of(system), processor)

    def has_the_runs_of(self, other: "Group") -> bool:
        return bool(self.converged) and _contents(self) == _contents(other)

    @property
    def has_target_on_mean(self) -> bool:
        return self.rules is not None and self.rules.on_mean is not None

    @property
    def misses_too_often(self) -> bool:
        """For a score. With more runs than a result has, as many more may miss."""
        if self.has_target_on_mean:
            return self.result.score is None or any(code in SHORTFALLS for code in self.errors)
        misses = len(self.failed) + sum(each.reason == "unsound-clock" for each in self.unusable)
        if self.rules is None or not self.converged:
            return misses > 0
        results = (len(self.converged) + misses) / self.method.runs_wanted(self.rules).count
        return misses > self.method.failures_allowed(self.rules) * max(results, 1)

    @property
    def failed_share(self) -> float:
        return len(self.failed) / max(len(self.failed) + len(self.converged), 1)


def _contents(group: Group) -> list[Counter[object]]:
    unusable = [each.run for each in group.unusable]
    return [Counter(map(_content, runs)) for runs in (group.converged, group.failed, unusable)]


def _content(run: Run) -> object:
    return identity_of(run), run.minutes, run.amount, run.time, repr((run.settings, run.tracked))


def groups_of(report: Report) -> list[Group]:
    codes_in = {
        path: {finding.code for finding in findings}
        for path, findings in group_by(report.findings, lambda finding: finding.path).items()
    }
    errors = error_codes(report)
    timed = [result for result in report.results if result.runs]
    return [
        group
        for results in group_by(timed, _experiment).values()
        for group in _groups(results, report, codes_in, errors[results[0].path])
    ]


def _experiment(result: Result) -> object:
    """Jobs often log into a folder each. Outside a package, such runs with equal settings are one group."""
    if len(result.runs) == 1 and result.is_audited and result.system is None and result.package is None:
        return result.ruleset, result.benchmark, repr(sorted(result.hyperparameters.items()))
    return result.path


def _groups(
    results: Sequence[Result], report: Report, codes_in: dict[str, set[str]], errors: list[str]
) -> Iterator[Group]:
    """Several only where one folder holds the logs of several benchmarks."""
    first = results[0]
    rules = report.rulesets[first.ruleset]
    path = posixpath.commonpath([result.path for result in results]) or "."
    runs = [(result.path_of(run), run) for result in results for run in result.runs]
    if len(results) > 1:
        runs = [(file, replace(run, file=posixpath.relpath(file, path))) for file, run in runs]

    def benchmark_of(run: Run) -> str | None:
        named = rules.find_benchmark(run.settings.get("submission_benchmark"))
        return named.name if named else first.benchmark

    for benchmark, own in group_by(runs, lambda pair: benchmark_of(pair[1])).items():
        if rules.has_target_on_mean:
            converged, failed, unusable = _as_scored(first)
        else:
            converged, failed, unusable = _sorted_out([(run, codes_in.get(file, set())) for file, run in own])
        is_whole_result = len(results) == 1 and len(own) == len(runs)
        yield Group(
            benchmark=benchmark,
            result=first,
            path=path,
            shown_path=from_here(report.root / path),
            score=first.score if is_whole_result and first.unit == "minutes" else None,
            converged=converged,
            failed=failed,
            unusable=unusable,
            rules=rules.find_benchmark(benchmark),
            method=method_of(rules, first.kind),
            location=os.path.realpath(report.root / path),
            errors=errors,
        )


def _has_a_cost(run: Run) -> bool:
    return bool(run.minutes) or (run.record is not None and run.amount is not None and run.amount >= 0)


def unit_of(old: Group, new: Group) -> Unit:
    """Minutes, unless a run has no clock."""
    if new.has_target_on_mean:
        return new.result.unit
    runs = [*old.converged, *new.converged]
    if runs:
        return "minutes" if all(run.minutes for run in runs) else "steps"
    return "steps" if "steps" in (old.result.unit, new.result.unit) else "minutes"


def _as_scored(result: Result) -> tuple[list[Run], list[Run], list[LeftOut]]:
    """Where the target is on the mean, the runs stand or fall together."""
    if result.score is None:
        return [], list(result.runs), []
    return (
        [run for run in result.runs if run.kept],
        [],
        [LeftOut(run, "copy") for run in result.runs if not run.kept],
    )


def _sorted_out(runs: Sequence[tuple[Run, set[str]]]) -> tuple[list[Run], list[Run], list[LeftOut]]:
    """A run that only breaks a rule, such as a fixed value, still has a time to compare."""
    converged, failed, unusable = [], [], []
    clocks = set()
    for run, codes in runs:
        errors = set() if run.valid else codes
        clock = identity_of(run)
        if clock in clocks and (
            run.minutes or "duplicate-run" in codes
        ):  # it would make the spread seem smaller
            unusable.append(LeftOut(run, "copy"))
        elif errors & _UNSOUND_CLOCK:
            unusable.append(LeftOut(run, "unsound-clock"))
        elif run.converged and _has_a_cost(run) and not errors & _FAILED:
            converged.append(run)
        else:
            failed.append(run)
        clocks.add(clock)
    return converged, failed, unusable
