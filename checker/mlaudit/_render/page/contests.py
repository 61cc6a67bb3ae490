"""The report's tables for the results of one benchmark and division."""

from collections.abc import Sequence
from statistics import multimode
from typing import NamedTuple

from mlaudit._analysis.summary.entry import Entry
from mlaudit._analysis.summary.summary import Summary, contest, standing
from mlaudit._base.groups import group_by
from mlaudit._base.numbers import as_finite
from mlaudit._render.summary import columns
from mlaudit._render.summary.table import Cell, Column, Heading, Table, tabulate
from mlaudit._render.summary.tables import boards, side_by_side, time_split

from .details import format_setting


class Hyperparameters(NamedTuple):
    differing: Table
    usual: dict[str, str]  # by key, the value that more results have than any other
    shared: dict[str, str]  # those that are the same in every result


class Contest(NamedTuple):
    entries: list[Entry]
    boards: list[Table]
    side_by_side: Table | None
    time_split: Table
    hyperparameters: Hyperparameters


def contests(summary: Summary) -> list[Contest]:
    by_contest = group_by(summary.entries, contest)
    return [_contest(summary, sorted(by_contest[key], key=standing)) for key in sorted(by_contest)]


def _contest(summary: Summary, entries: list[Entry]) -> Contest:
    tables = summary.family.tables
    timed = [entry for entry in entries if entry.has_time_to_train]
    return Contest(
        entries,
        list(
            boards(
                summary,
                entries,
                columns.named(tables.full_names),
                columns.WARNINGS,
                columns.named(tables.beside_time),
            )
        ),
        side_by_side(summary, timed, columns.named(tables.brief_names)) if timed else None,
        time_split(timed, columns.named(tables.brief_names)),
        _hyperparameters([entry for entry in entries if entry.result.hyperparameters]),
    )


def _hyperparameters(entries: Sequence[Entry]) -> Hyperparameters:
    usual = {}
    shared = {}
    differing = []
    for key in sorted({key for entry in entries for key in entry.result.hyperparameters}):
        column = _setting_column(key)
        commonest = multimode(column.cell(entry).text for entry in entries)
        if all(column.cell(entry).text == commonest[0] for entry in entries):
            shared[key] = commonest[0]
            continue
        differing.append(column)
        if len(commonest) == 1:
            usual[key] = commonest[0]
    table = tabulate(
        "hyperparameters", [columns.LABEL, columns.MINUTES, *differing], entries if differing else []
    )
    return Hyperparameters(table, usual, shared)


def _setting_column(key: str) -> Column:
    def cell(entry: Entry) -> Cell:
        settings = entry.result.hyperparameters
        return Cell(format_setting(settings[key]), as_finite(settings[key])) if key in settings else Cell("")

    return Column(Heading(key, numeric=True), cell)
