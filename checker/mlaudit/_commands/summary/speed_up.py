"""Speed-up over the reference or a baseline system, and its geometric mean over a suite."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mlaudit._base.errors import MlauditError
from mlaudit._base.numbers import as_non_negative, safe_ratio
from mlaudit._base.words import join_words, suggest
from mlaudit._rules.ruleset import Ruleset

from .entry import Entry


class SuiteScore(NamedTuple):
    entries: list[Entry]  # of one system, one for each benchmark of the suite
    geometric_mean: float

    @property
    def first(self) -> Entry:
        """Which stands for the system."""
        return self.entries[0]


def baseline_entries(name: str, entries: Sequence[Entry]) -> list[Entry]:
    """A folder's name is tried before the `system_name`, which several systems often share."""
    named = [entry for entry in entries if name.rstrip("/") in (entry.label, entry.system, entry.system_id)]
    if not named:
        named = [entry for entry in entries if name == entry.system_name]
    if not named:
        known = {entry.label if "/" in name else entry.system for entry in entries}
        raise MlauditError(f"--baseline: no system is named {name}; {suggest(name, sorted(known))}")
    scored = [entry for entry in named if entry.is_scored]
    if not scored:
        raise MlauditError(f"--baseline: {name} has no valid time to train to compare with")
    systems = {entry.system_id: f"{entry.label} ({entry.system_id})" for entry in scored}
    if len(systems) > 1:
        raise MlauditError(
            f"--baseline: several systems are named {name}; use {join_words(systems.values(), 'or')}"
        )
    return scored


def set_speed_ups(entries: Sequence[Entry], baseline: Sequence[Entry]) -> None:
    """Over the baseline's scores in the same unit, or without a baseline over the reference times."""
    scores = {(entry.benchmark, entry.result.unit): entry.result.score for entry in baseline}
    for entry in entries:
        if entry.is_scored and entry.benchmark:
            unit = entry.result.unit
            reference = entry.benchmark.reference_minutes if unit == "minutes" else None
            base = scores.get((entry.benchmark, unit)) if baseline else reference
            entry.speed_up = safe_ratio(base, entry.result.score) or None


def parse_subset(text: str, ruleset: Ruleset) -> dict[str, float]:
    """`a=2,b` gives the benchmarks a and b the weights 2 and 1."""
    weights: dict[str, float] = {}
    for item in text.split(","):
        given, equals_sign, number = (part.strip() for part in item.partition("="))
        weight = as_non_negative(number) if equals_sign else 1.0
        if not given or not weight:
            raise MlauditError(
                f"--subset: {item!r} is not BENCHMARK or BENCHMARK=WEIGHT, with a weight above 0"
            )
        name = ruleset.benchmark(given).name
        if name in weights:
            raise MlauditError(f"--subset: {name} is named twice")
        weights[name] = weight
    return weights


def suite_score(entries: Sequence[Entry], weights: Mapping[str, float]) -> SuiteScore | None:
    """For the entries of one system. None unless each benchmark has a speed-up, and all are in one unit."""
    measured = {entry.result.benchmark: entry for entry in entries if entry.speed_up}
    if any(name not in measured for name in weights):
        return None
    if len({measured[name].result.unit for name in weights}) > 1:
        return None
    total = math.fsum(weights.values())
    logarithms = (weight / total * math.log(measured[name].speed_up or 1) for name, weight in weights.items())
    return SuiteScore([measured[name] for name in weights], math.exp(math.fsum(logarithms)))
