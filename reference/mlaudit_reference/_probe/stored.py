"""The field `probes` of a system description."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mlaudit import MlauditError
from mlaudit.toolkit import format_value, locked, read_json_object

from .._define.files import write_whole

FORMAT = 1
MOST_MEASUREMENTS = 200  # the checker refuses a description with very many objects
_CONDITIONS = ("framework", "device", "threads")


def read_system(path: Path) -> dict[str, Any]:
    """Refuses a description whose figures would be lost because they are not understood."""
    system = read_json_object(path).fields
    match system.get("probes"):
        case None:
            return system
        case {"format": version} if version != FORMAT:
            raise MlauditError(
                f"the probes in {path} have the format {format_value(version)}, but this version of "
                f"mlaudit writes {FORMAT}; upgrade mlaudit, or remove that field"
            )
        case {"format": _, "measurements": [*stored]} if all(isinstance(each, dict) for each in stored):
            return system
    raise MlauditError(f"the field probes in {path} is not one that mlaudit wrote; rename or remove it")


def read_comparable(path: Path, conditions: Mapping[str, Any]) -> dict[str, Any]:
    """Refuses a description whose figures were taken under other conditions, as it holds only one set."""
    system = read_system(path)
    earlier = system.get("probes")
    for key in _CONDITIONS:
        if earlier and earlier["measurements"] and earlier.get(key) != conditions[key]:
            raise MlauditError(
                f"the probes in {path} have {key} {format_value(earlier.get(key))}, not "
                f"{format_value(conditions[key])}; remove that field to replace them, or name another file"
            )
    return system


def store(path: Path, probes: dict[str, Any]) -> None:
    """Adds to the figures that are there."""
    with locked(path):
        system = read_comparable(path, probes)
        kept = system["probes"]["measurements"] if system.get("probes") else []
        merged = {_case_of(each): each for each in (*kept, *probes["measurements"])}
        if len(merged) > MOST_MEASUREMENTS:
            raise MlauditError(
                f"{path} would hold more than {MOST_MEASUREMENTS} measurements; remove some first"
            )
        system["probes"] = {**probes, "measurements": list(merged.values())}
        text = json.dumps(system, indent=2, ensure_ascii=False) + "\n"
        write_whole(path, text.encode(errors="backslashreplace"))


def _case_of(measurement: Mapping[str, Any]) -> tuple[str, ...]:
    return tuple(str(measurement.get(key)) for key in ("operation", "shape", "precision"))
