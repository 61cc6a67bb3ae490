"""The plots of the history's and the estimates' pages, as the data that charts.js draws."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct

from mlaudit._commands.history.words import hardware, marked_score
from mlaudit._history.row import Row, Timed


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


class Chart(NamedTuple):
    title: str
    caption: str
    x: Axis
    y: Axis
    traces: Sequence[Trace]
    is_wide: bool = False


SIZES = Axis("accelerators", "doubling")
MINUTES = Axis("minutes to train", "log")


def chart_data(charts: Iterable[Chart]) -> object:
    return msgspec.to_builtins([{"x": each.x, "y": each.y, "traces": each.traces} for each in charts])


def looks_of(names: Iterable[str]) -> dict[str, int]:
    """The commonest names get the plainest looks."""
    counts = Counter(names)
    ordered = sorted(counts, key=lambda name: (-counts[name], name))
    return {name: look for look, name in enumerate(ordered)}


def about(row: Row) -> list[str]:
    return [row.label, f"{hardware(row)}, {row.round}", f"{marked_score(row)} minutes"]


def by_size(results: Iterable[Timed]) -> list[Mark]:
    return [Mark(result.size, result.minutes, about(result.row)) for result in results]
