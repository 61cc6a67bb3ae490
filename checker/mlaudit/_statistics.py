"""The little statistics that scores need. Importing scipy would take longer than checking a round."""

import functools
import math
from collections.abc import Iterable, Sequence


def mean(values: Sequence[float]) -> float:
    return math.fsum(values) / len(values)


def deviation(values: Sequence[float]) -> float:
    """Of the population."""
    middle = mean(values)
    return math.hypot(*(value - middle for value in values)) / math.sqrt(len(values))


def trimmed(values: Iterable[float], drop: int) -> list[float]:
    """Sorted, without the `drop` lowest and the `drop` highest."""
    ordered = sorted(values)
    return ordered[drop : max(len(ordered) - drop, 0)]


@functools.cache
def t_critical(probability: float, freedom: int) -> float:
    """The quantile of Student's t distribution, for a probability above one half."""
    freedom = min(freedom, 10_000)  # by then it is the normal quantile to four digits
    low, high = 0.0, math.pi / 2
    for _ in range(50):
        angle = (low + high) / 2
        low, high = (angle, high) if _central_mass(angle, freedom) < 2 * probability - 1 else (low, angle)
    return math.sqrt(freedom) * math.tan(low)


def _central_mass(angle: float, freedom: int) -> float:
    """P(|T| < sqrt(freedom) tan(angle)); Abramowitz and Stegun, 26.7.3 and 26.7.4."""
    odd, cosine = freedom % 2, math.cos(angle)
    term, series = cosine if odd else 1.0, 0.0
    for power in range(odd, freedom - 1, 2):
        series += term
        term *= cosine * cosine * (power + 1) / (power + 2)
    return (angle + math.sin(angle) * series) * 2 / math.pi if odd else math.sin(angle) * series
