"""Keeps the meaning of rule files that leave it to the order of a target's limits which way is better.

In such a file, the limit that comes first is the goal. Nothing else depends on the order of keys.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

from .target import DIRECTION_OF_BOUND, bounds_as_written

_Data: TypeAlias = dict[str, Any]


def with_stated_directions(data: _Data) -> _Data:
    """Adds `better` wherever there are limits on both sides without it. `data` is valid."""
    return _with_each_metric(data, _stated)


def with_implied_directions(data: _Data) -> _Data:
    """The reverse, for a bundled ruleset that a user's file extends.

    That file may delete an inherited goal and set one on the other side, and then means the other way.
    """
    return _with_each_metric(data, _implied)


def _stated(metric: _Data) -> _Data:
    sides = _sides_in_order(metric)
    if "better" in metric or len(set(sides)) < 2:
        return metric
    return {**metric, "better": sides[0]}


def _implied(metric: _Data) -> _Data:
    if [metric.get("better")] != _sides_in_order(metric)[:1]:
        return metric
    return {field: value for field, value in metric.items() if field != "better"}


def _sides_in_order(metric: _Data) -> list[str]:
    return [DIRECTION_OF_BOUND[bound] for bound, _ in bounds_as_written(metric)]


def _with_each_metric(data: _Data, change: Callable[[_Data], _Data]) -> _Data:
    benchmarks = {}
    for name, benchmark in data["benchmarks"].items():
        # An open target of one number goes the way of the closed one, whatever its limits.
        changed = {**benchmark, "target": change(benchmark["target"])}
        for field in ("target", "open_target"):
            if metrics := changed.get(field, {}).get("metrics"):
                changed[field] = {**changed[field], "metrics": {key: change(metrics[key]) for key in metrics}}
        benchmarks[name] = changed
    return {**data, "benchmarks": benchmarks}
