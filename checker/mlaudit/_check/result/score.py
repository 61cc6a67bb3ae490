"""A result's score, and the other figures of the runs that count."""

from collections.abc import Collection, Mapping, Sequence
from statistics import fmean

from msgspec.structs import replace

from mlaudit._base.cost import inference_cost, training_cost
from mlaudit._base.numbers import as_finite
from mlaudit._base.sampling import at_most
from mlaudit._model.faults import Faults
from mlaudit._model.report import MOST_EVALUATIONS, Evaluation, Inference, Result, Run
from mlaudit._rules.benchmark import Benchmark
from mlaudit._rules.target import Quality
from mlaudit._scoring import Method

from .scaling import Scaling
from .shortfall import SHORTFALLS, report_shortfall

_LATENCY_KEYS = ("inference_latency_mean_ms", "inference_latency_median_ms", "inference_latency_p99_ms")


def with_score(
    result: Result,
    method: Method,
    benchmark: Benchmark,
    scaling: Scaling,
    faults: Faults,
    copies: Collection[int] = (),
) -> Result:
    """With the figures of the runs that the method keeps. It never sees the `copies` among them."""
    offered = [index for index in range(len(result.runs)) if index not in copies]
    score = method.score(benchmark, [result.runs[index] for index in offered])
    if score.significance and not score.significance.passed:
        report_shortfall(score.significance, score.counted, benchmark, faults)
    is_explained = copies or faults.has("run-count", *SHORTFALLS) or not all(run.valid for run in result.runs)
    if score.value is None and not is_explained:
        faults.add("no-score", f"the runs cannot be scored: {score.none_because}")
    places = [offered[index] for index in score.kept]
    runs = [replace(run, kept=index in places) for index, run in enumerate(result.runs)]
    for index, point in zip(places, score.counted, strict=False):
        runs[index] = _counted_at(point, runs[index], benchmark)
    kept = [run for run in runs if run.kept]
    scaled = None if score.value is None else score.value * scaling.factor
    joules = mean_if_complete([run.joules for run in kept])
    price = result.system.cost_per_hour if result.system else None
    is_time = score.unit == "minutes"
    return replace(
        result,
        kind=method.kind,
        score=scaled,
        unit=score.unit,
        minutes=score.value if is_time else None,
        provisional_minutes=score.provisional if is_time else None,
        no_score_because=score.none_because,
        scaling_factor=scaling.factor,
        scaling_is_stored=scaling.is_stored,
        joules=None if joules is None else joules * scaling.factor,
        joules_estimated=joules is not None and any(run.joules_estimated for run in kept),
        usd=training_cost(scaled, price) if is_time else None,
        models=len(kept) if method.kind == "throughput" and kept else None,
        quality=_mean_quality(kept),
        inference=_mean_inference(kept, price),
        runs=tuple(runs),
        significance=score.significance,
    )


def _counted_at(point: Evaluation, run: Run, benchmark: Benchmark) -> Run:
    """Its curve had to be whole for the method, and is thinned only now."""
    return replace(
        run,
        converged=benchmark.target().is_met(point.quality),
        minutes=point.minutes,
        amount=point.amount,
        quality=point.quality,
        time=replace(run.time, samples=benchmark.samples_in(point.amount, run.settings)),
        evaluations=tuple(at_most(MOST_EVALUATIONS, run.evaluations, keeping=point)),
    )


def mean_if_complete(values: Sequence[object]) -> float | None:
    """None unless every value is a number."""
    numbers = [number for number in map(as_finite, values) if number is not None]
    return fmean(numbers) if numbers and len(numbers) == len(values) else None


def _mean_quality(runs: Sequence[Run]) -> Quality | None:
    by_metric = [run.quality for run in runs if isinstance(run.quality, Mapping)]
    if not by_metric:
        return mean_if_complete([run.quality for run in runs])
    means = {name: mean_if_complete([each.get(name) for each in by_metric]) for name in by_metric[0]}
    return {name: mean for name, mean in means.items() if mean is not None}


def _mean_inference(runs: Sequence[Run], cost_per_hour: float | None) -> Inference | None:
    mean_ms, median_ms, p99_ms = (
        mean_if_complete([run.settings.get(key) for run in runs]) for key in _LATENCY_KEYS
    )
    if mean_ms is None:
        return None
    usd = None if cost_per_hour is None else inference_cost(mean_ms, cost_per_hour)
    return Inference(mean_ms=mean_ms, median_ms=median_ms, p99_ms=p99_ms, usd_per_10000=usd)
