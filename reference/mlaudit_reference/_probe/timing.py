"""The one timing loop, and what a framework must offer to it."""

import statistics
from collections.abc import Callable, Sequence
from time import perf_counter
from typing import Any, Protocol

from .cases import Case

_FIRST_CALLS, _FEWEST_REPEATS, _MOST_REPEATS = 3, 5, 10_000


class UnmeasurableError(Exception):
    """This case cannot be timed here, though others may."""


class Backend(Protocol):
    framework: str
    device: str
    all_reduce_name: str
    """What the figures are stored as, so that different methods never share a name."""
    all_reduce_method: str

    def time(self, case: Case, seconds: float) -> list[float]:
        """The seconds of each repetition. Raises UnmeasurableError."""


def time_calls(
    call: Callable[[], object],
    seconds: float,
    *,
    synchronise: Callable[[], object],
    prepare: Callable[[], object] = lambda: None,
    agree: Callable[[int], int] = lambda repeats: repeats,
) -> list[float]:
    """Warms up, then repeats the call for about that long.

    Args:
        synchronise: waits for the device, which may still be at work when `call` returns.
        prepare: runs before each call, off the clock.
        agree: turns this process's number of repetitions into one that all ranks share.
    """

    def once() -> float:
        prepare()
        synchronise()
        start = perf_counter()
        call()
        synchronise()
        return perf_counter() - start

    estimate = min(once() for _ in range(_FIRST_CALLS))  # these trace, choose kernels and allocate
    repeats = agree(max(_FEWEST_REPEATS, min(_MOST_REPEATS, round(seconds / estimate))))
    for _ in range(repeats // 5):
        once()
    return [once() for _ in range(repeats)]


def measurement(name: str, case: Case, times: Sequence[float]) -> dict[str, Any]:
    """As a system description stores it."""
    lower, median, upper = statistics.quantiles(times, n=4, method="inclusive")
    rate, unit = case.rate(median)
    return {
        "operation": name,
        "shape": case.shape,
        "precision": case.precision,
        "median_ms": _rounded(median * 1000),
        "rate": _rounded(rate),
        "unit": unit,
        "p25_ms": _rounded(lower * 1000),
        "p75_ms": _rounded(upper * 1000),
        "repeats": len(times),
    }


def _rounded(value: float) -> float:
    return float(f"{value:.4g}")
