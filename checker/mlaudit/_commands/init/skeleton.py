"""Lays out a package, or adds a system or a benchmark to one. What is there already stays as it is."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from mlaudit._base.errors import MlauditError
from mlaudit._base.files import replace_file
from mlaudit._base.groups import unique
from mlaudit._base.words import format_value, join_words
from mlaudit._check.system import status_problem
from mlaudit._check.system_answers import UNFILLED
from mlaudit._packages.finding import has_entries
from mlaudit._packages.names import system_file
from mlaudit._rules.bundled import load_schema
from mlaudit._rules.ruleset import Ruleset


class Skeleton(NamedTuple):
    description_file: Path
    log_folder: Path  # where the first benchmark's logs go
    paths: list[Path]  # the description's file, and each folder
    made: set[Path]  # those that were not there before


def lay_out(
    package: Path,
    ruleset: Ruleset,
    system: str,
    benchmarks: Sequence[str],
    mode: str | None,
    description: Mapping[str, Any],
) -> Skeleton:
    if ruleset.records:
        raise MlauditError(f"{ruleset.name} needs no package; put each result's records in a folder")
    if has_entries(ruleset):
        raise MlauditError(f"{ruleset.name} has entries, not packages; `mlaudit export` writes one")
    if not re.fullmatch(r"[^./\\\0][^/\\\0]*", system):
        raise MlauditError(f"the system's name {format_value(system)} must be a plain name for a folder")
    if problem := status_problem(description["status"], ruleset.system):
        raise MlauditError(f"the {problem}")
    names = unique(ruleset.benchmark(name).name for name in benchmarks)
    results = package / "results" / system / _mode_folder(mode, ruleset)
    if names:
        folders = [results / name for name in names]
        folders += [package / "benchmarks" / name / "implementations" for name in names]
    else:
        folders = [results, package / "benchmarks"]
    file = system_file(package, system, ruleset)
    made = {path for path in (file, *folders) if not os.path.lexists(path)}
    for folder in (file.parent, *folders):
        folder.mkdir(parents=True, exist_ok=True)
    if file in made:
        _write_description(file, description, ruleset)
    log_folder = results / (names[0] if names else "<benchmark>")
    return Skeleton(file, log_folder, [file, *folders], made)


def _write_description(file: Path, description: Mapping[str, Any], ruleset: Ruleset) -> None:
    required = dict.fromkeys(load_schema(ruleset.system.schema)["required"], UNFILLED)
    text = json.dumps({**required, **description}, indent=2, ensure_ascii=False) + "\n"
    with replace_file(file) as scratch:
        scratch.write_text(text, encoding="utf-8", errors="backslashreplace")


def _mode_folder(mode: str | None, ruleset: Ruleset) -> str:
    """Empty in a round without modes."""
    modes = list(ruleset.modes)
    if not mode:
        return modes[0] if modes else ""
    if mode not in modes:
        advice = f"use {join_words(modes, 'or')}" if modes else "leave out --mode"
        raise MlauditError(f"{ruleset.name} has no mode {mode}; {advice}")
    return mode
