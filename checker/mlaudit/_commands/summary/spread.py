"""How much a result's runs differ, and whether two scores differ by more than that."""

import math
from collections.abc import Sequence

from mlaudit._base.intervals import difference, sample_of, sample_of_logarithms
from mlaudit._model.report import Result
from mlaudit._output.figures import figure_in
from mlaudit._scoring import Method

from .entry import Entry

_MOST_PLACES_APART = 50  # so that time and output grow with the results, not with their pairs


def valid_figures(result: Result) -> list[float]:
    """In the score's unit, and times the scaling factor like the score."""
    figures = [figure_in(result.unit, run) for run in result.runs if run.valid]
    return [figure * result.scaling_factor for figure in figures if figure]


def spread(result: Result) -> float | None:
    """The sample standard deviation of the valid runs' figures."""
    figures = valid_figures(result)
    return math.sqrt(sample_of(figures).variance) if len(figures) > 1 else None


def mark_too_close(rivals: Sequence[Entry], method: Method) -> None:
    """As `compare` would find the two results' figures, after scaling. `rivals` are sorted by rank."""
    figures = [(entry, valid_figures(entry.result)) for entry in rivals]
    samples = [(entry, sample_of_logarithms(each)) for entry, each in figures if each]
    for index, (first, one) in enumerate(samples):
        for second, other in samples[index + 1 : index + 1 + _MOST_PLACES_APART]:
            is_ahead = (
                method.is_ahead(first.benchmark, first.result, second.result) if first.benchmark else None
            )
            if is_ahead is None:
                is_ahead = min(one.size, other.size) < 2 or not difference(one, other).ratio().is_noise
            if not is_ahead:
                first.too_close_to.append(second)
                second.too_close_to.append(first)
