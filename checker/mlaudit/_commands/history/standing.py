"""Where a new result would rank among those of the history."""

from collections.abc import Sequence
from typing import NamedTuple

from mlaudit._base.groups import group_by
from mlaudit._history.row import Row, Timed, fastest, timed


class Place(NamedTuple):
    rank: int
    of: int  # with itself
    fastest: Timed  # of the others


class Standing(NamedTuple):
    """Each place is among comparable results of its division, and None where there are none."""

    row: Row
    like: Place | None = None  # the same model and size
    same_size: Place | None = None
    overall: Place | None = None


def standings(own: Sequence[Row], history: Sequence[Row]) -> list[Standing]:
    rivals = group_by(history, lambda row: row.version)
    return [_standing(row, rivals.get(row.version, [])) for row in own]


def _standing(row: Row, comparable: Sequence[Row]) -> Standing:
    if row.score is None or row.models:
        return Standing(row)
    rivals = [rival for rival in timed(comparable, row.division) if rival.row.identity != row.identity]
    same_size = [rival for rival in rivals if rival.size and rival.size == row.accelerators]
    like = [rival for rival in same_size if rival.accelerator == row.accelerator]
    return Standing(row, _place(row.score, like), _place(row.score, same_size), _place(row.score, rivals))


def _place(minutes: float, rivals: Sequence[Timed]) -> Place | None:
    if not rivals:
        return None
    return Place(1 + sum(rival.minutes < minutes for rival in rivals), len(rivals) + 1, fastest(rivals))
