"""The settings of a PyTorch optimiser's parameter groups, as they were meant before any scheduler."""

import gc
import inspect
from collections.abc import Mapping, Sequence
from typing import Any

from .wrappers import innermost, layers_of

# Schedulers of PyTorch and DeepSpeed that keep the groups' peak rates to themselves. They are known by name,
# since others have the same attributes for a mere limit.
_PEAK_RATES = {
    "CyclicLR": "max_lrs",
    "OneCycle": "max_lrs",
    "WarmupLR": "max_lrs",
    "WarmupCosineLR": "org_lrs",
}
_MEGATRONS_SCHEDULER = "OptimizerParamScheduler"


def read_groups(optimiser: Any) -> list[dict[str, Any]]:
    """A setting that cannot be known is None."""
    layers = layers_of(optimiser)
    # A scheduler writes to the outermost groups, which a wrapper may hand on only at the first step.
    groups = next(layer.param_groups for layer in layers if hasattr(layer, "param_groups"))
    schedulers = _schedulers_of(layers)
    rates = _base_rates(groups, schedulers, innermost(optimiser))
    cycles_momentum = any(getattr(scheduler, "cycle_momentum", False) for scheduler in schedulers)
    found = []
    for group, rate in zip(groups, rates, strict=True):
        settings = {name: value for name, value in group.items() if value is not None}
        settings.update(zip(("beta_1", "beta_2"), settings.get("betas", ()), strict=False))
        settings["lr"] = rate
        if cycles_momentum:
            settings["beta_1" if "betas" in settings else "momentum"] = None
        found.append(settings)
    return found


def _schedulers_of(layers: Sequence[Any]) -> list[Any]:
    """An optimiser has no link to its scheduler, so the garbage collector is asked what refers to it."""
    referrers = gc.get_referrers(*layers)
    # An object refers to its attributes itself or through its __dict__, depending on the Python.
    attributes = [each for each in referrers if type(each) is dict and "optimizer" in each]
    if attributes:
        referrers += gc.get_referrers(*attributes)
    return [
        each
        for each in referrers
        if hasattr(type(each), "step")
        and not hasattr(each, "param_groups")
        and any(getattr(each, "optimizer", None) is layer for layer in layers)
    ]


def _base_rates(
    groups: Sequence[Mapping[str, Any]], schedulers: Sequence[Any], inner: Sequence[Any]
) -> list[Any]:
    unknown = [None] * len(groups)
    kept = [peaks for each in schedulers if (peaks := _peak_rates(each, groups))]
    if kept:
        agree = len(kept[0]) == len(groups) and all(peaks == kept[0] for peaks in kept)
        return kept[0] if agree else unknown
    recorded = [group.get("max_lr", group.get("initial_lr")) for group in groups]
    if all(rate is not None for rate in recorded):
        return recorded
    if any(_is_overwritten(each, groups, has_scheduler=bool(schedulers)) for each in inner):
        return unknown
    return [group.get("lr") if rate is None else rate for group, rate in zip(groups, recorded, strict=True)]


def _peak_rates(scheduler: Any, groups: Sequence[Mapping[str, Any]]) -> list[Any]:
    for kind in type(scheduler).__mro__:
        if kind.__name__ == _MEGATRONS_SCHEDULER:
            return [group.get("max_lr", scheduler.max_lr) * group.get("lr_mult", 1) for group in groups]
        if kind.__name__ in _PEAK_RATES:
            return list(getattr(scheduler, _PEAK_RATES[kind.__name__], ()))
    return []


def _is_overwritten(optimiser: Any, groups: Sequence[Mapping[str, Any]], *, has_scheduler: bool) -> bool:
    """No group has the rate that the optimiser was built with, and not because each brought its own."""
    built_with = getattr(optimiser, "defaults", {}).get("lr")
    if built_with is None or any(group.get("lr") == built_with for group in groups):
        return False
    constructors = (inspect.signature(kind.__init__) for kind in type(optimiser).__mro__)  # type: ignore[misc]
    default = next((each.parameters["lr"].default for each in constructors if "lr" in each.parameters), None)
    return has_scheduler or bool(built_with != default)
