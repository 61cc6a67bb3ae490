"""Read hyperparameters from the objects that scripts keep them in."""

import argparse
import dataclasses
from collections.abc import Callable, Iterable, Mapping, Sequence
from types import SimpleNamespace
from typing import Any

from .._write.encode import shown_fields, to_plain
from .._write.warning import masker
from .optimiser import read_optimiser
from .peft import is_lora_config, read_adapters, read_lora_config
from .wrappers import is_optimiser

Recogniser = Callable[[Mapping[str, object]], Mapping[str, object]]


def new_hyperparameters(
    sources: Iterable[object],
    rename: Mapping[str, str],
    values: Mapping[str, object],
    known: Mapping[str, object],
    recognise: Recogniser | None,
    optimiser_names: Sequence[str],
) -> dict[str, object]:
    """The settings that are not yet ``known``, as plain JSON.

    ``recognise`` finds the rules' keys among the sources' names. Without it, and without a dotted name to
    rename, a nested section stays one value.
    """
    found: dict[str, object] = {}
    for source in sources:
        stated = {**known, **found, **values}
        for name, value in _read_source(source, stated, optimiser_names).items():
            found.pop(name, None)  # its place counts too, where another name is renamed to the same key
            found[name] = value
    if recognise or any("." in name and name not in found for name in rename):
        found = _flattened(found, kept_whole=rename)
    unknown = rename.keys() - found.keys()
    if unknown:
        raise ValueError(f"cannot rename {', '.join(sorted(unknown))}: the sources have no such name")
    settings = {rename.get(name, name): _as_logged(name, value) for name, value in found.items()}
    settings |= {key: _as_logged(key, value) for key, value in values.items()}
    if recognise and settings:
        settings = _with_recognised(settings, known, recognise)
    for key, value in settings.items():
        if key in known and known[key] != value:
            raise ValueError(f"{key} is already logged as {known[key]!r}, not {value!r}")
    return {key: value for key, value in settings.items() if key not in known}


def _as_logged(name: str, value: object) -> object:
    return masker.value(str(name), to_plain(value, name))


def _with_recognised(
    settings: Mapping[str, object], known: Mapping[str, object], recognise: Recogniser
) -> dict[str, object]:
    """DeepSpeed's ``"auto"`` is left out: a callback logs the value that it comes to."""
    settled = {key: value for key, value in settings.items() if value != "auto"}
    return {**recognise({**known, **settled}), **settled}


def _flattened(
    section: Mapping[str, object], kept_whole: Mapping[str, str], prefix: str = ""
) -> dict[str, object]:
    entries: dict[str, object] = {}
    for own_name, value in section.items():
        name = f"{prefix}{own_name}"
        inner = None if name in kept_whole else _fields_of(value)
        if inner:
            entries |= _flattened(inner, kept_whole, f"{name}.")
        else:
            entries[name] = value
    return entries


def _read_source(
    source: Any, stated: Mapping[str, object], optimiser_names: Sequence[str]
) -> dict[str, object]:
    fields = _fields_of(source)
    if fields is not None:
        if is_lora_config(source):
            fields |= read_lora_config(source)
        return fields
    has_adapters = hasattr(source, "peft_config")
    adapters = read_adapters(source) if has_adapters else {}
    if is_optimiser(source):  # a DeepSpeed engine is a model too
        return adapters | read_optimiser(source, stated, optimiser_names)
    if has_adapters:
        return adapters
    raise TypeError(
        "hyperparameters come from a mapping, a dataclass, an argparse namespace, a PEFT model, a DeepSpeed "
        f"engine or a PyTorch or Keras optimiser, not from {type(source).__name__}"
    )


def _fields_of(source: Any) -> dict[str, object] | None:
    if isinstance(source, Mapping):
        return dict(source)
    if dataclasses.is_dataclass(source) and not isinstance(source, type):
        return shown_fields(source)
    if isinstance(source, argparse.Namespace | SimpleNamespace):
        return dict(vars(source))
    return None
