"""The settings and the system's fields in which two groups of runs differ."""

from collections.abc import Mapping
from typing import Any

from mlaudit._base.groups import unique
from mlaudit._model.changes import Change, changes_between

from .groups import Group

# These are logged like settings, but are a run's own.
_OF_ONE_RUN = ("seed", "tracked_stats", "inference_latency_")


def settings_that_differ(old: Group, new: Group) -> list[Change]:
    before, after = _values_by_key(old), _values_by_key(new)
    own = _own_to_each_run(old, before) | _own_to_each_run(new, after)
    changes = changes_between(_value_or_variety(before), _value_or_variety(after))
    return sorted((change for change in changes if change.key not in own), key=lambda change: change.key)


def system_fields_that_differ(old: Group, new: Group) -> list[Change]:
    """Empty where a side is outside any package, and so has no description."""
    before, after = old.result.system, new.result.system
    if before is None or after is None:
        return []
    changes = changes_between(_flat_fields(before.description), _flat_fields(after.description))
    # Descriptions hold a count as a number or as text, and leave a field out or blank.
    return [each for each in changes if _as_text(each.old) != _as_text(each.new)]


def _flat_fields(description: Mapping[str, Any]) -> dict[str, Any]:
    """A field that holds a whole software stack differs in its entries."""
    fields = {}
    for name, value in description.items():
        if not isinstance(value, dict):
            fields[name] = value
        elif name != "probes":
            fields |= {f"{name}.{inner}": each for inner, each in value.items()}
    return fields


def _values_by_key(group: Group) -> dict[str, list[Any]]:
    """Each key's distinct values."""
    runs = group.converged or group.failed
    values = {}
    for key in unique(key for run in runs for key in run.settings):
        by_text = {repr(run.settings[key]): run.settings[key] for run in runs if key in run.settings}
        if not key.startswith(_OF_ONE_RUN):
            values[key] = [by_text[text] for text in sorted(by_text)]
    return values


def _own_to_each_run(group: Group, values: dict[str, list[Any]]) -> set[str]:
    """Such as a job's number."""
    runs = len(group.converged or group.failed)
    return {key for key, distinct in values.items() if len(distinct) == runs > 1}


def _value_or_variety(values: dict[str, list[Any]]) -> dict[str, Any]:
    return {
        key: distinct[0] if len(distinct) == 1 else {"varies": distinct} for key, distinct in values.items()
    }


def _as_text(value: object) -> str:
    return "" if value is None else str(value).strip()
