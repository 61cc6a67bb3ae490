"""Finds the rules' keys in a framework's configuration, whose nested entries have dotted names."""

import functools
import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

import msgspec
from msgspec import Struct

from mlaudit._base.errors import MlauditError
from mlaudit._base.files import PathLike
from mlaudit._base.words import format_value
from mlaudit._rules.benchmark import BATCH_SIZE, Benchmark
from mlaudit._rules.bundled import DATA
from mlaudit._rules.loading import as_ruleset
from mlaudit._rules.ruleset import Ruleset

_REFERENCE = re.compile(r"\$\{([\w.]+)\}")  # as Hydra writes one
_MOST_REFERENCES = 32  # in a chain
_MOST_ITEMS = 8


class _Vocabulary(Struct, frozen=True):
    names: dict[str, list[str]]  # by the log's key
    only_by_name: list[str]
    only_beside: dict[str, list[str]]
    placeholders: list[str | int]
    optimisers: dict[str, str]


class Entry(Struct, frozen=True):
    name: str
    value: Any


@functools.cache
def _vocabulary() -> _Vocabulary:
    return msgspec.yaml.decode((DATA / "config-names.yaml").read_bytes(), type=_Vocabulary)


def settings_in_config(
    config: Mapping[str, Any], *, benchmark: str, ruleset: Ruleset | PathLike
) -> dict[str, Any]:
    """The benchmark's hyperparameters that a nested configuration holds, under the keys of the log.

    Raises MlauditError where two of its entries give one key different values.
    """
    found = find_entries(flattened(config), keys_of(as_ruleset(ruleset).benchmark(benchmark)))
    return {key: entry.value for key, entry in found.items()}


def keys_of(benchmark: Benchmark) -> set[str]:
    """Those that a configuration may give."""
    keys = {BATCH_SIZE, "gradient_accumulation_steps", "seed"}
    for key, rule in benchmark.events("closed").items():
        if rule.is_hyperparameter or rule.constraints or rule.written:
            keys.add(key)
    return keys


def flattened(config: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    entries: dict[str, Any] = {}
    for name, value in config.items():
        if isinstance(value, Mapping):
            entries |= flattened(value, f"{prefix}{name}.")
        else:
            entries[f"{prefix}{name}"] = value
    return entries


def find_entries(
    flat: Mapping[str, Any], keys: Collection[str], settled: Collection[str] = ()
) -> dict[str, Entry]:
    """An entry under the key itself goes before those under other names. A `settled` key may be ambiguous."""
    entries = list(_entries(flat))
    found = {}
    for key in sorted(keys):
        exact = [entry for entry in entries if entry.name == key and not _is_for_later(entry.value)]
        if exact:
            found[key] = exact[0]
        elif entry := _under_other_name(key, entries, is_settled=key in settled):
            found[key] = entry
    return found


def _entries(flat: Mapping[str, Any]) -> Iterator[Entry]:
    """With the first items of a list under their numbers, as in `betas.0`."""
    for name, value in flat.items():
        value = resolved(value, flat)
        yield Entry(name, value)
        if isinstance(value, list | tuple):
            yield from (Entry(f"{name}.{index}", item) for index, item in enumerate(value[:_MOST_ITEMS]))


def resolved(value: Any, flat: Mapping[str, Any]) -> Any:
    """Follows a value that only names another entry."""
    for _ in range(_MOST_REFERENCES):
        reference = _REFERENCE.fullmatch(value) if isinstance(value, str) else None
        if reference is None or reference[1] not in flat:
            break
        value = flat[reference[1]]
    return value


def _under_other_name(key: str, entries: list[Entry], *, is_settled: bool) -> Entry | None:
    """Of the key's names, the first that some entry ends in."""
    for name in _other_names(key, entries):
        named = [
            Entry(entry.name, _in_the_logs_words(key, entry.value))
            for entry in entries
            if f".{entry.name}".endswith(f".{name}") and not _is_placeholder(entry.value)
        ]
        for other in named[1:]:
            if other.value != named[0].value and not is_settled:
                raise MlauditError(
                    f"{key} may be {format_value(named[0].value)} ({named[0].name}) or "
                    f"{format_value(other.value)} ({other.name}); rename the one that is meant to {key}"
                )
        if named:
            return named[0]
    return None


def _other_names(key: str, entries: list[Entry]) -> Iterator[str]:
    vocabulary = _vocabulary()
    if key not in vocabulary.only_by_name:
        yield key
    for name in vocabulary.names.get(key, ()):
        signs = vocabulary.only_beside.get(name)
        if signs is None or any(f".{sign}." in f".{entry.name}." for sign in signs for entry in entries):
            yield name


def _is_placeholder(value: Any) -> bool:
    """One that the framework fills in later."""
    return value is None or value in _vocabulary().placeholders or "${" in str(value)


def _is_for_later(value: Any) -> bool:
    """Under the log's own key, null and -1 are values like any other."""
    return isinstance(value, str) and _is_placeholder(value)


def _in_the_logs_words(key: str, value: Any) -> Any:
    if key != "opt_name" or not isinstance(value, str):
        return value
    name = value.rpartition(".")[2].lower()  # Hydra names the class, with its module
    return _vocabulary().optimisers.get(name, name)
