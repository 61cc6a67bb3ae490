"""Charts of marks on two axes, as the data that charts.js draws."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import count
from typing import Literal

import msgspec
from msgspec import Struct

from mlaudit._base.groups import group_by
from mlaudit._history.row import Row, Timed
from mlaudit._output.document import Figure, Plots
from mlaudit._output.history_words import tooltip


class Axis(Struct, frozen=True):
    title: str
    scale: Literal["log", "doubling"]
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
    style: Literal["line", "dots", "faint", "band", "chosen"]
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


def looks_of(models: Iterable[tuple[Hashable, str]]) -> dict[str, int]:
    """One look for each model on a whole page. Each result gives its plot and its model.

    Models that meet in a plot get different looks, and the commonest get the plainest.
    """
    plots_of = group_by(models, lambda pair: pair[1])
    taken: dict[Hashable, set[int]] = defaultdict(set)
    looks = {}
    for model in sorted(plots_of, key=lambda name: (-len(plots_of[name]), name)):
        plots = {plot for plot, _ in plots_of[model]}
        looks[model] = next(look for look in count() if not any(look in taken[plot] for plot in plots))
        for plot in plots:
            taken[plot].add(looks[model])
    return looks


def looks_in(history: Iterable[Row]) -> dict[str, int]:
    """The same on every page that is made from that history."""
    return looks_of((row.version, row.accelerator) for row in history if row.accelerator)


def by_size(results: Iterable[Timed]) -> list[Mark]:
    return [Mark(result.size, result.minutes, tooltip(result.row)) for result in results]
