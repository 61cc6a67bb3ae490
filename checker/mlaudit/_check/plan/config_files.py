"""Gathers the settings that `plan` was given in files and on its command line."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct

from mlaudit._base.errors import MlauditError
from mlaudit._base.words import closest_name, format_value, join_words, suggest
from mlaudit._rules.benchmark import Benchmark

from .config import find_entries, flattened, keys_of, resolved
from .config_reading import Source, read_source

COMMAND_LINE = "the command line"
_SLIP = 0.8  # how alike a name and a key are, for the one to be a slip for the other
_MOST_SLIPS_SOUGHT = 1000


class Setting(Struct, frozen=True):
    value: Any
    name: str  # as its source has it
    source: str
    line: int | None


class Configuration(Struct, frozen=True):
    settings: dict[str, Setting]  # by the log's key
    remarks: list[str]  # on what was replaced, or not understood


def read_configuration(
    benchmark: Benchmark, files: Sequence[Path], typed: Mapping[str, Any], rename: Mapping[str, str]
) -> Configuration:
    """A later file goes before an earlier one, and what was typed before all."""
    sources = [*map(read_source, files), Source(COMMAND_LINE, flattened(typed))]
    keys = keys_of(benchmark)
    _check_renaming(rename, sources, keys)
    configuration = Configuration({}, [])
    for source in sources:
        settings = _settings_of(source, keys, rename, settled=typed)
        configuration.remarks.extend(_not_understood(source, settings, keys))
        for key, setting in settings.items():
            earlier = configuration.settings.get(key)
            if earlier and earlier.value != setting.value:
                configuration.remarks.append(
                    f"{key} is {format_value(setting.value)}, from {setting.source}, in place of "
                    f"{format_value(earlier.value)} from {earlier.source}"
                )
            configuration.settings[key] = setting
    return configuration


def _check_renaming(rename: Mapping[str, str], sources: Sequence[Source], keys: set[str]) -> None:
    names = [name for source in sources for name in source.entries]
    for name, key in rename.items():
        if name not in names:
            raise MlauditError(f"cannot rename {name}: no configuration has such an entry")
        if key not in keys:
            raise MlauditError(f"cannot rename {name} to {key}; {suggest(key, sorted(keys))}")


def _settings_of(
    source: Source, keys: set[str], rename: Mapping[str, str], settled: Collection[str]
) -> dict[str, Setting]:
    renamed = {key: name for name, key in rename.items() if name in source.entries}
    others = {name: value for name, value in source.entries.items() if name not in rename}
    try:
        found = find_entries(others, keys - renamed.keys(), settled)
    except MlauditError as error:
        raise MlauditError(f"{source.name}: {error}, with --rename NAME=KEY") from None
    named = {key: (entry.name, entry.value) for key, entry in found.items()}
    named |= {key: (name, resolved(source.entries[name], source.entries)) for key, name in renamed.items()}
    return {
        key: Setting(value, name, source.name, source.lines.get(name)) for key, (name, value) in named.items()
    }


def _not_understood(source: Source, settings: Mapping[str, Setting], keys: set[str]) -> list[str]:
    """A file holds much that no rule is about, so only what looks like a slip is named there."""
    used = {setting.name for setting in settings.values()}
    unused = [name for name in source.entries if name not in used]
    lacking = sorted(keys - settings.keys())
    remarks = []
    for name in unused[:_MOST_SLIPS_SOUGHT]:
        meant = closest_name(name, lacking, _SLIP)
        if meant or source.name == COMMAND_LINE:
            hint = f"; did you mean {meant}?" if meant else ""
            remarks.append(f"no rule is about {name}, from {source.name}{hint}")
    if unused and not settings and source.name != COMMAND_LINE:
        remarks.append(
            f"no rule is about any entry of {source.name} ({join_words(unused, most=4)}); "
            "say which key an entry is with --rename NAME=KEY"
        )
    return remarks
