"""Which runs count, and the figures that they give."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from msgspec import Struct

from mlaudit._base.cost import inference_cost
from mlaudit._base.dates import MINUTE_MS
from mlaudit._base.numbers import as_finite
from mlaudit._base.stats import without_extremes
from mlaudit._base.words import format_count
from mlaudit._model.report import Inference, Run
from mlaudit._rules.benchmark import Benchmark
from mlaudit._rules.target import Quality

_LATENCY_KEYS = ("inference_latency_mean_ms", "inference_latency_median_ms", "inference_latency_p99_ms")


class Scoring(Struct, frozen=True):
    kept: Sequence[int] = ()  # the indexes of the runs that count
    minutes: float | None = None
    provisional_minutes: float | None = None
    no_score_because: str | None = None


def has_right_count(benchmark: Benchmark, count: int, *, throughput: bool = False) -> bool:
    if throughput:
        return count >= benchmark.runs
    return count == benchmark.runs or count in benchmark.other_run_counts


def time_to_train(benchmark: Benchmark, runs: Sequence[Run]) -> Scoring:
    """The mean without the fastest and the slowest. An invalid run counts as the slowest."""
    valid = [index for index, run in enumerate(runs) if run.valid]
    scored = benchmark.first_converged or len(runs)
    by_time = sorted(valid[:scored], key=lambda index: runs[index].minutes or 0)
    if not has_right_count(benchmark, len(runs)):
        return Scoring(
            provisional_minutes=_provisional_minutes([runs[index] for index in by_time], benchmark.drop),
            no_score_because=f"{len(runs)} of {benchmark.runs} runs",
        )
    failed = len(runs) - len(valid)
    may_fail = len(runs) - scored if scored < len(runs) else benchmark.drop
    kept = by_time[benchmark.drop : scored - benchmark.drop]
    if failed > may_fail or not kept:
        return Scoring(no_score_because=f"{format_count(failed, 'run')} failed, and only {may_fail} may")
    return Scoring(kept, fmean([runs[index].minutes or 0 for index in kept]))


def _provisional_minutes(valid: Sequence[Run], drop: int) -> float | None:
    if not valid:
        return None
    leaving_one = (len(valid) - 1) // 2
    return fmean(without_extremes((run.minutes or 0 for run in valid), min(drop, leaving_one)))


def time_to_train_all(benchmark: Benchmark, runs: Sequence[Run]) -> Scoring:
    """For a throughput result: from the first start to the last stop of the valid runs."""
    kept = [index for index, run in enumerate(runs) if run.valid]
    if len(kept) < benchmark.runs:
        return Scoring(
            no_score_because=f"{format_count(len(kept), 'valid run')} of at least {benchmark.runs}"
        )
    first_start = min(runs[index].start_ms or 0 for index in kept)
    last_stop = max(runs[index].stop_ms or 0 for index in kept)
    return Scoring(kept, (last_stop - first_start) / MINUTE_MS)


def mean_if_complete(values: Sequence[object]) -> float | None:
    """None unless every value is a number."""
    numbers = [number for number in map(as_finite, values) if number is not None]
    return fmean(numbers) if numbers and len(numbers) == len(values) else None


def mean_quality(runs: Sequence[Run]) -> Quality | None:
    by_metric = [run.quality for run in runs if isinstance(run.quality, Mapping)]
    if not by_metric:
        return mean_if_complete([run.quality for run in runs])
    means = {name: mean_if_complete([each.get(name) for each in by_metric]) for name in by_metric[0]}
    return {name: mean for name, mean in means.items() if mean is not None}


def mean_inference(runs: Sequence[Run], cost_per_hour: float | None) -> Inference | None:
    mean_ms, median_ms, p99_ms = (
        mean_if_complete([run.settings.get(key) for run in runs]) for key in _LATENCY_KEYS
    )
    if mean_ms is None:
        return None
    usd = None if cost_per_hour is None else inference_cost(mean_ms, cost_per_hour)
    return Inference(mean_ms=mean_ms, median_ms=median_ms, p99_ms=p99_ms, usd_per_10000=usd)
