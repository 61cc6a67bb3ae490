"""Says how far a mean is from passing its target, and how many more runs would decide it."""

from collections.abc import Sequence

from mlaudit._base.intervals import MOST_RUNS
from mlaudit._base.words import format_count, format_number
from mlaudit._model.faults import Faults
from mlaudit._model.report import Evaluation, Significance
from mlaudit._rules.benchmark import Benchmark

SHORTFALLS = ("mean-missed", "not-significant")


def report_shortfall(
    significance: Significance, counted: Sequence[Evaluation], benchmark: Benchmark, faults: Faults
) -> None:
    assert benchmark.on_mean
    test, target, mean = benchmark.on_mean, benchmark.target(), significance.mean
    runs = format_count(len(counted), "run")
    found = f"the mean {target.key} of {runs} is {mean:.6g}"
    if test.at == "first-step":
        found += f" at best, at step {format_number(counted[0].amount or 0)}"
    goal = target.goal_worded(mean, {})
    to_pass = ""
    if significance.needed is not None:
        gap, side = abs(significance.needed - mean), target.thresholds()[0].better
        to_pass = f"; with {runs} it has to be {gap:.2g} {side}, at {significance.needed:.6g}"
    if not target.is_met(mean):
        gap = abs(mean - (target.thresholds()[0].value or 0))
        faults.add("mean-missed", f"{found}, which misses the target of {goal} by {gap:.2g}{to_pass}")
        return
    if test.p is None:
        lacks = "not by the margin"
    elif significance.p is None:
        lacks = "a t-test needs two runs or more"
    else:
        lacks = f"p is {significance.p:.2g}, and has to be below {format_number(test.p)}"
    message = f"{found}, which is {goal}, but {lacks}{to_pass}"
    faults.add("not-significant", message, help=_advice(significance, has_level=test.p is not None))


def _advice(significance: Significance, *, has_level: bool) -> str:
    if significance.more_runs is None:
        return f"train for longer, as even {MOST_RUNS} more runs like these would not decide it"
    more = format_count(significance.more_runs, "more run")
    if has_level and significance.p is None:
        return f"add at least {more}"
    return f"about {more} like these would decide it; submit every run that you make"
