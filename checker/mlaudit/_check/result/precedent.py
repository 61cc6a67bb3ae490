"""Notes a result that is far faster than any like it."""

from collections.abc import Iterator, Sequence

from mlaudit._base.groups import group_by
from mlaudit._history.row import Timed, on_accelerators, row_of, timed
from mlaudit._history.table import bundled_rows_like
from mlaudit._history.versions import Version
from mlaudit._model.faults import Fault, Faults, subject_of
from mlaudit._model.report import Result

_FAR = 1.5  # 3% of published results beat the earlier rounds by more


def check_precedents(results: Sequence[Result]) -> Iterator[Fault]:
    checked = [(result, own) for result in results for own in on_accelerators(timed([row_of(result)]))]
    if not checked:
        return
    published = timed(bundled_rows_like(own.row for _, own in checked))
    known = sorted([*published, *(own for _, own in checked)], key=lambda each: each.minutes)
    alike = {kind: group_by(own, lambda each: each.size) for kind, own in group_by(known, _kind).items()}
    for result, own in checked:
        precedent = _precedent(own, alike[_kind(own)])
        if precedent is None:
            continue
        # A smaller system is granted perfect scaling.
        factor = precedent.minutes * min(precedent.size / own.size, 1) / own.minutes
        if factor > _FAR:
            yield Faults(subject_of(result)).add("far-faster", _message(own, precedent, factor))


def _kind(result: Timed) -> tuple[Version, str]:
    return result.row.version, result.accelerator


def _precedent(own: Timed, by_size: dict[int, list[Timed]]) -> Timed | None:
    """The fastest of its size, or else of the next size down, or up. Nobody vouches for themselves."""
    for size in sorted(by_size, key=lambda size: (size > own.size, abs(size - own.size))):
        for other in by_size[size]:
            if other.row.published or other.row.organisation != own.row.organisation:
                return other
    return None


def _message(own: Timed, precedent: Timed, factor: float) -> str:
    message = (
        f"{own.minutes:.4g} minutes on {own.size} x {own.accelerator} is {factor:.1f} times as fast as the "
        f"best like result, {precedent.minutes:.4g} minutes on {precedent.size} by {precedent.row.label} "
        f"in {precedent.round}"
    )
    return f"{message}, even with perfect scaling" if precedent.size < own.size else message
