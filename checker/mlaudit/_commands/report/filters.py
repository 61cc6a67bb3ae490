"""What the results can be filtered by."""

from collections.abc import Callable, Iterable, Sequence

from mlaudit._base.groups import unique
from mlaudit._commands.summary import Entry
from mlaudit._model.described import AVAILABLE, is_available
from mlaudit._output.spans import escape_controls


def _availabilities(entry: Entry) -> list[str]:
    return [AVAILABLE, entry.availability] if is_available(entry.availability) else [entry.availability]


# A result matches each of its values.
_FILTERS: dict[str, Callable[[Entry], Iterable[str]]] = {
    "benchmark": lambda entry: [entry.benchmark_name],
    "division": lambda entry: [entry.result.division or ""],
    "availability": _availabilities,
    "organisation": lambda entry: [entry.organisation],
    "accelerator": lambda entry: [entry.accelerator],
    "chips": lambda entry: ["" if entry.accelerators is None else str(entry.accelerators)],
    "status": lambda entry: [entry.result.standing, *entry.result.marks],
}


def filter_values(entry: Entry) -> dict[str, list[str]]:
    return {name: unique(map(escape_controls, values(entry))) for name, values in _FILTERS.items()}


def choices(entries: Sequence[Entry]) -> dict[str, list[str]]:
    """For the lists to choose from. One that would not narrow the results is left out."""
    offered = {}
    for name, values in _FILTERS.items():
        if name != "benchmark" and len({tuple(values(entry)) for entry in entries}) > 1:
            known = unique(value for entry in entries for value in values(entry) if value)
            offered[name] = sorted(known, key=int if name == "chips" else str.lower)
    return offered


def searched_text(entry: Entry) -> str:
    names = (entry.id, entry.public_id or "", entry.label, entry.system_name, entry.availability)
    described = map(entry.described, ("accelerator_model_name", "framework", "model"))
    return " ".join((*names, entry.benchmark_name, entry.accelerator, *described)).lower()
