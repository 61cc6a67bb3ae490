"""The field `probes` of a system description."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from mlaudit import MlauditError
from mlaudit.toolkit import format_value, read_json_object, replace_file

FORMAT = 1
MOST_MEASUREMENTS = 200  # the checker refuses a description with very many objects
_CONDITIONS = ("framework", "device", "threads")
_IDENTITY = ("operation", "shape", "precision")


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


def store(path: Path, probes: dict[str, Any]) -> int:
    """Adds to figures that were taken under the same conditions. Returns how many others had to go."""
    system = read_system(path)
    earlier = system.get("probes") or {"measurements": []}
    comparable = all(earlier.get(key) == probes[key] for key in _CONDITIONS)
    kept = earlier["measurements"] if comparable else []
    merged = {
        tuple(str(each.get(key)) for key in _IDENTITY): each for each in (*kept, *probes["measurements"])
    }
    if len(merged) > MOST_MEASUREMENTS:
        raise MlauditError(f"{path} would hold more than {MOST_MEASUREMENTS} measurements; remove some first")
    system["probes"] = {**probes, "measurements": list(merged.values())}
    with replace_file(path) as scratch:
        text = json.dumps(system, indent=2, ensure_ascii=False) + "\n"
        scratch.write_text(text, encoding="utf-8", errors="backslashreplace")
    return len(earlier["measurements"]) - len(kept)
