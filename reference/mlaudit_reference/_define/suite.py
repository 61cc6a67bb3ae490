"""The rules that a workload trains under."""

import json
import os
from collections.abc import Sequence
from pathlib import Path

import yaml

import mlaudit
import mllog
from mlaudit import MlauditError
from mlaudit.toolkit import join_words

from .files import write_whole
from .lookup import source_file
from .workload import Workload

SUITE_KEY = mllog.constants.SUITE
"""Where the rules fix it, it tells their logs from those of another version with the same benchmarks."""
CURRENT_SUITE = "mini-2.0"
RETIRED_SUITE = "mini-1.0"
"""Its logs are still checked, but the bundled workloads have no recipe for it."""


def choose_ruleset(workloads: Sequence[Workload], wanted: str | os.PathLike[str] | None) -> str:
    """A key of all these workloads' recipes: the one that `wanted` means, or else the first."""
    shared = [key for key in workloads[0].recipes if all(key in each.recipes for each in workloads)]
    for key in shared:
        if wanted is None or os.fspath(wanted) == key:
            return key
        if Path(wanted).resolve() == _file(workloads[0], key).resolve():
            return key
    offers = "; ".join(f"{each.name} has {join_words(each.recipes)}" for each in workloads)
    if wanted is None:
        raise MlauditError(f"these workloads have no ruleset in common, so run them one by one: {offers}")
    if wanted == RETIRED_SUITE:
        raise MlauditError(
            f"{RETIRED_SUITE} is no longer trained: {offers}. Leave out the ruleset, and train into a new "
            "folder or system. `mlaudit check` still scores old logs, and `mlaudit sweep --no-train` shows "
            "an old sweep"
        )
    raise MlauditError(f"there is no recipe for the ruleset {wanted}: {offers}")


def load_rules(workload: Workload, key: str) -> mlaudit.Ruleset:
    recipe = workload.recipes.get(key)
    if recipe and recipe.rules is not None:
        _write_rule_file(workload, key)
    elif key in mlaudit.ruleset_names():
        return mlaudit.load_ruleset(key)
    file = _file(workload, key)
    return mlaudit.load_ruleset(file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file)


def suite_of(rules: mlaudit.Benchmark) -> str | None:
    return rules.fixed_values().get(SUITE_KEY)


def _file(workload: Workload, key: str) -> Path:
    return source_file(workload).parent / key


def _write_rule_file(workload: Workload, key: str) -> None:
    """The checker runs no code, so it needs a file. Reference points count once they lie beside that."""
    file = _file(workload, key)
    if file.suffix not in (".yaml", ".yml"):
        raise MlauditError(f"a recipe with `rules` is named for their file: change {key} to {key}.yaml")
    points = file.with_suffix(".json")
    document = {
        "extends": CURRENT_SUITE,
        "inherit_benchmarks": False,
        "title": file.stem,
        **({"reference": points.name} if points.exists() else {}),
        "common": {SUITE_KEY: {"equals": file.stem}},
        "benchmarks": {workload.name: workload.recipes[key].rules},
    }
    header = f"# mlaudit writes this file from the recipe of {workload.name}. Change the rules there.\n"
    try:
        plain = json.loads(json.dumps(document))  # tuples become lists
    except TypeError as error:
        raise MlauditError(f"the rules of {workload.name} must be plain data: {error}") from error
    content = (header + yaml.safe_dump(plain, sort_keys=False, default_flow_style=None)).encode()
    stored = file.read_bytes() if file.exists() else header.encode()
    if header.strip().encode() not in stored:
        raise MlauditError(
            f"{file} was not written for {workload.name}, and is kept: rename it, or the recipe"
        )
    if stored != content:
        write_whole(file, content)
