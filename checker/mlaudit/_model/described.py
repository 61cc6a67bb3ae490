"""What a system's description says, with one name for each thing that has many spellings."""

import functools
import re

from mlaudit._base.words import format_value, letters_of
from mlaudit._rules.bundled import DATA
from mlaudit._rules.document import read_document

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
_LONGEST_MODEL = 200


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
    text = described(system, "accelerator_model_name")
    if letters_of(text) in _NO_ACCELERATOR:
        return ""
    return _known_model(text[:_LONGEST_MODEL]) or text


@functools.lru_cache(maxsize=1024)
def _known_model(text: str) -> str | None:
    words = " ".join(re.findall("[a-z0-9]+", text.lower()))
    return next((name for name, pattern in _patterns() if pattern.search(words)), None)


@functools.cache
def _patterns() -> list[tuple[str, re.Pattern[str]]]:
    models = read_document(DATA / "accelerators.yaml").data["models"]
    # A count may come first, as in 8xB200.
    return [(model["name"], re.compile(rf"\b(\d+x)?({model['pattern']})\b")) for model in models]
