"""The method for runs that any tool recorded: the mean of all, each of which has to reach the target."""

from collections.abc import Sequence
from statistics import fmean

from mlaudit._base.words import format_count
from mlaudit._model.report import Run
from mlaudit._rules.benchmark import Benchmark

from .interface import Method, RunsWanted, Score, costs_of


class Mean(Method):
    name = "mean"

    def runs_wanted(self, benchmark: Benchmark) -> RunsWanted:
        return RunsWanted(benchmark.runs, or_more=True)

    def score_worded(self, kept: int, value: str) -> str:
        return f"The mean of the {format_count(kept, 'run')} is {value}."

    def score(self, benchmark: Benchmark, runs: Sequence[Run]) -> Score:
        valid = [run for run in runs if run.valid]
        measured = costs_of(valid)
        if measured is None:
            why = "not every run has a clock, or a step; name the column with --step or --seconds"
            return Score(unit="steps", none_because=why)
        costs, unit = measured
        if not valid and all(point.minutes is None for run in runs for point in run.evaluations):
            unit = "steps"
        if len(valid) < len(runs):
            return Score(unit=unit, none_because=f"{format_count(len(runs) - len(valid), 'run')} failed")
        if not self.runs_wanted(benchmark).admits(len(runs)):
            return Score(unit=unit, none_because=f"{len(runs)} of {benchmark.runs} runs")
        return Score(value=fmean(costs), unit=unit, kept=range(len(runs)))
