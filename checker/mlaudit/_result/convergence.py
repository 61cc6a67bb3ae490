"""Holds a closed result's convergence against the reference's."""

import math
from collections.abc import Sequence

from .._findings import Findings
from .._model import Convergence, Run
from .._rules.ruleset import Benchmark
from .._statistics import mean, trimmed
from .._values import amount_text, computed, finite, shown

BATCH_SIZE = "global_batch_size"


def amount_of(run: Run, benchmark: Benchmark, *, use_fallback: bool = False) -> float | None:
    """A run's training until convergence. Some logs count it under another key than the axis."""
    fallback = benchmark._convergence.get("fallback")
    if fallback and run.converged and (use_fallback or (run.amount or 0) < fallback["below"]):
        return finite(run.settings.get(fallback["key"]))
    return run.amount


def check_convergence(
    benchmark: Benchmark, runs: Sequence[Run], findings: Findings, *, use_fallback: bool
) -> Convergence | None:
    curve = benchmark.reference_curve
    logged = [run.settings[BATCH_SIZE] for run in runs if BATCH_SIZE in run.settings]
    if not curve or any(size != logged[0] for size in logged):
        return None
    amounts = [amount_of(run, benchmark, use_fallback=use_fallback) for run in runs]
    kept = trimmed((math.inf if amount is None else amount for amount in amounts), benchmark.drop)
    batch_size = finite(logged[0]) if logged else None
    measurable = bool(kept) and kept[0] > 0 and kept[-1] < math.inf
    if not measurable or batch_size is None or batch_size <= 0:
        # Failed runs explain this by themselves.
        if sum(not run.valid for run in runs) <= benchmark.drop:
            if measurable:
                cause = f"{BATCH_SIZE} is {shown(logged[0] if logged else None)}, not a positive number"
            else:
                cause = f"the evaluations' {benchmark.axis} is not a positive number"
            findings.add("convergence-unknown", f"convergence cannot be checked: {cause}", key=BATCH_SIZE)
        return None

    needed, point = mean(kept), curve.at(batch_size)
    at_size = f"at {BATCH_SIZE} {computed(batch_size)}"
    if point is None:
        largest = computed(curve.points[-1].batch_size)
        message = f"the reference has no convergence point {at_size}; its largest is {largest}"
        findings.add("no-reference-point", message)
        return Convergence(
            passed=False,
            factor=1.0,
            batch_size=batch_size,
            mean=needed,
            reference_mean=None,
            lowest_mean=None,
        )
    passed = needed >= point.lowest_mean * (1 - 1e-12)
    if not passed:
        findings.add(
            "convergence-too-fast",
            f"the runs converge after a mean {benchmark.axis} of {amount_text(needed)}, "
            f"but the lowest allowed {at_size} is {amount_text(point.lowest_mean)} "
            f"(the reference needs {amount_text(point.mean)})",
        )
    written = curve._on_envelope(batch_size)
    if written and not math.isclose(written.mean, point.mean):
        message = f"{at_size}, the official pruning puts the reference at {amount_text(point.mean)}"
        findings.add("pruning-differs", f"{message}, and the written rule at {amount_text(written.mean)}")
    return Convergence(
        passed=passed,
        factor=max(point.mean / needed, 1.0),
        batch_size=batch_size,
        mean=needed,
        reference_mean=point.mean,
        lowest_mean=point.lowest_mean,
    )
