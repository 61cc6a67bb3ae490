"""A side's figures. They are geometric means, as the ratio and the effects are, so that all of them agree."""

from collections.abc import Sequence
from statistics import geometric_mean

from mlaudit._base.numbers import safe_ratio
from mlaudit._check.result.time_split import split_alike
from mlaudit._model.report import Run, TimeSplit


def geometric_mean_of(values: Sequence[float | None]) -> float | None:
    """None unless every run has the figure."""
    known = [value for value in values if value is not None]
    if not known or len(known) < len(values):
        return None
    if min(known) == max(known):  # exactly, which logarithms would not give
        return float(known[0])
    return geometric_mean(known) if min(known) > 0 else 0.0


def mean_split(runs: Sequence[Run], others: Sequence[Run], accelerators: float | None) -> TimeSplit:
    """Split as the `others` are, so that a part means the same on both sides.

    Geometric means of parts add up to less than that of their sum. So evaluation and other time divide what
    training leaves of the total, in proportion to their seconds.
    """
    splits = split_alike([*runs, *others])[: len(runs)]
    train_s = geometric_mean_of([split.train_s for split in splits])
    samples = geometric_mean_of([run.time.samples for run in runs])
    samples_per_s = safe_ratio(samples, train_s)
    eval_s = other_s = None
    if train_s is not None:
        rest_s = max(60 * (geometric_mean_of([run.minutes for run in runs]) or 0) - train_s, 0)
        all_eval_s = sum(split.eval_s or 0 for split in splits)
        all_other_s = sum(split.other_s or 0 for split in splits)
        scale = safe_ratio(rest_s, all_eval_s + all_other_s) or 0.0
        eval_s = None if splits[0].eval_s is None else all_eval_s * scale
        other_s = None if splits[0].other_s is None else all_other_s * scale
    return TimeSplit(
        init_s=geometric_mean_of([run.time.init_s for run in runs]),
        train_s=train_s,
        eval_s=eval_s,
        other_s=other_s,
        samples_per_s=samples_per_s,
        samples_per_accelerator_s=safe_ratio(samples_per_s, accelerators),
        samples=samples,
    )
