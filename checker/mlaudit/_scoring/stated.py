"""DAWNBench's method: the one run that an entry states is its score."""

from collections.abc import Sequence

from mlaudit._model.report import Run
from mlaudit._rules.benchmark import Benchmark

from .interface import Method, RunsWanted, Score, costs_of


class Stated(Method):
    name = "stated"

    def runs_wanted(self, benchmark: Benchmark) -> RunsWanted:
        return RunsWanted(1)

    def rule_worded(self, benchmark: Benchmark) -> str:
        return "1"

    def score(self, benchmark: Benchmark, runs: Sequence[Run]) -> Score:
        if len(runs) != 1:
            return Score(none_because=f"{len(runs)} runs in place of one")
        if not runs[0].valid:
            return Score()
        measured = costs_of(runs)
        if measured is None:
            return Score(none_because="the run has neither a clock nor steps")
        (cost,), unit = measured
        return Score(value=cost, unit=unit, kept=[0])
