"""Where a result's time goes, and its runs' pace for each accelerator."""

from collections.abc import Sequence

from msgspec.structs import replace

from mlaudit._base.numbers import as_finite, safe_ratio
from mlaudit._model.report import Result, Run, TimeSplit

from .score import mean_if_complete


def with_time_split(result: Result) -> Result:
    accelerators = accelerators_of(result)
    runs = tuple(_with_pace_of_one(run, accelerators) for run in result.runs)
    counted = [run for run in runs if run.kept] or [run for run in runs if run.converged and run.minutes]
    if result.kind == "log":
        counted = list(runs)
    amount = mean_if_complete([run.amount for run in counted])
    return replace(result, runs=runs, time=_mean_time(counted, accelerators), amount=amount)


def split_alike(runs: Sequence[Run]) -> list[TimeSplit]:
    """The seconds of their parts. A part that one run cannot tell counts as training in all."""
    has_evaluation = all(run.time.eval_s is not None for run in runs)
    has_other = all(run.time.other_s is not None for run in runs)
    splits = []
    for run in runs:
        eval_s = run.time.eval_s if has_evaluation else None
        other_s = run.time.other_s if has_other else None
        train_s = None
        if run.minutes and (has_evaluation or has_other):
            train_s = max(60 * run.minutes - (eval_s or 0) - (other_s or 0), 0)
        splits.append(TimeSplit(train_s=train_s, eval_s=eval_s, other_s=other_s))
    return splits


def _mean_time(runs: Sequence[Run], accelerators: float | None) -> TimeSplit:
    """A figure is known only if every run has it. The pace is all the samples over all the seconds."""
    splits = split_alike(runs)
    train_s = _mean_seconds([each.train_s for each in splits])
    samples = mean_if_complete([run.time.samples for run in runs])
    samples_per_s = safe_ratio(samples, train_s)
    return TimeSplit(
        init_s=_mean_seconds([run.time.init_s for run in runs]),
        train_s=train_s,
        eval_s=_mean_seconds([each.eval_s for each in splits]),
        other_s=_mean_seconds([each.other_s for each in splits]),
        samples_per_s=samples_per_s,
        samples_per_accelerator_s=safe_ratio(samples_per_s, accelerators),
        samples=samples,
    )


def _mean_seconds(seconds: Sequence[float | None]) -> float | None:
    mean = mean_if_complete(seconds)
    return None if mean is None else round(mean, 4)


def _with_pace_of_one(run: Run, accelerators: float | None) -> Run:
    rate = safe_ratio(run.time.samples_per_s, accelerators)
    return run if rate is None else replace(run, time=replace(run.time, samples_per_accelerator_s=rate))


def accelerators_of(result: Result) -> float | None:
    """The runs of a throughput result each use a part of their system, which HPC's logs give."""
    if result.system and result.kind != "throughput":
        return result.system.accelerators
    settings = result.runs[0].settings if result.runs else {}
    nodes = as_finite(settings.get("number_of_nodes")) or 0
    on_each = as_finite(settings.get("accelerators_per_node")) or 0
    return nodes * on_each if nodes > 0 and on_each > 0 else None
