"""Writes a ruleset out as one rule file, which shows what a chain of differences comes to."""

from collections.abc import Iterable, Mapping
from typing import Any

import yaml

from .spec import DIVISIONS

_LAYERS = ("common", *DIVISIONS)
_ABOUT_OTHER_FILES = ("extends", "inherit_benchmarks", "reference")


class _DumperWithoutAliases(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True


def resolved_yaml(data: Mapping[str, Any], benchmarks: Iterable[str]) -> str:
    settings = sorted(data.keys() - {*_ABOUT_OTHER_FILES, *_LAYERS, "benchmarks"})
    ordered = {field: data[field] for field in (*settings, *_LAYERS) if field in data}
    ordered["benchmarks"] = {name: data["benchmarks"][name] for name in benchmarks}
    return yaml.dump(
        ordered, Dumper=_DumperWithoutAliases, sort_keys=False, default_flow_style=None, width=110
    )
