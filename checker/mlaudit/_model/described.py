"""What a system's description says, with one name for each thing that has many spellings."""

import re

from mlaudit._base.words import format_value, letters_of
from mlaudit._rules.accelerators import known_model, model_name

from .report import System

AVAILABLE = "Available"
PREVIEW = "Preview"
# In the order of the published tables, each with the letters of the spellings that system files use.
AVAILABILITIES = {
    "Available on-premise": ("availableonpremise", "availableonprem", "onpremise", "onprem"),
    "Available cloud": ("availablecloud", "availableincloud", "cloud"),
    AVAILABLE: ("available",),
    PREVIEW: ("preview",),
    "Research, Development, or Internal (RDI)": ("researchdevelopmentorinternalrdi", "research", "rdi"),
}
_NO_ACCELERATOR = ("", "na", "none", "null")


def described(system: System | None, *fields: str) -> str:
    """The first of those fields that the description fills."""
    for name in fields:
        if system and (value := system.description.get(name)):
            return value.strip() if isinstance(value, str) else format_value(value)
    return ""


def availability_of(system: System | None) -> str:
    status = described(system, "status")
    letters = letters_of(status)
    return next((name for name, spellings in AVAILABILITIES.items() if letters in spellings), status)


def is_available(availability: str) -> bool:
    return availability in AVAILABILITIES and availability.startswith(AVAILABLE)


def accelerator_of(system: System | None) -> str:
    """Its model's one name, or for an unknown model the description's own. Empty where it has none."""
    text = _stated_accelerator(system)
    return "" if letters_of(text) in _NO_ACCELERATOR else model_name(text)


def memory_gb_of(system: System | None) -> int | None:
    """Only where it tells a model's variants apart."""
    name = _stated_accelerator(system)
    model = known_model(name)
    stated = re.findall(r"\b(\d{1,3}) ?G", f"{name} {described(system, 'accelerator_memory_capacity')}")
    return next((size for size in map(int, stated) if model and size in model.memory_gb), None)


def _stated_accelerator(system: System | None) -> str:
    # The first rounds list kinds of node.
    match system.description if system else {}:
        case {"nodes": [{"accelerator": str(text)}]} if not described(system, "accelerator_model_name"):
            return text.strip()
    return described(system, "accelerator_model_name")
