"""Turns a user's wishes into a job, or refuses them before any time is spent."""

import dataclasses
import importlib.util
import math
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import mlaudit
from mlaudit import MlauditError

from .._define.interfaces import FRAMEWORKS
from .._define.lookup import find_workload, is_bundled, locate
from .._define.optimisation import ACCUMULATION
from .._define.options import Choice, Count
from .._define.suite import choose_ruleset, load_rules, suite_of
from .._define.workload import Workload
from .gpus import has_bf16
from .hyperparameters import settle_hyperparameters
from .job import Job
from .team import Team


def plan_job(
    benchmark: str | os.PathLike[str],
    *,
    framework: str = "pytorch",
    division: str = "closed",
    hyperparameters: Mapping[str, Any] | None = None,
    processes: int = 1,
    threads: int = 1,
    latency: bool = False,
    cost_per_hour: float | None = None,
    org: str = "local",
    system: str | None = None,
    ruleset: str | os.PathLike[str] | None = None,
    inputs: Mapping[str, str | os.PathLike[str]] | None = None,
) -> Job:
    """The reference's settings for a benchmark, with these changes.

    Args:
        benchmark: a workload, as `find_workload` takes it.
        hyperparameters: overrides, by log key, such as `global_batch_size`, `opt_name`, `precision` and
            `stochastic_depth`. The learning rate follows the optimiser and the batch size unless it is given.
        processes: data-parallel processes under torchrun, which share the global batch.
        threads: CPU threads of each process.
        latency: whether to measure one-item inference after the clock stops.
        cost_per_hour: the machine's price in USD, for the cost of inference.
        ruleset: one of the workload's recipes; by default its first.
        inputs: paths by name. Those that the workload does not take are left out.

    Raises:
        HyperparameterError: the division's rules forbid a value.
        MlauditError: the workload cannot run like this, or a library is missing.
    """
    workload = find_workload(benchmark)
    recipe = choose_ruleset([workload], ruleset)
    rules = load_rules(workload, recipe)
    own_rules = rules.benchmark(workload.name)
    Choice(one_of=("closed", "open")).require("the division", division)
    Choice(one_of=tuple(workload.frameworks)).require(f"the framework of {workload.name}", framework)
    values = settle_hyperparameters(
        workload, workload.recipes[recipe], own_rules, division, hyperparameters or {}
    )
    is_precision_free = "precision" not in {**own_rules.fixed_values(), **(hyperparameters or {})}
    if workload.recipes[recipe].prefers_bf16 and is_precision_free and has_bf16(framework):
        values["precision"] = "bf16"
    logged = {**values, **workload.derived(values)}
    # Reference points are made from runs at batch sizes that have none yet.
    planned = mlaudit.plan(
        rules, workload.name, division=division, settings=logged, complete=True, rcp_bypass=True
    )
    planned.require_legal()

    _require_even_shares(values, processes, framework)
    Count(at_most=1024).require("the number of threads", threads)
    if cost_per_hour is not None and not 0 <= cost_per_hour < math.inf:
        raise MlauditError(f"the cost per hour is {cost_per_hour}, but must be a price of 0 or more")
    if not system:
        suite = suite_of(own_rules)
        system = f"{suite}-{framework}-{division}" if suite else f"{framework}-{division}"
    for name in (org, system):
        if not re.fullmatch(r"\w[\w.+-]{0,99}", name):
            raise MlauditError(f"{name!r} cannot name a folder: use up to 100 letters, digits and . _ + -")
    _require_libraries(workload, framework)

    return Job(
        benchmark=own_rules.name,
        framework=framework,
        division=division,
        hyperparameters=values,
        processes=processes,
        threads=threads,
        latency=latency,
        cost_per_hour=cost_per_hour,
        org=org,
        system=system,
        workload=None if is_bundled(workload) else locate(benchmark),
        ruleset=recipe,
        inputs=_checked_inputs(workload, inputs or {}),
        chosen=sorted(hyperparameters or {}),
    )


def plan_for_team(team: Team, benchmark: str, *, processes: int = 1, **options: Any) -> Job:
    """`plan_job`, with a process for each command that torchrun has started."""
    if team.size == 1:
        return plan_job(benchmark, processes=processes, **options)
    if processes not in (1, team.size):
        raise MlauditError(
            f"torchrun has started {team.size} processes, not {processes}: "
            "leave their number to its --nnodes and --nproc-per-node"
        )
    return dataclasses.replace(plan_job(benchmark, processes=team.size, **options), nodes=team.nodes)


def _require_even_shares(values: Mapping[str, Any], processes: int, framework: str) -> None:
    Count(at_most=1024).require("the number of processes", processes)
    if processes > 1 and framework != "pytorch":
        raise MlauditError("several processes need torchrun: use the framework pytorch")
    size, steps = values["global_batch_size"], values.get(ACCUMULATION, 1)
    if size % processes:
        raise MlauditError(f"{processes} processes cannot share global_batch_size {size} evenly")
    share = size // processes
    if share % steps:
        raise MlauditError(
            f"{ACCUMULATION} is {steps}, which does not divide the {share} samples of a process"
        )


def _checked_inputs(workload: Workload, given: Mapping[str, str | os.PathLike[str]]) -> dict[str, str]:
    paths = {name: os.path.abspath(path) for name, path in given.items() if path and name in workload.inputs}
    for name, path in paths.items():
        workload.check_input(name, Path(path))
    return paths


def _require_libraries(workload: Workload, framework: str) -> None:
    library = FRAMEWORKS[framework].library
    needed = dict.fromkeys(name.partition(".")[0] for name in (library, *workload.libraries))
    if missing := [name for name in needed if not importlib.util.find_spec(name)]:
        advice = ", which is not installed"
        if is_bundled(workload) or library in missing:
            install = f'`pip install ".[{library}]"`'
            advice = f": install mlaudit's extra {library}, with {install} in a clone of the project"
        raise MlauditError(f"{workload.name} needs {', '.join(missing)}{advice}")
