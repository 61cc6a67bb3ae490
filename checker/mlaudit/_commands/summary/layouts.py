"""The columns in which results are shown: those of packages, and those of entries."""

from collections.abc import Mapping
from typing import Literal, TypeAlias

from msgspec import Struct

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


class TableLayout(Struct, frozen=True, kw_only=True):
    has_divisions: bool  # and with them a convergence check, and official tables by division
    rankings: Mapping[str, Ranking]  # by measure
    time: ColumnName
    time_title: str
    name: ColumnName  # names a system in one column
    brief_names: tuple[ColumnName, ...]  # in a few, on the page
    full_names: tuple[ColumnName, ...]
    published_names: tuple[ColumnName, ...]  # in the table to publish
    beside_time: tuple[ColumnName, ...]  # further figures of the page's ranking by time


OF_PACKAGES = TableLayout(
    has_divisions=True,
    rankings={
        "time": Ranking("minutes", ("chips", "minutes", "spread", "too_close", "speed_up")),
        "throughput": Ranking("models_an_hour", ("chips", "models", "minutes", "models_an_hour")),
        "latency": Ranking("latency", ("latency", "median_latency", "p99_latency", "inference_cost")),
    },
    time="minutes",
    time_title="score, minutes",
    name="label",
    brief_names=("organisation", "system", "chips"),
    full_names=("organisation", "system", "availability", "accelerator"),
    published_names=(
        "organisation",
        "system",
        "processor",
        "described_accelerator",
        "chips",
        "framework",
    ),
    beside_time=("usd", "energy", "power"),
)
# Entries have neither divisions nor repeated runs, and their times read h:mm:ss.
OF_ENTRIES = TableLayout(
    has_divisions=False,
    rankings={
        "time": Ranking("clock", ("clock", "speed_up", "quality")),
        "cost": Ranking("usd", ("usd", "clock")),
        "latency": Ranking("latency", ("latency", "quality")),
        "inference_cost": Ranking("inference_cost", ("inference_cost", "latency")),
    },
    time="clock",
    time_title="time",
    name="entry",
    brief_names=("organisation", "model", "system"),
    full_names=("organisation", "model", "system", "framework"),
    published_names=("organisation", "model", "system", "framework"),
    beside_time=(),
)
