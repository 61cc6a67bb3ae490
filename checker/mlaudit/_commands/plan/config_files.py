"""Gathers the settings that `plan` was given in files and on its command line."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from msgspec import Struct

from mlaudit._base.errors import MlauditError
from mlaudit._base.groups import group_by
from mlaudit._base.words import closest_name, format_value, join_words, suggest
from mlaudit._rules.benchmark import Benchmark
from mlaudit._rules.formula import Settings

from .config import Entry, doubt_about, find_entries, flattened, keys_of, resolved
from .config_reading import Source, read_source

COMMAND_LINE = "the command line"
_SLIP = 0.8  # how alike a name and a key are, for the one to be a slip for the other
_MOST_SLIPS_SOUGHT = 1000
_MOST_VALUES = 100  # of one key, each of which is checked

_KeysAtFault: TypeAlias = Callable[[Settings], set[str | None]]


class Setting(Struct, frozen=True):
    value: Any
    name: str  # as its source has it
    source: str
    line: int | None


class Configuration(Struct, frozen=True):
    settings: dict[str, Setting]  # by the log's key
    remarks: list[str]  # on what was replaced, or not understood
    has_files: bool

    @property
    def values(self) -> dict[str, Any]:
        return {key: setting.value for key, setting in self.settings.items()}


def read_configuration(
    benchmark: Benchmark,
    files: Sequence[Path],
    typed: Mapping[str, Any],
    rename: Mapping[str, str],
    keys_at_fault: _KeysAtFault,
) -> Configuration:
    """A later file goes before an earlier one, and what was typed before all.

    Of a file's several entries for one key, one that breaks a rule is taken, so that none is passed unseen.
    """
    sources = [*map(read_source, files), Source(COMMAND_LINE, flattened(typed))]
    keys = keys_of(benchmark)
    _check_renaming(rename, sources, keys)
    configuration = Configuration({}, [], has_files=bool(files))
    values: dict[str, Any] = {}
    latest: dict[str, tuple[Source, list[Entry]]] = {}
    for source in sources:
        found = _entries_of(source, benchmark, rename, values, typed)
        values |= {key: entries[0].value for key, entries in found.items()}
        configuration.remarks.extend(_not_understood(source, found, keys))
        for key in sorted(found.keys() & keys):
            _replace(configuration, key, source, found[key][0])
            latest[key] = source, found[key]
    for key, (source, entries) in latest.items():
        entry = _entry_to_report(key, source, entries, configuration, keys_at_fault)
        configuration.settings[key] = _setting(source, entry)
    return configuration


def _entry_to_report(
    key: str, source: Source, entries: list[Entry], configuration: Configuration, keys_at_fault: _KeysAtFault
) -> Entry:
    distinct = [alike[0] for alike in group_by(entries, lambda entry: repr(entry.value)).values()]
    if len(distinct) > _MOST_VALUES:
        raise MlauditError(f"{source.name}: {key} has over {_MOST_VALUES} values; choose one with --rename")
    if len(distinct) == 1:
        return entries[0]
    for entry in distinct:
        if key in keys_at_fault(configuration.values | {key: entry.value}):
            return entry
    if doubt := doubt_about(key, entries):
        raise MlauditError(f"{source.name}: {doubt}, with --rename NAME=KEY")
    return entries[0]


def _setting(source: Source, entry: Entry) -> Setting:
    return Setting(entry.value, entry.name, source.name, source.lines.get(entry.name))


def _replace(configuration: Configuration, key: str, source: Source, entry: Entry) -> None:
    earlier = configuration.settings.get(key)
    if earlier and earlier.value != entry.value:
        configuration.remarks.append(
            f"{key} is {format_value(entry.value)}, from {source.name}, in place of "
            f"{format_value(earlier.value)} from {earlier.source}"
        )
    configuration.settings[key] = _setting(source, entry)


def _check_renaming(rename: Mapping[str, str], sources: Sequence[Source], keys: set[str]) -> None:
    names = [name for source in sources for name in source.entries]
    for name, key in rename.items():
        if name not in names:
            raise MlauditError(f"cannot rename {name}: no configuration has such an entry")
        if key not in keys:
            raise MlauditError(f"cannot rename {name} to {key}; {suggest(key, sorted(keys))}")


def _entries_of(
    source: Source, benchmark: Benchmark, rename: Mapping[str, str], earlier: Settings, typed: Settings
) -> dict[str, list[Entry]]:
    renamed = {
        key: Entry(name, resolved(source.entries[name], source.entries))
        for name, key in rename.items()
        if name in source.entries
    }
    others = {name: value for name, value in source.entries.items() if name not in rename}
    settled = {key: entry.value for key, entry in renamed.items()} | dict(typed)
    found = find_entries(others, benchmark, earlier, settled)
    return found | {key: [entry] for key, entry in renamed.items()}


def _not_understood(source: Source, found: Mapping[str, list[Entry]], keys: set[str]) -> list[str]:
    """A file holds much that no rule is about, so only what looks like a slip is named there."""
    used = {entry.name for key in found.keys() & keys for entry in found[key]}
    unused = [name for name in source.entries if name not in used]
    lacking = sorted(keys - found.keys())
    remarks = []
    for name in unused[:_MOST_SLIPS_SOUGHT]:
        meant = closest_name(name, lacking, _SLIP)
        if meant or source.name == COMMAND_LINE:
            hint = f"; did you mean {meant}?" if meant else ""
            remarks.append(f"no rule is about {name}, from {source.name}{hint}")
    if unused and not used and source.name != COMMAND_LINE:
        remarks.append(
            f"no rule is about any entry of {source.name} ({join_words(unused, most=4)}); "
            "say which key an entry is with --rename NAME=KEY"
        )
    return remarks
