"""What scores need beyond the standard library. Importing SciPy would double the time for one log."""

import functools
import math
from collections.abc import Iterable, Sequence
from statistics import fmean

TWO_SIDED_5_PERCENT = 0.975  # the probability whose quantile bounds a 95% interval

_FREEDOM_OF_NORMAL = 10_000  # by then the quantile is the normal one to four digits
_BISECTIONS = 50


def population_deviation(values: Sequence[float]) -> float:
    """`statistics.pstdev` rounds differently from one Python to the next, which would show in reports."""
    mean = fmean(values)
    return math.hypot(*(value - mean for value in values)) / math.sqrt(len(values))


def without_extremes(values: Iterable[float], drop: int) -> list[float]:
    """Sorted, without the `drop` lowest and the `drop` highest."""
    ordered = sorted(values)
    return ordered[drop : max(len(ordered) - drop, 0)]


@functools.cache
def t_critical(probability: float, freedom: int) -> float:
    """The quantile of Student's t distribution, for a probability above one half."""
    freedom = min(freedom, _FREEDOM_OF_NORMAL)
    wanted_mass = 2 * probability - 1
    low, high = 0.0, math.pi / 2
    for _ in range(_BISECTIONS):
        angle = (low + high) / 2
        if _central_mass(angle, freedom) < wanted_mass:
            low = angle
        else:
            high = angle
    return math.sqrt(freedom) * math.tan(low)


def _central_mass(angle: float, freedom: int) -> float:
    """P(|T| < sqrt(freedom) tan(angle)); Abramowitz and Stegun, 26.7.3 and 26.7.4."""
    is_odd = freedom % 2 == 1
    cosine = math.cos(angle)
    term = cosine if is_odd else 1.0
    series = 0.0
    for power in range(freedom % 2, freedom - 1, 2):
        series += term
        term *= cosine * cosine * (power + 1) / (power + 2)
    if is_odd:
        return (angle + math.sin(angle) * series) * 2 / math.pi
    return math.sin(angle) * series
