"""A summary as a document of titled tables, which the terminal and Markdown share."""

from collections.abc import Iterator
from typing import NamedTuple

from mlaudit._base.groups import group_by

from . import columns
from .entry import Entry
from .probe_tables import PROXY_NOTE, probe_tables
from .summary import Summary, contest
from .table import Column, Table
from .tables import (
    benchmark_name,
    boards,
    division_name,
    legend,
    side_by_side,
    suite_tables,
    suite_title,
    time_split,
)

_OF_THE_MEAN_RUN = "For the mean kept run of each result; `mlaudit check -v` shows every run."


class Section(NamedTuple):
    title: str
    tables: list[Table]
    note: str = ""


def sections_of(summary: Summary, *, with_ids: bool = True) -> list[Section]:
    name = columns.BY_NAME[summary.layout.name]
    who = [columns.ID, name] if with_ids else [name]
    sections = []
    for title, entries in group_by(summary.entries, lambda entry: section_title(summary, entry)).items():
        tables = [
            table._replace(title=f"{benchmark}: {table.title}")
            for benchmark, rivals in group_by(entries, benchmark_name).items()
            for table in boards(summary, rivals, who, [columns.MARKS, columns.STATUS])
        ]
        sections.append(Section(title, tables))
    sections += [
        Section("Side by side", list(_comparisons(summary, name))),
        Section("Where the time goes", list(_time_splits(summary, name)), _OF_THE_MEAN_RUN),
        Section(suite_title(summary), list(suite_tables(summary))),
        Section("Probes beside time to train", probe_tables(summary), PROXY_NOTE),
    ]
    return [section for section in sections if section.tables]


def legend_lines(summary: Summary, sections: list[Section]) -> list[str]:
    meanings = legend(summary, (table for section in sections for table in section.tables))
    return [f"{name}: {meaning}" for name, meaning in meanings.items()]


def section_title(summary: Summary, entry: Entry) -> str:
    if not summary.layout.has_divisions:
        return "Rankings"
    division = division_name(entry).capitalize()
    return f"{division}, {entry.availability}" if entry.availability else division


def _time_splits(summary: Summary, name: Column) -> Iterator[Table]:
    for (benchmark, _), rivals in sorted(group_by(summary.entries, contest).items()):
        table = time_split(rivals, [name], columns.WORST_DELAY)
        if table.rows:
            yield table._replace(title=f"{benchmark}, {division_name(rivals[0])}")


def _comparisons(summary: Summary, name: Column) -> Iterator[Table]:
    """With several benchmarks, only where cost or energy adds something to the rankings."""
    has_several = len({entry.benchmark for entry in summary.entries}) > 1
    timed = [entry for entry in summary.entries if entry.has_time_to_train]
    for (benchmark, _), rivals in sorted(group_by(timed, contest).items()):
        compared = rivals
        if has_several:
            compared = [
                each for each in rivals if each.result.usd is not None or each.result.joules is not None
            ]
        if not compared:
            continue
        left_out = len(rivals) - len(compared)
        note = f"--benchmark {benchmark} adds the {left_out} without cost or energy." if left_out else ""
        title = f"{benchmark}, {division_name(compared[0])}" if summary.layout.has_divisions else benchmark
        yield side_by_side(summary, compared, [name], columns.MARKS, note=note)._replace(title=title)
