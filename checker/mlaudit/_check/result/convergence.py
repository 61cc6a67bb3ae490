"""Holds a closed result's convergence against the reference's."""

import math
from collections.abc import Sequence
from statistics import fmean

from mlaudit._base.numbers import as_finite
from mlaudit._base.stats import without_extremes
from mlaudit._base.words import format_amount, format_number, format_value
from mlaudit._model.faults import Faults
from mlaudit._model.report import Convergence, Run
from mlaudit._rules.benchmark import BATCH_SIZE, Benchmark
from mlaudit._rules.curve import ReferenceCurve, ReferencePoint
from mlaudit._rules.section import with_section

_ROUNDING = 1e-12
_OTHER_UNITS = 30  # times more or less training than the reference, which no tuning explains
_FAR_BELOW = 4  # times smaller than the smallest batch size with a point


def training_amount(run: Run, benchmark: Benchmark, *, use_fallback: bool = False) -> float | None:
    """A run's training until convergence. Some logs count it under another key, or in another unit."""
    fallback = benchmark.fallback
    if fallback and run.converged and ((use_fallback and fallback.key) or (run.amount or 0) < fallback.below):
        amount = as_finite(run.settings.get(fallback.key)) if fallback.key else run.amount
        return None if amount is None else amount * fallback.times
    return run.amount


def check_convergence(
    benchmark: Benchmark, runs: Sequence[Run], faults: Faults, *, use_fallback: bool
) -> Convergence | None:
    curve = benchmark.reference_curve
    batch_sizes = [run.settings[BATCH_SIZE] for run in runs if BATCH_SIZE in run.settings]
    if curve is None or any(size != batch_sizes[0] for size in batch_sizes):
        return None
    logged_size = batch_sizes[0] if batch_sizes else None
    batch_size = as_finite(logged_size)
    mean = _mean_amount(benchmark, runs, use_fallback=use_fallback)
    if mean is None:
        cause = f"the evaluations' {benchmark.axis} is not a positive number"
    elif batch_size is None or batch_size <= 0:
        cause = f"{BATCH_SIZE} is {format_value(logged_size)}, not a positive number"
    else:
        return _compare(mean, batch_size, curve, benchmark, faults)
    failed = sum(not run.valid for run in runs)
    if failed <= benchmark.drop:  # more failed runs explain it by themselves
        faults.add("convergence-unknown", f"convergence cannot be checked: {cause}", key=BATCH_SIZE)
    return None


def _mean_amount(benchmark: Benchmark, runs: Sequence[Run], *, use_fallback: bool) -> float | None:
    """Without the extremes. A run without an amount counts as the longest."""
    amounts = [training_amount(run, benchmark, use_fallback=use_fallback) for run in runs]
    kept = without_extremes((math.inf if amount is None else amount for amount in amounts), benchmark.drop)
    if not kept or kept[0] <= 0 or kept[-1] == math.inf:
        return None
    return fmean(kept)


def _compare(
    mean: float, batch_size: float, curve: ReferenceCurve, benchmark: Benchmark, faults: Faults
) -> Convergence:
    point = reference_point(batch_size, curve, faults)
    passed = False
    factor = 1.0
    if point and _check_same_unit(mean, point, benchmark.axis, faults):
        passed = _check_mean(mean, batch_size, point, curve, benchmark, faults)
        factor = max(point.mean / mean, 1.0)
        _check_pruning(batch_size, point, curve, faults)
    return Convergence(
        passed=passed,
        factor=factor,
        batch_size=batch_size,
        mean=mean,
        reference_mean=point.mean if point else None,
        lowest_mean=point.lowest_mean if point else None,
    )


def reference_point(batch_size: float, curve: ReferenceCurve, faults: Faults) -> ReferencePoint | None:
    """With the faults that the batch size has by itself, which a plan can know."""
    point = curve.at(batch_size)
    if point is None:
        largest = format_number(curve.points[-1].batch_size)
        message = f"the reference has no convergence point {_at(batch_size)}; its largest is {largest}"
        faults.add("no-reference-point", message)
    else:
        _check_point_is_near(batch_size, curve, faults)
    return point


def _check_same_unit(mean: float, point: ReferencePoint, axis: str, faults: Faults) -> bool:
    """Whether the runs count as the reference does."""
    if 1 / _OTHER_UNITS < point.mean / mean < _OTHER_UNITS:
        return True
    faults.add(
        "convergence-unknown",
        f"convergence cannot be checked: the runs' mean {axis} is {format_amount(mean)} "
        f"and the reference's {format_amount(point.mean)}, so they count in different units",
        help=f"log {axis} in the unit of the reference, which `mlaudit rules` shows",
    )
    return False


def _check_point_is_near(batch_size: float, curve: ReferenceCurve, faults: Faults) -> None:
    if batch_size * _FAR_BELOW <= curve.smallest_measured:
        faults.add(
            "far-from-reference",
            f"the reference has no point near {BATCH_SIZE} {format_number(batch_size)}: "
            f"its smallest is {format_number(curve.smallest_measured)}",
        )


def _check_mean(
    mean: float,
    batch_size: float,
    point: ReferencePoint,
    curve: ReferenceCurve,
    benchmark: Benchmark,
    faults: Faults,
) -> bool:
    """Whether it passes."""
    converge = f"the runs converge after a mean {benchmark.axis} of {format_amount(mean)}"
    if mean < point.lowest_mean * (1 - _ROUNDING):
        faults.add(
            "convergence-too-fast",
            f"{converge}, but the lowest allowed {_at(batch_size)} is {format_amount(point.lowest_mean)} "
            f"(the reference needs {format_amount(point.mean)})",
        )
        return False
    if benchmark.slack_withdrawn and mean < point.lowest_mean + curve.slack:
        allowance = f"an allowance of {format_amount(curve.slack)} that this round lacks"
        message = with_section(f"{converge}, and pass only by {allowance}", benchmark.slack_withdrawn)
        faults.add(
            "written-rule", message, key="convergence", help="compare your training with the reference's"
        )
    return True


def _check_pruning(batch_size: float, point: ReferencePoint, curve: ReferenceCurve, faults: Faults) -> None:
    written = curve.on_envelope(batch_size)
    if written and not math.isclose(written.mean, point.mean):
        faults.add(
            "pruning-differs",
            f"{_at(batch_size)}, the official pruning puts the reference at {format_amount(point.mean)}, "
            f"and the written rule at {format_amount(written.mean)}",
        )


def _at(batch_size: float) -> str:
    return f"at {BATCH_SIZE} {format_number(batch_size)}"
