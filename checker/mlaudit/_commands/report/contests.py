"""The report's tables for the results of one benchmark and division."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mlaudit._base.groups import group_by
from mlaudit._base.numbers import as_finite
from mlaudit._commands.summary import columns
from mlaudit._commands.summary.entry import Entry
from mlaudit._commands.summary.summary import Summary, contest, standing
from mlaudit._commands.summary.table import Cell, Column, Heading, Table, tabulate
from mlaudit._commands.summary.tables import boards, side_by_side, time_split

from .details import hyperparameter_texts


class Contest(NamedTuple):
    entries: list[Entry]
    boards: list[Table]
    side_by_side: Table | None
    time_split: Table
    hyperparameters: Table


def contests(summary: Summary) -> list[Contest]:
    by_contest = group_by(summary.entries, contest)
    return [_contest(summary, sorted(by_contest[key], key=standing)) for key in sorted(by_contest)]


def _contest(summary: Summary, entries: list[Entry]) -> Contest:
    tables = summary.layout
    timed = [entry for entry in entries if entry.has_time_to_train]
    return Contest(
        entries,
        list(
            boards(
                summary,
                entries,
                columns.named(tables.full_names),
                [columns.WARNINGS],
                columns.named(tables.beside_time),
            )
        ),
        side_by_side(summary, timed, columns.named(tables.brief_names)) if timed else None,
        time_split(timed, columns.named(tables.brief_names)),
        _hyperparameters(entries),
    )


def _hyperparameters(entries: Sequence[Entry]) -> Table:
    """All of them. The page's script puts aside those that are the same in the results that it shows."""
    texts = {entry: hyperparameter_texts(entry) for entry in entries}
    logging_some = [entry for entry in entries if texts[entry]]
    keys = sorted({key for own in texts.values() for key in own})
    settings = [_setting_column(key, texts) for key in keys]
    table = tabulate("hyperparameters", [columns.LABEL, columns.MINUTES, *settings], logging_some)
    return table._replace(main=columns.MINUTES.heading)


def _setting_column(key: str, texts: Mapping[Entry, Mapping[str, str]]) -> Column:
    def cell(entry: Entry) -> Cell:
        return Cell(texts[entry].get(key, ""), as_finite(entry.result.hyperparameters.get(key)))

    return Column(Heading(key, numeric=True), cell)
