"""The method for contests whose target is on the mean of any number of runs. Single runs may miss it."""

from bisect import bisect_left
from collections.abc import Sequence
from statistics import fmean

from mlaudit._base.words import format_count, format_number
from mlaudit._model.report import Evaluation, Result, Run, Significance
from mlaudit._rules.benchmark import Benchmark
from mlaudit._rules.spec import ON_MEAN, OnMeanSpec
from mlaudit._rules.target import metric_of

from .interface import Method, RunsWanted, Score
from .significance import is_better, passes, sign_of, significance_of

_LACKS = {
    "minutes": "not every run has a clock; name its column with --seconds",
    "steps": "not every run has steps; name their column with --step",
    "samples": "not every run has steps, and the settings that give the samples in one",
}


class OnMean(Method):
    name = ON_MEAN

    def runs_wanted(self, benchmark: Benchmark) -> RunsWanted:
        return RunsWanted(benchmark.runs, or_more=True)

    def rule_worded(self, benchmark: Benchmark) -> str:
        test = _test_of(benchmark)
        if test.p is None:
            how = f"by a margin of {format_number(test.margin or 0)} over the root of their number"
        else:
            how = f"at p < {format_number(test.p)}, by a one-sided t-test"
        where = "at their end" if test.at == "end" else "at the first step that passes"
        return (
            f"{self.runs_wanted(benchmark)}, whose mean meets the target {how}; scored in {test.unit} {where}"
        )

    def score_worded(self, kept: int, value: str) -> str:
        return f"Where their quality is tested, the mean of the {format_count(kept, 'run')} is {value}."

    def score(self, benchmark: Benchmark, runs: Sequence[Run]) -> Score:
        """Every run counts, whatever its errors: to drop one would be to choose the sample."""
        test = _test_of(benchmark)
        if lacking := sum(run.quality is None for run in runs):
            return Score(unit=test.unit, none_because=f"{format_count(lacking, 'run')} failed")
        candidates = [[run.evaluations[-1] for run in runs]] if test.at == "end" else _at_common_steps(runs)
        if not candidates:
            return Score(unit=test.unit, none_because="no step is evaluated in every run")
        counted, significance = _first_to_pass(candidates, benchmark)
        costs = [_cost_of(point, run, benchmark) for point, run in zip(counted, runs, strict=True)]
        known = [cost for cost in costs if cost is not None]
        none_because = None
        if not self.runs_wanted(benchmark).admits(len(runs)):
            none_because = f"{len(runs)} of {benchmark.runs} runs"
        elif len(known) < len(runs):
            none_because = _LACKS[test.unit]
        elif test.unit == "minutes" and not all(known):
            none_because = "the clock of a run stands at zero"
        elif test.at == "first-step" and not significance.passed:
            none_because = "no step passes"
        return Score(
            value=None if none_because else fmean(known),
            unit=test.unit,
            kept=range(len(runs)),
            none_because=none_because,
            counted=counted,
            significance=significance,
        )

    def is_ahead(self, benchmark: Benchmark, one: Result, other: Result) -> bool | None:
        """A result's runs share one step, so chance lies in their quality, compared at equal cost."""
        test = _test_of(benchmark)
        if test.at == "end" and test.unit == "minutes":
            return None
        if one.score is None or other.score is None or one.score >= other.score:
            return False
        sign, share = sign_of(benchmark.target()), one.score / other.score
        own = [sign * _quality_of(run) for run in one.runs if run.kept]
        others = [_merit_after(share, run, sign, test.step_worth) for run in other.runs if run.kept]
        return is_better(own, others, test)


def _test_of(benchmark: Benchmark) -> OnMeanSpec:
    assert benchmark.on_mean  # a rule file without it is refused
    return benchmark.on_mean


def _quality_of(measured: Evaluation | Run) -> float:
    return metric_of(measured.quality, None) or 0


def _at_common_steps(runs: Sequence[Run]) -> list[list[Evaluation]]:
    """In the order of the steps. Where a run repeats one, its later value counts."""
    by_step = [{point.amount: point for point in run.evaluations if point.amount is not None} for run in runs]
    common = sorted(set(by_step[0]).intersection(*by_step))
    return [[own[step] for own in by_step] for step in common]


def _first_to_pass(
    candidates: Sequence[list[Evaluation]], benchmark: Benchmark
) -> tuple[list[Evaluation], Significance]:
    """Or else those with the best mean."""
    target, test = benchmark.target(), _test_of(benchmark)
    sign = sign_of(target)
    for points in candidates:
        qualities = list(map(_quality_of, points))
        if passes(qualities, target, test):
            return points, significance_of(qualities, target, test)
    best = max(candidates, key=lambda points: sign * fmean(map(_quality_of, points)))
    return best, significance_of(list(map(_quality_of, best)), target, test)


def _cost_of(point: Evaluation, run: Run, benchmark: Benchmark) -> float | None:
    unit = _test_of(benchmark).unit
    if unit == "minutes":
        return point.minutes
    return point.amount if unit == "steps" else benchmark.samples_in(point.amount, run.settings)


def _merit_after(share: float, run: Run, sign: int, step_worth: float | None) -> float:
    """Its quality times `sign`, had it trained only that share of its steps."""
    step = share * (run.amount or 0)
    if step_worth is not None:
        return sign * _quality_of(run) - step_worth * ((run.amount or 0) - step)
    steps = [point.amount or 0 for point in run.evaluations]
    index = min(bisect_left(steps, step), len(steps) - 1)
    after = _quality_of(run.evaluations[index])
    if index == 0 or steps[index] <= step:
        return sign * after
    before = _quality_of(run.evaluations[index - 1])
    return sign * (before + (after - before) * (step - steps[index - 1]) / (steps[index] - steps[index - 1]))
