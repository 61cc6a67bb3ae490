"""The report's tables for the results of one benchmark and division."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from .._summary import columns as c
from .._summary.columns import Cell, Column, Heading, Table, tabulate
from .._summary.entry import Entry
from .._summary.summary import Summary, contest, grouped, standing
from .._summary.tables import boards, side_by_side
from .._values import finite
from .details import setting_text


class Hyperparameters(NamedTuple):
    differing: Table
    usual: dict[str, str]  # by key, the value that more results have than any other
    shared: dict[str, str]  # those that are the same in every result


class Contest(NamedTuple):
    entries: list[Entry]
    boards: list[Table]
    side_by_side: Table | None
    hyperparameters: Hyperparameters


class _Columns(NamedTuple):
    brief: tuple[Column, ...]  # names a system
    full: tuple[Column, ...]
    after_time: tuple[Column, ...]


_OF_RESULTS = _Columns(
    (c.ORGANISATION, c.SYSTEM, c.CHIPS),
    (c.ORGANISATION, c.SYSTEM, c.AVAILABILITY, c.ACCELERATOR),
    (c.USD, c.ENERGY, c.POWER),
)
_OF_DAWNBENCH = _Columns(
    (c.ORGANISATION, c.MODEL, c.SYSTEM), (c.ORGANISATION, c.MODEL, c.SYSTEM, c.FRAMEWORK), ()
)


def contests(summary: Summary) -> list[Contest]:
    columns = _OF_DAWNBENCH if summary.of_dawnbench else _OF_RESULTS
    found = []
    for _, entries in sorted(grouped(summary.entries, contest).items()):
        entries.sort(key=standing)
        timed = [entry for entry in entries if entry.has_time_to_train]
        found.append(
            Contest(
                entries,
                list(boards(summary, entries, columns.full, c.WARNINGS, columns.after_time)),
                side_by_side(summary, timed, columns.brief) if timed else None,
                _hyperparameters([entry for entry in entries if entry.result.hyperparameters]),
            )
        )
    return found


def _hyperparameters(entries: Sequence[Entry]) -> Hyperparameters:
    usual, shared, columns = {}, {}, [c.LABEL, c.MINUTES]
    for key in sorted({key for entry in entries for key in entry.result.hyperparameters}):
        column = _setting_column(key)
        (commonest, count), *others = Counter(column.cell(entry).text for entry in entries).most_common()
        if not others:
            shared[key] = commonest
            continue
        columns.append(column)
        if count > others[0][1]:
            usual[key] = commonest
    return Hyperparameters(
        tabulate("hyperparameters", columns, entries if columns[2:] else []), usual, shared
    )


def _setting_column(key: str) -> Column:
    def cell(entry: Entry) -> Cell:
        settings = entry.result.hyperparameters
        return Cell(setting_text(settings[key]), finite(settings[key])) if key in settings else Cell("")

    return Column(Heading(key, numeric=True), cell)
