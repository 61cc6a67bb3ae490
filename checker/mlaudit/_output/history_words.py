"""How the history's figures read, and the notices that MLCommons' results messaging guidelines prescribe."""

from collections.abc import Iterable, Sequence

from mlaudit._base.groups import unique
from mlaudit._history.row import Row
from mlaudit._history.sources import read_sources
from mlaudit._history.versions import round_order
from mlaudit._model.described import is_available

from .figures import format_significant

UNVERIFIED = "unverified"

_SUITES = {"training": "MLPerf® Training", "hpc": "MLPerf® HPC"}
_JOULES_IN_KWH = 3.6e6
# The guidelines fix the wording of these three.
_NOT_VERIFIED = "Result not verified by MLCommons Association."
_NOT_REVIEWED = (
    "Unverified results have not been through an MLPerf® review and may use measurement methodologies and/or "
    "workload implementations that are inconsistent with the MLPerf specification for verified results."
)
_TRADEMARK = (
    "The MLPerf name and logo are registered and unregistered trademarks of MLCommons Association in the "
    "United States and other countries. All rights reserved. Unauthorized use strictly prohibited. "
    "See www.mlcommons.org for more information."
)


def notice(derived: str, rows: Iterable[Row], *, has_own: bool = False) -> str:
    """`derived` names the figures that are not scores. `rows` are those that are shown or used."""
    are_published = [row.published for row in rows]
    sentences = [f"{derived} are unverified, derived figures, not MLPerf® results.", _NOT_VERIFIED]
    if has_own or not all(are_published):
        sentences.append(_NOT_REVIEWED)
    if any(are_published):
        sources = read_sources()
        sentences.append(
            f"Published scores are computed from the logs at {sources.repositories}, retrieved "
            f"{sources.retrieved}; quote them from MLCommons' own tables."
        )
    return " ".join([*sentences, _TRADEMARK])


def rounds_title(rounds: Sequence[str]) -> str:
    """For example `MLPerf® Training v4.0 to v5.1`."""
    suite = _SUITES.get(round_order(rounds[0])[0])
    ends = unique((rounds[0], rounds[-1]))
    if suite is None:
        return " to ".join(ends)
    return f"{suite} {' to '.join(f'v{short_round(name)}' for name in ends)}"


def short_span(rounds: Sequence[str]) -> str:
    """For example `training-4.0 to 5.1`."""
    return rounds[0] if len(rounds) == 1 else f"{rounds[0]} to {short_round(rounds[-1])}"


def short_round(name: str) -> str:
    suite = round_order(name)[0]
    return name.removeprefix(f"{suite}-") if suite in _SUITES else name


def hardware(row: Row) -> str:
    return format_hardware(row.accelerators, row.hardware)


def format_hardware(accelerators: int | None, model: str, processor: str = "") -> str:
    """For example `8 x NVIDIA H100`."""
    if accelerators == 0:
        return processor or "processors only"
    return " x ".join(str(part) for part in (accelerators, model) if part)


def marks(row: Row) -> str:
    """What a comparison has to say of a result that is not closed, available, unmarked and published."""
    words = []
    if row.division == "open":
        words.append("open")
    if row.availability and not is_available(row.availability):
        words.append("RDI" if row.availability.endswith("(RDI)") else row.availability)
    if row.models:
        words.append(f"{row.models} models at once")
    if row.marks:
        words.append(row.marks)
    if not row.published:
        words.append(UNVERIFIED)
    return ", ".join(words)


def marked_score(row: Row) -> str:
    score = format_significant(row.score)
    return f"{score} ({marks(row)})" if marks(row) else score


def tooltip(row: Row) -> list[str]:
    return [row.label, f"{hardware(row)}, {row.round}", f"{marked_score(row)} minutes"]


def format_kwh(joules: float | None) -> str:
    return "" if joules is None else format_significant(joules / _JOULES_IN_KWH, 3)
