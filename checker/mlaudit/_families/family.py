"""All that the other layers know of a kind of benchmark. They ask these fields, never for its name."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Literal, TypeAlias

from msgspec import Struct

from .layout import Layout

ColumnName: TypeAlias = Literal[
    "accelerator",
    "availability",
    "chips",
    "clock",
    "described_accelerator",
    "energy",
    "entry",
    "framework",
    "inference_cost",
    "label",
    "latency",
    "median_latency",
    "minutes",
    "model",
    "models",
    "models_an_hour",
    "organisation",
    "p99_latency",
    "power",
    "processor",
    "quality",
    "speed_up",
    "spread",
    "system",
    "too_close",
    "usd",
]


class Ranking(Struct, frozen=True):
    by: ColumnName
    figures: tuple[ColumnName, ...]


class Tables(Struct, frozen=True, kw_only=True):
    """The columns in which its results are shown."""

    rankings: Mapping[str, Ranking]  # by measure
    time: ColumnName
    time_title: str
    name: ColumnName  # names a system in one column
    brief_names: tuple[ColumnName, ...]  # in a few, on the page
    full_names: tuple[ColumnName, ...]
    published_names: tuple[ColumnName, ...]  # in the table to publish
    beside_time: tuple[ColumnName, ...]  # further figures of the page's ranking by time


class Family(Struct, frozen=True, kw_only=True):
    find: Callable[[Path], Layout]
    has_logs: bool  # which can be watched, selected from and laid out in packages
    has_divisions: bool  # and with them a convergence check, and official tables by division
    tables: Tables
