"""The results that no other beats. The page's script applies the same rule to those that it shows."""

import math
from collections.abc import Mapping, Sequence

from mlaudit._base.groups import unique
from mlaudit._rules.target import metric_of

from .entry import Entry


def mark_unbeaten(rivals: Sequence[Entry]) -> None:
    """A result is beaten by one that is at least as good in every figure that it has, and better in one."""
    figures = {entry: figures_to_beat(entry) for entry in rivals}
    names = unique(name for own in figures.values() for name in own)
    for entry in rivals:
        entry.unbeaten = True
    # Whoever beats a result sorts before it, so each is held only against the few unbeaten so far.
    for kind in unique(frozenset(own) for own in figures.values()):
        compared = [name for name in names if name in kind]
        having_them = [entry for entry in rivals if kind <= figures[entry].keys()]
        front: dict[tuple[float, ...], None] = {}
        for entry in sorted(having_them, key=lambda entry: [figures[entry][name] for name in compared]):
            own = tuple(figures[entry][name] for name in compared)
            if not any(_beats(other, own) for other in front):
                front[own] = None
            elif figures[entry].keys() == kind:
                entry.unbeaten = False


def _beats(one: Sequence[float], other: Sequence[float]) -> bool:
    return one != other and all(mine <= theirs for mine, theirs in zip(one, other, strict=True))


def figures_to_beat(entry: Entry) -> Mapping[str, float]:
    """In each of them, lower is better."""
    result = entry.result
    figures = {"time": result.score, "accelerators": entry.accelerators, "cost": result.usd}
    # An estimate leaves out part of the node, so it is held only against other estimates.
    figures["estimated energy" if result.joules_estimated else "energy"] = result.joules
    if entry.benchmark:
        settings = result.runs[0].settings if result.runs else {}
        for goal in entry.benchmark.target("closed").thresholds(settings):
            quality = metric_of(result.quality, goal.metric)
            if quality is not None and goal.value is not None:
                # All that meet the target are equal. Only an open result can fall short of it.
                shortfall = quality - goal.value if goal.better == "lower" else goal.value - quality
                is_short = result.division != "closed" and shortfall > 0
                figures[f"shortfall in {goal.metric or 'quality'}"] = shortfall if is_short else 0
    return {name: value for name, value in figures.items() if value is not None and math.isfinite(value)}
