"""MLPerf Training's method: the mean of a fixed number of runs, without the fastest and the slowest."""

from collections.abc import Sequence
from statistics import fmean

from mlaudit._base.stats import without_extremes
from mlaudit._base.words import format_count, join_words
from mlaudit._model.report import Run
from mlaudit._rules.benchmark import Benchmark

from .interface import Method, RunsWanted, Score, costs_of


class TrimmedMean(Method):
    name = "trimmed-mean"

    def runs_wanted(self, benchmark: Benchmark) -> RunsWanted:
        return RunsWanted(benchmark.runs, other_counts=benchmark.other_run_counts)

    def failures_allowed(self, benchmark: Benchmark) -> int:
        return _failures_allowed(benchmark, benchmark.runs)

    def rule_worded(self, benchmark: Benchmark) -> str:
        text = join_words(map(str, (benchmark.runs, *benchmark.other_run_counts)), "or")
        if benchmark.first_converged:
            text += f", of which the first {benchmark.first_converged} that converge count"
        if benchmark.drop:
            text += f"; {benchmark.drop} dropped at each end"
        return text

    def score_worded(self, kept: int, value: str) -> str:
        return f"The mean of the {format_count(kept, 'kept run')} is {value}."

    def score(self, benchmark: Benchmark, runs: Sequence[Run]) -> Score:
        """An invalid run counts as the slowest."""
        scored = benchmark.first_converged or len(runs)
        valid = [index for index, run in enumerate(runs) if run.valid]
        measured = costs_of([runs[index] for index in valid[:scored]])
        if measured is None:
            return Score(none_because="the runs have neither a clock nor steps")
        costs, unit = measured
        if not self.runs_wanted(benchmark).admits(len(runs)):
            provisional = _provisional(costs, benchmark.drop)
            return Score(
                unit=unit, provisional=provisional, none_because=f"{len(runs)} of {benchmark.runs} runs"
            )
        failed = len(runs) - len(valid)
        allowed = _failures_allowed(benchmark, len(runs))
        by_cost = sorted(zip(costs, valid, strict=False))
        kept = by_cost[benchmark.drop : scored - benchmark.drop]
        if failed > allowed or not kept:
            return Score(
                unit=unit, none_because=f"{format_count(failed, 'run')} failed, and only {allowed} may"
            )
        return Score(value=fmean(cost for cost, _ in kept), unit=unit, kept=[index for _, index in kept])


def _failures_allowed(benchmark: Benchmark, runs: int) -> int:
    unscored = runs - (benchmark.first_converged or runs)
    return unscored if unscored > 0 else benchmark.drop


def _provisional(costs: Sequence[float], drop: int) -> float | None:
    if not costs:
        return None
    leaving_one = (len(costs) - 1) // 2
    return fmean(without_extremes(costs, min(drop, leaving_one)))
