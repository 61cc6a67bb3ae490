"""Finds the rules' keys in a framework's configuration, whose nested entries have dotted names."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from msgspec import Struct

from mlaudit._base.errors import MlauditError
from mlaudit._base.files import PathLike
from mlaudit._base.words import format_value
from mlaudit._check.rulesets import as_ruleset
from mlaudit._rules.benchmark import BATCH_SIZE, Benchmark
from mlaudit._rules.formula import Settings
from mlaudit._rules.ruleset import Ruleset

from .vocabulary import OPTIMISER, ends_in, vocabulary, worked_out

_REFERENCE = re.compile(r"\$\{([\w.]+)\}")  # as Hydra writes one
_MOST_REFERENCES = 32  # in a chain
_MOST_ITEMS = 8
# The vocabulary's formulas read these, whether or not the benchmark has a rule for them.
_READ_BY_FORMULAS = (
    BATCH_SIZE,
    "opt_base_learning_rate",
    "opt_learning_rate_training_steps",
    "opt_learning_rate_warmup_steps",
)


class Entry(Struct, frozen=True):
    name: str
    value: Any
    known_as: str = ""  # the key, or the framework's name for it, that its own name ends in


def settings_in_config(
    config: Mapping[str, Any], *, benchmark: str, ruleset: Ruleset | PathLike
) -> dict[str, Any]:
    """The benchmark's hyperparameters that a nested configuration holds, under the keys of the log.

    An entry stands for a key if its dotted name ends in that key, or in a framework's name for it. A value
    of ``"auto"`` counts as not given, and ``${other.entry}`` is followed.

    Raises MlauditError where two of its entries give one key different values.
    """
    own = as_ruleset(ruleset).benchmark(benchmark)
    keys = keys_of(own)
    everything = find_entries(flattened(config), own, earlier={}, settled={})
    found = {key: entries for key, entries in everything.items() if key in keys}
    for key, entries in found.items():
        if doubt := doubt_about(key, entries):
            raise MlauditError(doubt)
    return {key: entries[0].value for key, entries in found.items()}


def doubt_about(key: str, entries: Sequence[Entry]) -> str | None:
    """Where its surest name has two values."""
    first, *others = entries
    for other in others:
        if other.known_as == first.known_as and other.value != first.value:
            return (
                f"{key} may be {format_value(first.value)} ({first.name}) or "
                f"{format_value(other.value)} ({other.name}); rename the one that is meant to {key}"
            )
    return None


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
    flat: Mapping[str, Any], benchmark: Benchmark, earlier: Settings, settled: Settings
) -> dict[str, list[Entry]]:
    """All that stand for each key, the surest first.

    Formulas read the `settled` values, or else this configuration's, or else the `earlier` ones.
    """
    entries = list(_entries(flat))
    known = {**earlier, **settled}
    found = {}
    for key in dict.fromkeys([*_READ_BY_FORMULAS, *sorted(keys_of(benchmark))]):
        in_force = _in_force(key, list(_standing_for(key, entries)))
        meant = (_as_meant(key, each, known, flat, benchmark) for each in in_force)
        if usable := [each for each in meant if each]:
            found[key] = usable
            known[key] = settled.get(key, usable[0].value)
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


def _standing_for(key: str, entries: list[Entry]) -> Iterator[Entry]:
    for entry in entries:
        if entry.name == key and not _is_for_later(entry.value):
            yield Entry(key, entry.value, known_as=key)
    taken = {key}
    for name in _other_names(key, entries):
        for entry in entries:
            if entry.name not in taken and ends_in(entry.name, name) and _may_give(key, entry):
                taken.add(entry.name)
                yield Entry(entry.name, entry.value, known_as=name)


def _may_give(key: str, entry: Entry) -> bool:
    sections = set(entry.name.split(".")[:-1])
    is_of_an_adapter = not sections.isdisjoint(vocabulary().adapter_sections)
    if is_of_an_adapter and key == "dropout":
        return False
    return sections.isdisjoint(vocabulary().other_sections) and not _is_placeholder(entry.value)


def _as_meant(
    key: str, entry: Entry, known: Settings, flat: Mapping[str, Any], benchmark: Benchmark
) -> Entry | None:
    """With its value as a log would have it. None where that cannot be worked out."""
    value = entry.value
    if entry.name == key:
        return entry
    if formula := vocabulary().formula_for(key, entry.name):
        value = worked_out(formula, value, known)
    elif isinstance(value, str):
        value = vocabulary().in_the_logs_words(key, value)
        if key == OPTIMISER:
            value = vocabulary().optimiser_named(value, entry.known_as, flat, _optimisers_of(benchmark))
    return None if value is None else Entry(entry.name, value, entry.known_as)


def _optimisers_of(benchmark: Benchmark) -> list[Any]:
    rule = benchmark.events("closed").get(OPTIMISER)
    return [rule.limits.equals, *rule.limits.one_of] if rule else []


def _in_force(key: str, entries: list[Entry]) -> list[Entry]:
    """Without those that the framework passes over."""
    if any(each.known_as in vocabulary().overriding for each in entries):
        return [each for each in entries if each.known_as in (key, *vocabulary().overriding)]
    if key in vocabulary().zero_if_unused and any(each.value for each in entries):
        return [each for each in entries if each.value or each.known_as == key]
    return entries


def _other_names(key: str, entries: list[Entry]) -> Iterator[str]:
    if key not in vocabulary().only_by_name:
        yield key
    for name in vocabulary().names.get(key, ()):
        signs = vocabulary().only_beside.get(name)
        if signs is None or any(f".{sign}." in f".{entry.name}." for sign in signs for entry in entries):
            yield name


def _is_placeholder(value: Any) -> bool:
    """One that the framework fills in later."""
    return value is None or value in vocabulary().placeholders or "${" in str(value)


def _is_for_later(value: Any) -> bool:
    """Under the log's own key, null and -1 are values like any other."""
    return isinstance(value, str) and _is_placeholder(value)
