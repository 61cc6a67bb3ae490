"""The part of the history that was asked for, by version of each benchmark."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mlaudit._base.errors import MlauditError
from mlaudit._base.groups import group_by
from mlaudit._base.words import join_words
from mlaudit._history.row import Row, Timed, table_order, timed
from mlaudit._history.versions import Version, round_order

from . import names
from .standing import Standing, standings
from .trends import TRENDS, Series


class Filters(NamedTuple):
    """As the user typed them."""

    benchmark: str | None = None
    accelerator: str | None = None
    accelerators: int | None = None
    round: str | None = None
    division: str | None = None
    organisation: str | None = None


class Comparable(NamedTuple):
    """Results that may be compared with each other."""

    version: Version
    rounds: list[str]  # in order
    rows: list[Row]
    closed: list[Timed]
    trends: dict[str, list[Series]]
    unscored: list[Row]


class Selection(NamedTuple):
    rows: list[Row]  # that have a score
    unscored: list[Row]
    versions: list[Comparable]  # the latest first
    standings: Sequence[Standing] = ()
    filters: Mapping[str, Sequence[str | int]] = {}  # by column, the values that were asked for

    @property
    def narrowed_to(self) -> str:
        """Empty without filters."""
        values = {name: join_words(map(str, own), "or") for name, own in self.filters.items()}
        wishes = [
            f"{value} {name}" if name == "accelerators" else f"{name} {value}"
            for name, value in values.items()
        ]
        return f"the results with {join_words(wishes)}" if wishes else ""


def select(history: Sequence[Row], filters: Filters) -> Selection:
    allowed = _allowed(history, filters)
    chosen = sorted(_filtered(history, allowed), key=table_order)
    rows = [row for row in chosen if row.score]
    by_version = group_by(chosen, lambda row: row.version)
    versions = [
        _comparable(version, by_version[version]) for version in sorted({row.version for row in rows})
    ]
    versions.sort(key=lambda comparable: round_order(comparable.rounds[-1]), reverse=True)
    return Selection(rows, [row for row in chosen if not row.score], versions, filters=allowed)


def select_rivals(history: Sequence[Row], filters: Filters, own: Sequence[Row]) -> Selection:
    """The results that `own` ones may be compared with, and their standings among those."""
    if filters.benchmark is not None:
        benchmarks = names.benchmarks_named(filters.benchmark, [*history, *own])
        own = [row for row in own if row.benchmark in benchmarks]
    if not own:
        kind = f" of {filters.benchmark}" if filters.benchmark else ""
        raise MlauditError(f"there is no result{kind} to rank")
    versions = {row.version for row in own}
    allowed = _allowed(history, filters._replace(benchmark=None))
    rivals = [row for row in _filtered(history, allowed) if row.version in versions]
    return select(rivals, Filters())._replace(standings=standings(own, rivals), filters=allowed)


def _allowed(history: Sequence[Row], filters: Filters) -> dict[str, Sequence[str | int]]:
    allowed: dict[str, Sequence[str | int]] = {}
    if filters.benchmark is not None:
        allowed["benchmark"] = sorted(names.benchmarks_named(filters.benchmark, history))
    if filters.accelerator is not None:
        allowed["accelerator"] = [names.accelerator_named(filters.accelerator, history)]
    if filters.accelerators is not None:
        allowed["accelerators"] = [filters.accelerators]
    if filters.round is not None:
        allowed["round"] = [names.round_named(filters.round, history)]
    if filters.division is not None:
        allowed["division"] = [filters.division]
    if filters.organisation is not None:
        allowed["organisation"] = sorted(names.organisations_named(filters.organisation, history))
    return allowed


def _filtered(history: Sequence[Row], allowed: Mapping[str, Sequence[str | int]]) -> list[Row]:
    return [row for row in history if all(getattr(row, field) in allowed[field] for field in allowed)]


def _comparable(version: Version, rows: list[Row]) -> Comparable:
    closed = timed(rows)
    trends = {name: trend(closed) for name, trend in TRENDS.items()}
    unscored = [row for row in rows if not row.score]
    scored = [row for row in rows if row.score]
    rounds = sorted({row.round for row in scored}, key=round_order)
    return Comparable(version, rounds, scored, closed, trends, unscored)
