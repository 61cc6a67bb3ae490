"""A benchmark's quality target, and when a closed run has to evaluate."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from .._model import Quality
from .constraints import bounds, compile_constraints
from .formula import Formula, Settings

_LIMITS = ("at_least", "above", "at_most", "below", "between", "metrics")


class Threshold(NamedTuple):
    """The value that one metric has to reach. `metric` is None where quality is a single number."""

    metric: str | None
    better: Literal["higher", "lower"]
    value: float | None


class Target:
    """What a run has to reach in one division."""

    def __init__(self, spec: Mapping[str, Any], axes: list[str]) -> None:
        self.key: str = spec.get("key", "eval_accuracy")
        self._keys: list[str] = [self.key, *spec.get("other_keys", ())]
        self._axes = axes
        self._named_by: str | None = spec.get("named_by")
        self._evaluations: int = spec.get("evaluations", 1)
        self._off_clock: bool = spec.get("off_clock", False)
        self._range: list[float] | None = spec.get("range")
        self._assumed: Settings = spec.get("assume", {})
        self._specs: dict[str | None, Mapping[str, Any]] = spec.get("metrics") or {None: spec}
        self._limits = {name: compile_constraints(limits) for name, limits in self._specs.items()}
        self._inputs = {key for limits in self._limits.values() for limit in limits for key in limit.inputs}

    def is_met(self, quality: Quality, settings: Settings | None = None) -> bool:
        """`settings` are the run's hyperparameters, for a target that depends on them."""
        known = {**self._assumed, **(settings or {})} if self._inputs else self._assumed
        for name, limits in self._limits.items():
            value = quality.get(name) if name is not None and isinstance(quality, Mapping) else quality
            for limit in limits:
                if not limit.holds(value, known):
                    return False
        return True

    def thresholds(self, settings: Settings | None = None) -> tuple[Threshold, ...]:
        known = {**self._assumed, **(settings or {})}
        return tuple(_threshold(name, spec, known) for name, spec in self._specs.items())

    def _goal_worded(self, quality: Quality | None, settings: Settings) -> str:
        """Leaves out the limits that only keep a value plausible, unless `quality` breaks one of them."""
        parts = []
        for name, limits in self._limits.items():
            value = quality.get(name) if name is not None and isinstance(quality, Mapping) else quality
            broken = [limit for limit in limits[1:] if value is not None and not limit.holds(value, settings)]
            wording = " and ".join(limit.worded(settings) for limit in (limits[0], *broken))
            parts.append(f"{name or ''} {wording}".strip())
        return ", ".join(parts)

    def worded(self, settings: Settings | None = None) -> str:
        """For example `at most 0.925 and above 0`."""
        return ", ".join(
            f"{name or ''} {' and '.join(limit.worded(settings or {}) for limit in limits)}".strip()
            for name, limits in self._limits.items()
        )


def _threshold(name: str | None, spec: Mapping[str, Any], settings: Settings) -> Threshold:
    """The limit that is written first is the goal; another one only keeps the value plausible."""
    limits = [
        ("higher" if bound in ("at_least", "above") else "lower", limit) for bound, limit in bounds(spec)
    ]
    better = spec.get("better", limits[0][0])
    goals = [Formula(limit)(settings) for direction, limit in limits if direction == better]
    return Threshold(name, better, goals[0] if goals else None)


def open_target_spec(closed: Mapping[str, Any], changes: Mapping[str, Any]) -> Mapping[str, Any]:
    """An open target that states limits replaces all of the closed ones, and keeps the rest."""
    replaces = not changes.keys().isdisjoint(_LIMITS)
    replaced = (*_LIMITS, "better") if replaces else ()
    return {key: value for key, value in closed.items() if key not in replaced} | dict(changes)


class Schedule:
    def __init__(self, spec: Mapping[str, Any]) -> None:
        self.formulas = {
            name: Formula(spec[name]) for name in ("first", "every", "multiple_of") if name in spec
        }
        self.tolerance = Formula(spec.get("tolerance", 0))
        self.start: float = spec.get("from", 0)  # earlier evaluations are not looked at
        self.binding: list[str] = spec.get("binding", [])  # exact, and an error when broken
        self.inputs = self.tolerance.inputs.union(*(formula.inputs for formula in self.formulas.values()))
