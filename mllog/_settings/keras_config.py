"""The settings of a Keras optimiser, under PyTorch's names."""

from collections.abc import Mapping
from typing import Any


def read_config(optimiser: Any) -> dict[str, Any]:
    """A setting that cannot be known is None."""
    try:
        config = optimiser.get_config()
    except NotImplementedError:  # its schedule has no get_config()
        config = vars(optimiser)
    settings = {**config, "eps": config.get("epsilon"), "weight_decay": config.get("weight_decay") or 0.0}
    settings = {name: value for name, value in settings.items() if value is not None}
    settings["lr"] = _base_rate(config.get("learning_rate"))
    return settings


def _base_rate(rate: Any) -> Any:
    if rate is None:
        return None
    if not isinstance(rate, Mapping):
        return float(f"{rate:.7g}")  # Keras keeps it in 32 bits, where 0.001 is 0.0010000000475
    # In a schedule of the script's own, the initial rate may be the peak or a warm-up's start.
    if not str(rate.get("module")).startswith("keras."):
        return None
    schedule = rate["config"]
    if schedule.get("warmup_target"):
        return schedule["warmup_target"]
    ends = (schedule.get("initial_learning_rate", 0), schedule.get("end_learning_rate", 0))
    return max(*ends, *schedule.get("values", ()))
