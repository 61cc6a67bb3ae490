"""Picks the runs to submit: of all windows of N consecutive runs, the one with the median score."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from mlaudit._model.report import Run
from mlaudit._rules.benchmark import Benchmark
from mlaudit._scoring import Method

_VALID_RUN = Run(file="", valid=True, minutes=1)


class Window(NamedTuple):
    first: int  # the index of its first run
    minutes: float  # infinite where too many of its runs failed


def windows_of(method: Method, benchmark: Benchmark, runs: Sequence[Run]) -> list[Window]:
    size = method.runs_wanted(benchmark).count
    windows = []
    for first in range(len(runs) - size + 1):
        minutes = method.score(benchmark, runs[first : first + size]).value
        windows.append(Window(first, math.inf if minutes is None else minutes))
    return windows


def ranked(windows: Sequence[Window]) -> list[Window]:
    return sorted(windows, key=lambda window: window.minutes)


def median_of(windows: Sequence[Window]) -> Window | None:
    """Of two in the middle, the slower. None where it has no score."""
    if not windows:
        return None
    window = ranked(windows)[len(windows) // 2]
    return window if math.isfinite(window.minutes) else None


def runs_needed(method: Method, benchmark: Benchmark, runs: Sequence[Run]) -> int:
    """How many more, all valid, give the median a score."""
    extended = list(runs)
    scored_ahead = sum(
        1 if math.isfinite(each.minutes) else -1 for each in windows_of(method, benchmark, runs)
    )
    while scored_ahead <= 0:
        extended.append(_VALID_RUN)
        for window in windows_of(method, benchmark, extended[-method.runs_wanted(benchmark).count :]):
            scored_ahead += 1 if math.isfinite(window.minutes) else -1
    return len(extended) - len(runs)
