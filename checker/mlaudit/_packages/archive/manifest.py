"""An archive's manifest, as schemas/manifest.schema.json describes it."""

import json
from pathlib import Path
from typing import Any

from mlaudit._base.errors import MlauditError
from mlaudit._base.words import format_value
from mlaudit._rules.bundled import load_schema, schema_errors

from .names import MANIFEST

MANIFEST_FORMAT = 1
_MAX_BYTES = 32 << 20


def read_manifest(file: Path) -> dict[str, Any]:
    if file.stat().st_size > _MAX_BYTES:
        raise MlauditError(f"{MANIFEST} is over the limit of {_MAX_BYTES >> 20} MiB")
    try:
        manifest: dict[str, Any] = json.loads(file.read_bytes())
        fault = next(schema_errors(manifest, load_schema("manifest")), None)
    except (ValueError, RecursionError):
        raise MlauditError(f"{MANIFEST} is not valid JSON") from None
    if isinstance(manifest, dict) and manifest.get("format", MANIFEST_FORMAT) != MANIFEST_FORMAT:
        found = format_value(manifest["format"])
        raise MlauditError(
            f"{MANIFEST} has the format {found}, but this release of mlaudit reads {MANIFEST_FORMAT}"
        )
    if fault:
        raise MlauditError(f"{MANIFEST} is damaged at {fault.json_path[:200]}: {fault.message[:200]}")
    return manifest
