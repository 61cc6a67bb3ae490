"""Which runs count, and the time that they give."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from .._files import line_of_field, read_json_object
from .._findings import Findings
from .._model import Run
from .._rules.ruleset import Benchmark
from .._run.clock import MINUTE_MS
from .._statistics import mean
from .._values import counted, finite, shown


class Scoring(NamedTuple):
    kept: list[int] = []  # noqa: RUF012 - indexes of the runs that count; never changed
    minutes: float | None = None
    provisional_minutes: float | None = None
    no_score_because: str | None = None


def has_right_count(benchmark: Benchmark, count: int, *, throughput: bool = False) -> bool:
    return (
        count >= benchmark.runs
        if throughput
        else count in (benchmark.runs, *benchmark._spec.get("other_run_counts", ()))
    )


def time_to_train(benchmark: Benchmark, runs: Sequence[Run]) -> Scoring:
    """The mean without the fastest and the slowest. An invalid run counts as the slowest."""
    valid = [index for index, run in enumerate(runs) if run.valid]
    scored = benchmark._spec.get("first_converged", len(runs))
    ordered = sorted(valid[:scored], key=lambda index: runs[index].minutes or 0)
    if not has_right_count(benchmark, len(runs)):
        drop = min(benchmark.drop, max(len(ordered) - 1, 0) // 2)
        provisional = _mean_minutes(runs, ordered[drop : len(ordered) - drop]) if ordered else None
        return Scoring(
            provisional_minutes=provisional, no_score_because=f"{len(runs)} of {benchmark.runs} runs"
        )
    may_fail = len(runs) - scored if scored < len(runs) else benchmark.drop
    kept = ordered[benchmark.drop : scored - benchmark.drop]
    if len(runs) - len(valid) > may_fail or not kept:
        return Scoring(
            no_score_because=f"{counted(len(runs) - len(valid), 'run')} failed, and only {may_fail} may"
        )
    return Scoring(kept, _mean_minutes(runs, kept))


def time_to_train_all(benchmark: Benchmark, runs: Sequence[Run]) -> Scoring:
    """For a throughput result: from the first start to the last stop of the valid runs."""
    kept = [index for index, run in enumerate(runs) if run.valid]
    if len(kept) < benchmark.runs:
        return Scoring(no_score_because=f"{counted(len(kept), 'valid run')} of at least {benchmark.runs}")
    span = max(runs[index].stop_ms or 0 for index in kept) - min(runs[index].start_ms or 0 for index in kept)
    return Scoring(kept, span / MINUTE_MS)


def _mean_minutes(runs: Sequence[Run], indexes: list[int]) -> float:
    return mean([runs[index].minutes or 0 for index in indexes])


def stored_factor(file: Path, findings: Findings) -> float | None:
    """None after a finding."""
    read = read_json_object(file, findings, "scaling-unreadable")
    if not read:
        return None
    value = read[0].get("scaling_factor")
    factor = finite(value)
    if factor is None or factor <= 0:
        message = f"scaling_factor is {shown(value)}, but must be a number above 0"
        findings.add("scaling-unreadable", message, line=line_of_field(read[1], "scaling_factor"))
        return None
    return factor
