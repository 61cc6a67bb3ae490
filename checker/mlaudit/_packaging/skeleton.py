"""Lays out a package, or adds a system or a benchmark to one. What is there already stays as it is."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from .._errors import MlauditError
from .._files import replacing
from .._result.system import UNFILLED, schema_of, system_file
from .._rules.ruleset import Ruleset
from .._values import listed, shown


def lay_out(
    package: Path,
    ruleset: Ruleset,
    system: str,
    benchmarks: Sequence[str],
    mode: str | None,
    description: Mapping[str, Any],
) -> dict[Path, bool]:
    """Returns the system's file and then each folder, with whether it is new."""
    if ruleset._log_format == "dawnbench":
        raise MlauditError(f"{ruleset.name} has entries, not packages; `mlaudit export` writes one")
    if not re.fullmatch(r"[^./\\\0][^/\\\0]*", system):
        raise MlauditError(f"the system's name {shown(system)} must be a plain name for a folder")
    _check_status(description["status"], ruleset)
    names = [ruleset.benchmark(name).name for name in benchmarks]
    results = package / "results" / system / _mode_folder(mode, ruleset)
    folders = [results / name for name in names] or [results]
    folders += [package / "benchmarks" / name / "implementations" for name in names] or [
        package / "benchmarks"
    ]
    file = system_file(package, system, ruleset)
    is_new = {path: not os.path.lexists(path) for path in (file, *folders)}
    for folder in (file.parent, *folders):
        folder.mkdir(parents=True, exist_ok=True)
    if is_new[file]:
        fields = dict.fromkeys(schema_of(ruleset)["required"], UNFILLED) | dict(description)
        with replacing(file) as scratch:
            text = json.dumps(fields, indent=2, ensure_ascii=False) + "\n"
            scratch.write_text(text, encoding="utf-8", errors="backslashreplace")
    return is_new


def allowed_statuses(ruleset: Ruleset) -> str:
    return listed(map(shown, _statuses(ruleset)), "or")


def _statuses(ruleset: Ruleset) -> list[str]:
    return list(ruleset._data.get("system", {}).get("statuses") or ())


def _check_status(status: str, ruleset: Ruleset) -> None:
    if _statuses(ruleset) and status not in (*_statuses(ruleset), UNFILLED):
        raise MlauditError(f"the status is {shown(status)}, but must be {allowed_statuses(ruleset)}")


def _mode_folder(mode: str | None, ruleset: Ruleset) -> str:
    modes: list[str] = list(ruleset._data.get("modes", {}))
    if mode and mode not in modes:
        advice = f"use {listed(modes, 'or')}" if modes else "leave out --mode"
        raise MlauditError(f"{ruleset.name} has no mode {mode}; {advice}")
    return mode or next(iter(modes), "")
