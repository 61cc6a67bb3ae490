"""Turns reference runs into convergence points and reference times."""

from collections.abc import Mapping
from statistics import fmean
from typing import NamedTuple

from mlaudit._base.errors import MlauditError
from mlaudit._base.groups import group_by
from mlaudit._base.numbers import as_finite, round_significant
from mlaudit._base.stats import without_extremes
from mlaudit._base.words import format_count
from mlaudit._check.result.convergence import training_amount
from mlaudit._check.result.fingerprint import clock_of
from mlaudit._model.report import Report, Result, Run
from mlaudit._rules.benchmark import BATCH_SIZE, Benchmark
from mlaudit._rules.reference import ReferenceEntry
from mlaudit._rules.ruleset import Ruleset

_MOST_REMARKS_IN_AN_ERROR = 10


class MeasuredPoint(NamedTuple):
    """The reference runs of one benchmark at one batch size."""

    benchmark: Benchmark
    batch_size: int
    amounts: list[float]
    minutes: float


class Calibration(NamedTuple):
    points: list[MeasuredPoint]
    left_out: list[str]  # a remark for each log that was

    def added_to(self, earlier: Mapping[str, ReferenceEntry]) -> dict[str, ReferenceEntry]:
        """Other batch sizes stay. A benchmark's reference time is that of its fastest batch size."""
        entries = dict(earlier)
        for name, points in group_by(self.points, lambda point: point.benchmark.name).items():
            stored = earlier.get(name, ReferenceEntry())
            measured = {point.batch_size: point.amounts for point in points}
            times = [point.minutes for point in points]
            if stored.minutes and stored.points.keys() - measured.keys():
                times.append(stored.minutes)  # the file does not say which batch size that is of
            minutes = round_significant(min(times), 6)
            entries[name] = ReferenceEntry(minutes, dict(sorted((stored.points | measured).items())))
        return entries


class _ReferenceRun(NamedTuple):
    benchmark: str
    batch_size: int
    amount: float
    minutes: float


def calibrate(report: Report) -> Calibration:
    """Too few runs for a point is an error."""
    usable, left_out = _reference_runs(report)
    points = []
    shortfalls = []
    by_point = group_by(usable, lambda run: (run.benchmark, run.batch_size))
    for (name, batch_size), runs in sorted(by_point.items()):
        benchmark = report.rules.benchmark(name)
        needed = 2 * benchmark.runs
        if len(runs) < needed:
            found = format_count(len(runs), "valid run")
            shortfalls.append(f"{name} at {BATCH_SIZE} {batch_size} has {found}, but needs {needed}")
            continue
        minutes = fmean(without_extremes((run.minutes for run in runs), benchmark.drop))
        points.append(MeasuredPoint(benchmark, batch_size, sorted(run.amount for run in runs), minutes))
    if not usable:
        shortfalls.append("no run is valid and closed")
    if shortfalls:
        raise MlauditError("\n".join([*shortfalls, *left_out[:_MOST_REMARKS_IN_AN_ERROR]]))
    return Calibration(points, left_out)


def _reference_runs(report: Report) -> tuple[list[_ReferenceRun], list[str]]:
    usable: dict[object, _ReferenceRun] = {}
    left_out = []
    for result in report.results:
        for run in result.runs:
            log = result.path_of(run)
            try:
                found = _as_reference_run(run, result, report.rules)
            except ValueError as problem:
                left_out.append(f"{log} {problem}")
                continue
            identity = found.benchmark, found.batch_size, clock_of(run) or log
            if identity in usable:
                left_out.append(f"{log} is a copy of another run")
            else:
                usable[identity] = found
    return list(usable.values()), left_out


def _as_reference_run(run: Run, result: Result, ruleset: Ruleset) -> _ReferenceRun:
    """ValueError says why it is none."""
    if run.settings.get("submission_division", result.division) != "closed":
        raise ValueError("is not a closed run")
    if not run.valid or run.minutes is None:
        raise ValueError("is not a valid run; `mlaudit check` says why")
    benchmark = ruleset.find_benchmark(run.settings.get("submission_benchmark", result.benchmark))
    amount = training_amount(run, benchmark) if benchmark else None
    batch_size = round(as_finite(run.settings.get(BATCH_SIZE)) or 0)
    if benchmark is None or amount is None or amount <= 0 or batch_size < 1:
        raise ValueError(f"has no {BATCH_SIZE}, or no amount of training")
    return _ReferenceRun(benchmark.name, batch_size, amount, run.minutes)
