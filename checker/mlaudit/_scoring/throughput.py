"""MLPerf HPC's method for many models at once: from the first start to the last stop of the valid runs."""

from collections.abc import Sequence

from mlaudit._base.dates import MINUTE_MS
from mlaudit._base.words import format_count
from mlaudit._model.report import Run
from mlaudit._rules.benchmark import Benchmark

from .interface import Method, RunsWanted, Score


class Throughput(Method):
    name = "throughput"
    kind = "throughput"

    def runs_wanted(self, benchmark: Benchmark) -> RunsWanted:
        return RunsWanted(benchmark.runs, or_more=True)

    def failures_allowed(self, benchmark: Benchmark) -> int:
        return benchmark.drop  # each costs it a model, but not its score

    def score_worded(self, kept: int, value: str) -> str:
        return f"The {kept} valid runs take {value} from the first start to the last stop."

    def score(self, benchmark: Benchmark, runs: Sequence[Run]) -> Score:
        kept = [index for index, run in enumerate(runs) if run.valid]
        if len(kept) < benchmark.runs:
            return Score(none_because=f"{format_count(len(kept), 'valid run')} of at least {benchmark.runs}")
        starts = [run.start_ms for run in runs if run.valid and run.start_ms is not None]
        stops = [run.stop_ms for run in runs if run.valid and run.stop_ms is not None]
        if min(len(starts), len(stops)) < len(kept):
            return Score(none_because="not every run has the times of its start and its stop")
        return Score(value=(max(stops) - min(starts)) / MINUTE_MS, kept=kept)
