"""Old logs may be submitted again, but only with the system description that they had."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mlaudit._base.groups import group_by
from mlaudit._base.words import format_count, format_value, is_same_name, join_words
from mlaudit._model.described import availability_of
from mlaudit._model.faults import Circumstance, Fault, Faults, subject_of
from mlaudit._model.report import Result, Run, System
from mlaudit._rules.section import with_section

from .reuse import Original, Reuse

_SECTION = "Results Resubmission"
# Those that make it another machine, the gravest first.
_DECIDING_FIELDS = (
    "accelerator_model_name",
    "accelerators_per_node",
    "number_of_nodes",
    "nodes",
    "host_processor_model_name",
    "host_processors_per_node",
    "host_processor_core_count",
)
_NOTES = {"hw_notes", "sw_notes"}
_HARDWARE_PREFIXES = ("accelerator_", "host_")
_MOST_WITH_VALUES = 3
_MOST_FIELDS = 60
_SAID_OF_TIMES = {
    "edited": "the same runs as in {earlier}, with edited times",
    "repeated": "the same quality values as in {earlier}, at other times",
}


class _Distance(NamedTuple):
    """Between a run's place now and an earlier one. The least is taken as its origin."""

    has_other_times: bool
    is_other_system: bool
    changed_fields: int


def check_resubmissions(reuses: Sequence[Reuse]) -> Iterator[Fault]:
    for own in group_by(reuses, lambda reuse: reuse.result.path).values():
        result = own[0].result
        faults = Faults(subject_of(result))
        origins = [(reuse, _origin(reuse)) for reuse in own]
        for alike in group_by(origins, lambda pair: pair[1].result.path).values():
            _check_times(alike, faults)
            _check_description(result, alike[0][1].result, len(alike), faults)
        yield from faults.items


def _origin(reuse: Reuse) -> Original:
    def distance(original: Original) -> _Distance:
        fields = _changed_fields(original.result.system, reuse.result.system)
        is_other = _is_other_system(original.result, reuse.result, fields)
        return _Distance(original.likeness != "same", is_other, len(fields))

    return min(reuse.originals, key=distance)


def _name(earlier: Result) -> str:
    return f"{earlier.path} of {earlier.ruleset}"


def _check_times(origins: Sequence[tuple[Reuse, Original]], faults: Faults) -> None:
    for reuse, original in origins:
        if original.likeness != "same":
            said = _SAID_OF_TIMES[original.likeness].format(earlier=_name(original.result))
            now, before = _minutes_of(reuse.run), _minutes_of(original.run)
            message = f"{said}: {reuse.run.file} takes {now} minutes, and {original.run.file} took {before}"
            faults.add(
                "resubmitted-edited", message, key=original.result.path, path=reuse.result.path_of(reuse.run)
            )


def _minutes_of(run: Run) -> str:
    return format_value(None if run.minutes is None else round(run.minutes, 4))


def _check_description(result: Result, earlier: Result, runs: int, faults: Faults) -> None:
    reused = f"reuses {format_count(runs, 'run')} of {_name(earlier)}"
    old, new = earlier.system, result.system
    if old is None or new is None:
        faults.add(
            "resubmitted-runs", f"{reused}; outside a package no description is compared", key=earlier.path
        )
        return
    if not old.description or not new.description:
        message = f"{reused}, and {(new if old.description else old).path} cannot be read to compare them"
        faults.add("resubmitted-description", message, key=earlier.path)
        return
    fields = _changed_fields(old, new)
    is_other_system = _is_other_system(earlier, result, fields)
    if not fields and not is_other_system:
        faults.add("resubmitted-runs", f"{reused}, with the same system description", key=earlier.path)
        return
    changes = _changes_worded(old, new, fields) if fields else f"the package is that of {new.organisation}"
    code = "resubmitted-other-system" if is_other_system else "resubmitted-description"
    circumstance = Circumstance.ONLY_NOTES if not is_other_system and _NOTES.issuperset(fields) else None
    message = with_section(f"{reused}, but {changes}", _SECTION)
    faults.add(code, message, key=earlier.path, circumstance=circumstance)


def _is_other_system(earlier: Result, result: Result, fields: Sequence[str]) -> bool:
    is_same_owner = is_same_name(earlier.organisation, result.organisation)
    return not is_same_owner or any(field in _DECIDING_FIELDS for field in fields)


def _changed_fields(old: System | None, new: System | None) -> list[str]:
    """The gravest first."""
    if old is None or new is None:
        return []
    changed = [
        field
        for field in {**old.description, **new.description}
        if _stated(old, field) != _stated(new, field)
    ]
    return sorted(changed, key=_gravity)


def _stated(system: System, field: str) -> object:
    """Without what a later round may require to be written another way. A blank field is as none."""
    if field == "status":
        return availability_of(system)
    if field == "division":
        return system.division
    value = system.description.get(field)
    if isinstance(value, list | dict):
        return value
    return "" if value is None else str(value).strip()


def _gravity(field: str) -> tuple[int, bool]:
    place = _DECIDING_FIELDS.index(field) if field in _DECIDING_FIELDS else len(_DECIDING_FIELDS)
    return place, not field.startswith(_HARDWARE_PREFIXES)


def _changes_worded(old: System, new: System, fields: Sequence[str]) -> str:
    """With the values of the first few. Those of a list or an object would not fit."""
    plain = [field for field in fields if all(isinstance(_stated(each, field), str) for each in (old, new))]
    with_values = plain[:_MOST_WITH_VALUES]
    parts = []
    for field in with_values:
        before, now = (format_value(each.description.get(field)) for each in (old, new))
        parts.append(f"{field} was {before} and is {now}")
    if others := [field for field in fields if field not in with_values]:
        parts.append(f"{join_words(others, most=_MOST_FIELDS)} changed{' too' if parts else ''}")
    return "; ".join(parts)
