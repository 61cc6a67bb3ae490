"""The known models of accelerator, each under one name."""

import functools
import re

import msgspec
from msgspec import Struct

from .bundled import DATA
from .reading import read_bundled

_LONGEST_NAME = 200


class Model(Struct, frozen=True):
    name: str
    pattern: str
    chip: str = ""
    memory_gb: tuple[int, ...] = ()


@functools.lru_cache(maxsize=1024)
def known_model(text: str) -> Model | None:
    """The one that the text names, in any of its spellings."""
    words = " ".join(re.findall("[a-z0-9]+", text[:_LONGEST_NAME].lower()))
    return next((model for model, pattern in _patterns() if pattern.search(words)), None)


def model_name(text: str) -> str:
    """An unknown model keeps its own."""
    model = known_model(text)
    return model.name if model else text


def chip_of(name: str) -> str:
    """What it has in common with its relatives. A model without any is its own."""
    model = known_model(name)
    return model.chip if model and model.chip else name


@functools.cache
def _patterns() -> list[tuple[Model, re.Pattern[str]]]:
    models = msgspec.convert(read_bundled(DATA / "accelerators.yaml").data["models"], list[Model])
    # A count may come first, as in 8xB200.
    return [(model, re.compile(rf"\b(\d+x)?({model.pattern})\b")) for model in models]
