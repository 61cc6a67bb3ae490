"""Asks for a look at a result that is far faster than its rivals, or than any like it."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from mlaudit._base.groups import group_by
from mlaudit._history.row import Timed, on_accelerators, row_of, timed
from mlaudit._history.table import bundled_rows_like
from mlaudit._history.versions import Version
from mlaudit._model.faults import Circumstance, Fault, Faults, subject_of
from mlaudit._model.report import Result

_FAR_FROM_A_RIVAL = 1.2  # at most three results of a published round beat their rivals by more
_FAR_FROM_ANY = 1.5  # 3% of published results beat the earlier rounds by more


def check_precedents(results: Sequence[Result]) -> Iterator[Fault]:
    rows = [row_of(replace(result, decisions=())) for result in results]  # so a pending one has its score
    checked = [
        (result, own)
        for result, row in zip(results, rows, strict=True)
        for own in on_accelerators(timed([row]))
    ]
    if not checked:
        return
    published = timed(bundled_rows_like(own.row for _, own in checked))
    known = sorted([*published, *(own for _, own in checked)], key=lambda each: each.minutes)
    alike = {kind: group_by(own, lambda each: each.size) for kind, own in group_by(known, _kind).items()}
    for result, own in checked:
        faults = Faults(subject_of(result))
        by_size = alike[_kind(own)]
        if rival := _best_rival(own, by_size[own.size]):
            if _lead(own, rival) > _FAR_FROM_A_RIVAL:
                yield faults.add(
                    "far-faster", _message(own, rival, "another organisation's best like result")
                )
        elif (precedent := _precedent(own, by_size)) and _lead(own, precedent) > _FAR_FROM_ANY:
            message = _message(own, precedent, "the best like result")
            yield faults.add("far-faster", message, circumstance=Circumstance.NO_RIVAL)


def _kind(result: Timed) -> tuple[Version, str]:
    return result.row.version, result.accelerator


def _best_rival(own: Timed, of_its_size: Sequence[Timed]) -> Timed | None:
    of_its_round = (other for other in of_its_size if other.round == own.round)
    return next((other for other in of_its_round if other.row.organisation != own.row.organisation), None)


def _precedent(own: Timed, by_size: dict[int, list[Timed]]) -> Timed | None:
    """The fastest of its size, or else of the next size down, or up. Nobody vouches for themselves."""
    for size in sorted(by_size, key=lambda size: (size > own.size, abs(size - own.size))):
        for other in by_size[size]:
            if other.row.published or other.row.organisation != own.row.organisation:
                return other
    return None


def _lead(own: Timed, other: Timed) -> float:
    """A smaller system is granted perfect scaling."""
    return other.minutes * min(other.size / own.size, 1) / own.minutes


def _message(own: Timed, other: Timed, described: str) -> str:
    lead = _lead(own, other)
    message = (
        f"{own.minutes:.4g} minutes on {own.size} x {own.accelerator} is {lead:.2f} times as fast "
        f"as {described}, {other.minutes:.4g} minutes on {other.size} by {other.row.label} in {other.round}"
    )
    return f"{message}, even with perfect scaling" if other.size < own.size else message
