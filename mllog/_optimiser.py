"""Read the name and settings of a PyTorch or Keras optimiser, without importing either."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from . import constants as c
from ._encode import to_plain
from ._warning import warn

# An optimiser's setting and its key in the log. Settings are named as in PyTorch, or else as in Keras.
_COMMON_KEYS = {
    "lr": c.OPT_BASE_LR,
    "weight_decay": c.OPT_WEIGHT_DECAY,
    "momentum": c.OPT_MOMENTUM,
    "global_clipnorm": c.OPT_GRADIENT_CLIP_NORM,
}
_KEYS_BY_OPTIMISER = {
    c.ADAM: {"beta_1": c.OPT_ADAM_BETA_1, "beta_2": c.OPT_ADAM_BETA_2, "eps": c.OPT_ADAM_EPSILON},
    c.ADAMW: {
        "beta_1": c.OPT_ADAMW_BETA_1,
        "beta_2": c.OPT_ADAMW_BETA_2,
        "eps": c.OPT_ADAMW_EPSILON,
        "weight_decay": c.OPT_ADAMW_WEIGHT_DECAY,
    },
    c.LAMB: {
        "beta_1": c.OPT_LAMB_BETA_1,
        "beta_2": c.OPT_LAMB_BETA_2,
        "eps": c.OPT_LAMB_EPSILON,
        "weight_decay": c.OPT_LAMB_WEIGHT_DECAY,
    },
    c.ADAGRAD: {
        "eps": c.OPT_ADAGRAD_EPSILON,
        "lr_decay": c.OPT_ADAGRAD_LR_DECAY,
        "initial_accumulator_value": c.OPT_ADAGRAD_INITIAL_ACCUMULATOR_VALUE,
    },
}
_IMPLEMENTATION_PREFIXES = ("distributed", "deepspeed", "cpu", "fused")


def read_optimiser(optimiser: Any, known: Mapping[str, object] = {}) -> dict[str, object]:
    """The optimiser's name and settings under the log's keys, and no warning of those ``known``."""
    optimiser = _unwrap(optimiser)
    name = type(optimiser).__name__.lower()
    for prefix in _IMPLEMENTATION_PREFIXES:
        name = name.removeprefix(prefix)
    if hasattr(optimiser, "param_groups"):
        groups = [_torch_settings(group) for group in optimiser.param_groups]
        decoupled = getattr(optimiser, "adam_w_mode", False) or groups[0].get("decoupled_weight_decay")
    else:
        groups = [_keras_settings(optimiser.get_config())]
        decoupled = groups[0]["weight_decay"]
    if name == c.ADAM and decoupled:
        name = c.ADAMW

    found: dict[str, object] = {c.OPT_NAME: name}
    keys = _COMMON_KEYS | _KEYS_BY_OPTIMISER.get(name, {})
    for setting, key in keys.items():
        values = {to_plain(group[setting], key) for group in groups if group.get(setting) is not None}
        if setting == "weight_decay" and len(values) > 1:
            values.discard(0)  # biases and norms are usually exempt
        if len(values) == 1:
            found[key] = values.pop()
        elif values and key not in known:
            warn(f"{key} is not logged, because the optimiser's parameter groups disagree: log it yourself")
    return found


def _unwrap(optimiser: Any) -> Any:
    """Accelerate, Lightning and Keras's loss scaling each wrap the real optimiser."""
    while True:
        inner = getattr(optimiser, "optimizer", None) or getattr(optimiser, "inner_optimizer", None)
        if not inner:
            return optimiser
        optimiser = inner


def _torch_settings(group: Mapping[str, Any]) -> dict[str, Any]:
    settings = dict(group)
    # A scheduler overwrites lr as soon as it is built, and keeps the base rate under another name.
    if "max_lr" in group:
        settings["lr"] = group["max_lr"]
    elif "initial_lr" in group:
        settings["lr"] = group["initial_lr"]
    for name, beta in zip(("beta_1", "beta_2"), group.get("betas", ()), strict=False):
        settings[name] = beta
    return settings


def _keras_settings(config: Mapping[str, Any]) -> dict[str, Any]:
    rate = config.get("learning_rate")
    if isinstance(rate, Mapping):
        schedule = rate.get("config", {})
        rate = schedule.get("warmup_target") or schedule.get("initial_learning_rate")
    elif rate is not None:
        rate = float(f"{rate:.7g}")  # Keras keeps it in 32 bits, where 0.001 is 0.0010000000475
    return {
        **config,
        "lr": rate,
        "eps": config.get("epsilon"),
        "weight_decay": config.get("weight_decay") or 0.0,
    }
