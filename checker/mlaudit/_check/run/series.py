"""Checks a run of which only the evaluations are known. Rules that need events have nothing to apply to."""

import itertools
import posixpath
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from mlaudit._base.numbers import as_finite
from mlaudit._base.sampling import at_most
from mlaudit._base.words import format_count, format_number
from mlaudit._check.policy import has_error
from mlaudit._model.faults import Circumstance, Faults, Subject
from mlaudit._model.report import MOST_EVALUATIONS, Evaluation, Run, Stretch
from mlaudit._readers import Flaw, Point, Series
from mlaudit._rules.benchmark import Benchmark
from mlaudit._rules.codes import CODES
from mlaudit._rules.ruleset import Ruleset
from mlaudit._rules.spec import OnMeanSpec
from mlaudit._rules.target import Quality, Target, metric_of

from .facts import RunFacts

REACH_THE_TARGET = "an entry must reach the target"
_FOR_A_RECORD = "train for longer, or name an easier target"


def check_series(
    series: Series,
    subject: Subject,
    ruleset: Ruleset,
    benchmark: Benchmark,
    target: Target,
    most_evaluations: int = MOST_EVALUATIONS,
) -> RunFacts:
    """Where the target is on the mean, the run's figures are left to the scoring method."""
    name = posixpath.basename(subject.path)
    faults = Faults(replace(subject, run=name))
    points = [point for point in series.points if _is_usable(point.quality)]
    meeting = (each for each in points if target.is_met(_scaled(each.quality, series.scale), series.settings))
    reached = None if benchmark.on_mean else next(meeting, None)
    _report_flaws(series, reached, faults)
    if benchmark.on_mean:
        deciding = counted = _last(points, series, target, benchmark.on_mean, faults)
    else:
        deciding, counted = reached or _best(points, series, target), reached
    if counted is None and not has_error(faults.items, ruleset):
        _report_miss(series, deciding, target, faults, _FOR_A_RECORD if ruleset.records else REACH_THE_TARGET)
    kept = at_most(most_evaluations, points, keeping=deciding)
    needs_every_step = benchmark.on_mean is not None and benchmark.on_mean.at == "first-step"
    run = Run(
        file=name,
        valid=counted is not None and not has_error(faults.items, ruleset),
        converged=reached is not None,
        minutes=reached.minutes if reached else None,
        start_ms=series.start_ms,
        amount=reached.step if reached else None,
        quality=_scaled(deciding.quality, series.scale) if deciding else None,
        evaluations=tuple(
            Evaluation(each.minutes, each.step, _scaled(each.quality, series.scale))
            for each in (points if needs_every_step else kept)
        ),
        settings=series.settings,
        tracked=series.tracked,
        stretches=_stretches(kept, reached) if ruleset.records else (),
    )
    return RunFacts(path=subject.path, run=run, faults=faults.items, benchmark=benchmark.name)


def _is_usable(quality: Quality) -> bool:
    """NaN meets no target, and neither does an overflow."""
    return as_finite(quality) is not None or isinstance(quality, Mapping)


def _scaled(quality: Quality, scale: float) -> Quality:
    if scale == 1:
        return quality
    if isinstance(quality, Mapping):
        return {metric: value / scale for metric, value in quality.items()}
    return quality / scale


def _report_flaws(series: Series, reached: Point | None, faults: Faults) -> None:
    for flaw in series.flaws:
        # What follows the point that meets the target does not alter the time.
        is_harmless = reached is not None and (flaw.place is None or flaw.place > reached.place)
        faults.add(
            flaw.code,
            flaw.message,
            key=flaw.key,
            line=flaw.line,
            help=flaw.fix,
            rule_severity=flaw.severity,
            circumstance=Circumstance.TIME_STANDS if is_harmless and _is_damage(flaw) else None,
        )


def _is_damage(flaw: Flaw) -> bool:
    """An error in the record itself, and not against a rule."""
    return flaw.key is None and CODES[flaw.code].severity == "error"


def _last(
    points: Sequence[Point], series: Series, target: Target, on_mean: OnMeanSpec, faults: Faults
) -> Point | None:
    """A run that diverged may not be scored by its last good value."""
    if on_mean.at == "end" and series.points and not _is_usable(series.points[-1].quality):
        faults.add("not-a-number", f"the last {target.key} is NaN or infinite", line=series.points[-1].line)
        return None
    return points[-1] if points else None


def _best(points: Sequence[Point], series: Series, target: Target) -> Point | None:
    goal = target.thresholds(series.settings)[0]
    best_of = max if goal.better == "higher" else min
    having_it = (point for point in points if metric_of(point.quality, goal.metric) is not None)
    return best_of(having_it, key=lambda point: metric_of(point.quality, goal.metric) or 0, default=None)


def _report_miss(series: Series, best: Point | None, target: Target, faults: Faults, fix: str) -> None:
    not_numbers = sum(not _is_usable(point.quality) for point in series.points)
    if best is None and not not_numbers:
        message = f"the run has no {target.key}, so it never reached the target"
        faults.add("target-missed", message, help="if this is no run, move it elsewhere")
        return
    value = metric_of(best.quality, target.thresholds(series.settings)[0].metric) if best else None
    found = (
        f"the best {target.key} is {format_number(_as_recorded(value))}"
        if value is not None
        else f"{target.key} is never a number"
    )
    message = f"{found}, but the target is {target.worded()}"
    if best and not_numbers:
        message += f"; {format_count(not_numbers, 'evaluation')} gave NaN or infinity"
    faults.add("target-missed", message, line=best.line if best else None, help=fix)


def _as_recorded(value: float) -> float:
    """Without the digits that single precision adds."""
    return float(f"{value:.7g}")


def _stretches(points: Sequence[Point], reached: Point | None) -> tuple[Stretch, ...]:
    """Between the evaluations up to the target. Their seconds include the evaluation itself."""
    stretches = []
    for before, point in itertools.pairwise(points):
        if before is reached:
            break
        if before.step is None or point.step is None or before.minutes is None or point.minutes is None:
            continue
        if point.step > before.step and point.minutes > before.minutes:
            seconds = 60 * (point.minutes - before.minutes)
            stretches.append(Stretch(before.line or 0, point.line or 0, point.step - before.step, seconds))
    return tuple(stretches)
