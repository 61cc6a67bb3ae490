"""The results of a page, as its filters, markers and dialog take them."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from mlaudit._base.groups import unique
from mlaudit._model.described import AVAILABLE, is_available
from mlaudit._output.spans import escape_controls


class Listed(NamedTuple):
    label: str
    group: str  # of those that may be compared with it
    accelerator: str
    values: Mapping[str, Iterable[str]]  # by the name of a filter, those that it matches
    searched: Iterable[str]
    figures: Mapping[str, Any]  # for the page's own scripts


class Results(NamedTuple):
    benchmarks: Mapping[str, int]  # the number of results of each
    choices: Mapping[str, list[str]]  # for the lists to choose from
    data: Mapping[str, Any]


def availabilities(availability: str) -> list[str]:
    return [AVAILABLE, availability] if is_available(availability) else [availability]


def page_results(
    listed: Mapping[str, Listed], looks: Mapping[str, int], narrowed_to: str = "", **page_data: Any
) -> Results:
    """`listed` are by their ids. `narrowed_to` says what was chosen before the page was written."""
    results = {key: _as_data(each) for key, each in listed.items()}
    values = [result["values"] for result in results.values()]
    benchmarks = Counter(own["benchmark"][0] for own in values)
    data = {
        "results": results,
        "looks": {escape_controls(model): look for model, look in looks.items()},
        "narrowedTo": escape_controls(narrowed_to),
        **page_data,
    }
    return Results(dict(sorted(benchmarks.items())), _choices(values), data)


def _as_data(result: Listed) -> dict[str, Any]:
    return {
        "label": escape_controls(result.label),
        "group": result.group,
        "accelerator": escape_controls(result.accelerator),
        "values": {name: unique(map(escape_controls, own)) for name, own in result.values.items()},
        "search": " ".join(result.searched).lower(),
        **result.figures,
    }


def _choices(values: list[dict[str, list[str]]]) -> dict[str, list[str]]:
    """A list that would not narrow the results is left out."""
    offered = {}
    for name in unique(name for own in values for name in own):
        if name != "benchmark" and len({tuple(own[name]) for own in values}) > 1:
            known = unique(value for own in values for value in own[name] if value)
            offered[name] = sorted(known, key=int if name == "chips" else str.lower)
    return offered
