"""Charts of marks on two axes, as the data that charts.js draws."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal

import msgspec
from msgspec import Struct

from mlaudit._history.row import Timed
from mlaudit._output.document import Figure, Plots
from mlaudit._output.history_words import tooltip


class Axis(Struct, frozen=True):
    title: str
    scale: Literal["log", "doubling", "linear", "percent", "names"]
    names: Sequence[str] = ()  # in order, which the values count from 0
    limit: float | None = None


class Mark(Struct, frozen=True, omit_defaults=True):
    x: float
    y: float
    about: Sequence[str]  # the lines of its tooltip
    label: str = ""
    low: float | None = None  # this and the next are the range of its time
    high: float | None = None


class Trace(Struct, frozen=True):
    name: str
    style: Literal["line", "dots", "faint", "bars", "band", "chosen"]
    marks: Sequence[Mark]
    look: int = 0  # traces with the same have one colour and symbol


class Chart(Struct, frozen=True):
    title: str
    caption: str
    x: Axis
    y: Axis
    traces: Sequence[Trace]
    is_wide: bool = False


SIZES = Axis("accelerators", "doubling")
MINUTES = Axis("minutes to train", "log")


def as_plots(charts: Sequence[Chart]) -> Plots:
    figures = [Figure(chart.title, chart.caption, is_wide=chart.is_wide) for chart in charts]
    return Plots(figures, lambda: msgspec.to_builtins(charts))


def looks_of(names: Iterable[str]) -> dict[str, int]:
    """The commonest names get the plainest looks."""
    counts = Counter(names)
    ordered = sorted(counts, key=lambda name: (-counts[name], name))
    return {name: look for look, name in enumerate(ordered)}


def by_size(results: Iterable[Timed]) -> list[Mark]:
    return [Mark(result.size, result.minutes, tooltip(result.row)) for result in results]
