"""The report's tables for the results of one benchmark, division and unit."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mlaudit._base.numbers import as_finite
from mlaudit._commands.summary import (
    WARNINGS,
    Entry,
    Field,
    Summary,
    boards,
    records_over_time,
    side_by_side,
    tabulate,
    time_split,
)
from mlaudit._output.document import Cell, Column, Table

from .details import hyperparameter_texts


class Contest(NamedTuple):
    name: str  # in the page's address
    first: Entry
    scored: list[Entry]
    boards: list[Table]
    records: Table
    side_by_side: Table
    time_split: Table
    hyperparameters: Table


def contest_name(entry: Entry) -> str:
    name = f"{entry.benchmark_name}.{entry.result.division}"
    return name if entry.result.unit == "minutes" else f"{name}.{entry.result.unit}"


def contest_of(summary: Summary, entries: list[Entry]) -> Contest:
    layout, first = summary.layout, entries[0]
    scored = [entry for entry in entries if entry.is_scored]
    return Contest(
        contest_name(first),
        first,
        scored,
        list(boards(summary, entries, layout.full_names, [WARNINGS], layout.beside_score)),
        records_over_time(entries, layout.brief_names),
        side_by_side(summary, scored, layout.brief_names),
        time_split(scored, layout.brief_names),
        _hyperparameters(summary, entries),
    )


def _hyperparameters(summary: Summary, entries: Sequence[Entry]) -> Table:
    """All of them. The page's script puts aside those that are the same in the results that it shows."""
    texts = {entry: hyperparameter_texts(entry) for entry in entries}
    logging_some = [entry for entry in entries if texts[entry]]
    keys = sorted({key for own in texts.values() for key in own})
    fields = [summary.layout.name, summary.layout.score, *(_setting(key, texts) for key in keys)]
    return tabulate("hyperparameters", fields, logging_some, main=summary.layout.score)


def _setting(key: str, texts: Mapping[Entry, Mapping[str, str]]) -> Field:
    def cell(entry: Entry) -> Cell:
        return Cell(texts[entry].get(key, ""), as_finite(entry.result.hyperparameters.get(key)))

    return Field(Column(key, numeric=True), cell)
