"""Checks a run of which only the evaluations are known. Rules that need events have nothing to apply to."""

import posixpath
from collections.abc import Mapping

from msgspec.structs import replace

from mlaudit._base.words import format_number
from mlaudit._check.policy import has_error
from mlaudit._model.faults import Circumstance, Faults, Subject
from mlaudit._model.report import MOST_EVALUATIONS, Evaluation, Run
from mlaudit._readers import Series
from mlaudit._rules.benchmark import Benchmark
from mlaudit._rules.ruleset import Ruleset
from mlaudit._rules.target import Quality, Target, metric_of

from .facts import RunFacts

REACH_THE_TARGET = "an entry must reach the target"


def check_series(
    series: Series, subject: Subject, ruleset: Ruleset, benchmark: Benchmark, target: Target
) -> RunFacts:
    name = series.name or posixpath.basename(subject.path)
    faults = Faults(replace(subject, run=name))
    curve = [
        Evaluation(point.minutes, point.step, _scaled(point.quality, series.scale)) for point in series.points
    ]
    reached = next((point for point in curve if target.is_met(point.quality, series.settings)), None)
    for flaw in series.flaws:
        # What follows the point that meets the target does not alter the time.
        circumstance = Circumstance.TIME_STANDS if reached else None
        faults.add(flaw.code, flaw.message, line=flaw.line, help=flaw.fix, circumstance=circumstance)
    if reached is None and not series.flaws:
        _report_miss(series, target, faults)
    run = Run(
        file=name,
        valid=reached is not None and not has_error(faults.items, ruleset),
        converged=reached is not None,
        minutes=reached.minutes if reached else None,
        amount=reached.amount if reached else None,
        quality=reached.quality if reached else None,
        evaluations=tuple(curve[:: len(curve) // MOST_EVALUATIONS + 1]),
        settings=series.settings,
    )
    return RunFacts(path=subject.path, run=run, faults=faults.items, benchmark=benchmark.name)


def _scaled(quality: Quality, scale: float) -> Quality:
    if isinstance(quality, Mapping):
        return {metric: value / scale for metric, value in quality.items()}
    return quality / scale


def _report_miss(series: Series, target: Target, faults: Faults) -> None:
    goal = target.thresholds(series.settings)[0]
    values = [
        (value, point.line)
        for point in series.points
        if (value := metric_of(point.quality, goal.metric)) is not None
    ]
    if not values:
        faults.add("missing-event", f"{target.key} is required, but the record has none", key=target.key)
        return
    best_of = max if goal.better == "higher" else min
    best, line = best_of(values, key=lambda each: each[0])
    message = f"the best {target.key} is {format_number(best)}, but the target is {target.worded()}"
    faults.add("target-missed", message, line=line, help=REACH_THE_TARGET)
