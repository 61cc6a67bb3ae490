"""Read the settings of a PEFT adapter, without importing PEFT."""

from typing import Any

from .. import constants as c
from .._write.warning import warn


def is_lora_config(source: object) -> bool:
    return hasattr(source, "peft_type") and hasattr(source, "lora_alpha")


def read_lora_config(config: Any) -> dict[str, object]:
    settings = {c.LORA_RANK: config.r, c.LORA_ALPHA: config.lora_alpha, c.LORA_DROPOUT: config.lora_dropout}
    for key, pattern in ((c.LORA_RANK, "rank_pattern"), (c.LORA_ALPHA, "alpha_pattern")):
        by_layer = getattr(config, pattern, None) or {}
        if any(value != settings[key] for value in by_layer.values()):
            warn(f"{key} is not logged, because {pattern} makes it differ between layers: log it yourself")
            del settings[key]
    return settings


def read_adapters(model: Any) -> dict[str, object]:
    """Of the LoRA adapters anywhere in a PyTorch model. Empty if there is none, or if they differ."""
    found: list[dict[str, object]] = []
    for module in model.modules():
        for config in vars(module).get("peft_config", {}).values():
            if is_lora_config(config) and (settings := read_lora_config(config)) not in found:
                found.append(settings)
    if len(found) > 1:
        warn("no LoRA setting is logged, because the model's adapters differ: log them yourself")
    return found[0] if len(found) == 1 else {}
