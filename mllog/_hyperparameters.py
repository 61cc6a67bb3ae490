"""Read hyperparameters from the objects that scripts keep them in."""

from __future__ import annotations

import argparse
import dataclasses
from collections.abc import Iterable, Mapping
from types import SimpleNamespace
from typing import Any

from ._encode import to_plain
from ._optimiser import read_optimiser


def new_hyperparameters(
    sources: Iterable[object],
    rename: Mapping[str, str],
    values: Mapping[str, object],
    known: Mapping[str, object],
) -> dict[str, object]:
    """The settings that are not yet ``known``, as plain JSON."""
    found: list[tuple[str, object]] = []
    for source in sources:
        found.extend(_read_source(source).items())
    unknown = rename.keys() - {name for name, _ in found}
    if unknown:
        raise ValueError(f"cannot rename {', '.join(sorted(unknown))}: the sources have no such name")
    merged = {rename.get(name, name): value for name, value in found}
    merged.update(values)
    settings = {key: to_plain(value, key) for key, value in merged.items()}
    for key, value in settings.items():
        if key in known and known[key] != value:
            raise ValueError(f"{key} is already logged as {known[key]!r}, not {value!r}")
    return {key: value for key, value in settings.items() if key not in known}


def _read_source(source: Any) -> dict[str, object]:
    if isinstance(source, Mapping):
        return dict(source)
    if dataclasses.is_dataclass(source) and not isinstance(source, type):
        return {field.name: getattr(source, field.name) for field in dataclasses.fields(source)}
    if isinstance(source, argparse.Namespace | SimpleNamespace):
        return dict(vars(source))
    if hasattr(source, "param_groups") or hasattr(source, "apply_gradients"):
        return read_optimiser(source)
    raise TypeError(
        "hyperparameters come from a mapping, a dataclass, an argparse namespace or a PyTorch or Keras "
        f"optimiser, not from {type(source).__name__}"
    )
