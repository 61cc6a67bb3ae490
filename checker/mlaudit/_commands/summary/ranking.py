"""Places by each measure."""

import bisect
from collections.abc import Callable, Sequence
from typing import NamedTuple

from mlaudit._base.numbers import safe_ratio
from mlaudit._model.report import Inference, Result
from mlaudit._rules.spec import Unit

from .entry import Entry


class Measure(NamedTuple):
    title: str
    of: Callable[[Result], float | None]
    more_is_better: bool = False


def models_an_hour(result: Result) -> float | None:
    if result.models is None or result.unit != "minutes":
        return None
    return safe_ratio(60 * result.models, result.score)


def inference_of(result: Result) -> Inference:
    return result.inference or Inference()


MEASURES = {
    "time": Measure("time to train", lambda result: result.score if result.kind == "time" else None),
    "throughput": Measure("throughput", models_an_hour, more_is_better=True),
    "cost": Measure("training cost", lambda result: result.usd if result.kind == "time" else None),
    "latency": Measure("inference latency", lambda result: inference_of(result).mean_ms),
    "inference_cost": Measure("inference cost", lambda result: inference_of(result).usd_per_10000),
}


def measure_title(measure: str, unit: Unit) -> str:
    return f"{unit} to train" if measure == "time" and unit != "minutes" else MEASURES[measure].title


def rank(rivals: Sequence[Entry]) -> None:
    """Equal figures share a place. An invalid result takes none."""
    for name, measure in MEASURES.items():
        figures = {}
        for entry in rivals:
            figure = measure.of(entry.result)
            if entry.result.valid and figure is not None:
                figures[entry] = -figure if measure.more_is_better else figure
        ordered = sorted(figures.values())
        for entry, figure in figures.items():
            entry.ranks[name] = bisect.bisect_left(ordered, figure) + 1
