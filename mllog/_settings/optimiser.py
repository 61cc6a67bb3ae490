"""An optimiser's name and settings under the log's keys."""

from collections.abc import Mapping, Sequence
from typing import Any

from .. import constants as c
from .._write.encode import to_plain
from .._write.warning import ask_for, warn
from .algorithm import name_algorithm
from .keras_config import read_config
from .torch_groups import read_groups
from .wrappers import innermost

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


def read_optimiser(
    optimiser: Any, known: Mapping[str, object], spellings: Sequence[str], *, uses_own_rate: bool = True
) -> dict[str, object]:
    """What cannot be read is left out and asked for, unless it is ``known``.

    ``spellings`` are the names that the benchmark's rules have for optimisers.
    """
    inner = innermost(optimiser)
    name = _choose_name(inner, known.get(c.OPT_NAME), spellings)
    if all(hasattr(each, "param_groups") for each in inner):
        groups = read_groups(optimiser)
    else:
        groups = [read_config(each) for each in inner]

    found: dict[str, object] = {} if name is None else {c.OPT_NAME: name}
    keys = _COMMON_KEYS | _KEYS_BY_OPTIMISER.get(str(name).lower(), {})
    for setting, key in keys.items():
        values = {to_plain(group[setting], key) for group in groups if setting in group}
        if setting == "weight_decay" and len(values) > 1:
            values.discard(0)  # biases and norms are usually exempt
        if setting == "lr" and (values == {0} or not uses_own_rate):
            values = {None}
        if len(values) == 1 and None not in values:
            found[key] = values.pop()
        elif values and key not in known:
            reason = "a schedule hides it" if None in values else "the optimiser's parameter groups disagree"
            ask_for(key, reason)
    return found


def _choose_name(optimisers: Sequence[Any], stated: object, spellings: Sequence[str]) -> str | None:
    namings = {name_algorithm(each) for each in optimisers}
    possible = {name for naming in namings for name in (*naming.names, naming.altered_base)}
    if isinstance(stated, str) and stated.lower() in possible:
        return stated
    spelt = {each.lower(): each for each in spellings}
    if len({naming.names[0] for naming in namings}) != 1:
        if stated is None:
            ask_for(c.OPT_NAME, "the optimiser is not one algorithm")
        return None
    names, altered_base = min(namings, key=lambda naming: len(naming.names))
    if altered_base and stated is None:
        base = spelt.get(altered_base, altered_base)
        warn(
            f"{c.OPT_NAME} is logged as {names[0]}, because that class overrides the update of {base}: "
            f"if it computes the same, log {c.OPT_NAME}={base!r} with the optimiser or before it"
        )
    return next((spelt[name] for name in names if name in spelt), names[0])
