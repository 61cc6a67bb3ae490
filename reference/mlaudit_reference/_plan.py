"""Turns a user's wishes into a job, or refuses them before any time is spent."""

from __future__ import annotations

import importlib.util
import math
import os
import re
from collections.abc import Mapping
from typing import Any

import mlaudit
from mlaudit import MlauditError

from ._job import RULESET, Job
from ._workload import FRAMEWORKS, Workload, find_workload

_CHOICES = {"opt_name": ("adam", "sgd"), "precision": ("bf16", "fp32")}
_FRACTIONS = ("dropout", "stochastic_depth")
_LARGEST = {
    "global_batch_size": 65_536,
    "model_width": 1024,
    "negatives_per_positive": 100,
    "search_simulations": 4096,
}
_WIDTH_STEP = 4


def plan_job(
    benchmark: str,
    *,
    framework: str = "pytorch",
    division: str = "closed",
    hyperparameters: Mapping[str, Any] | None = None,
    processes: int = 1,
    threads: int = 1,
    latency: bool = False,
    cost_per_hour: float | None = None,
    sgf: str | os.PathLike[str] | None = None,
    org: str = "local",
    system: str | None = None,
) -> Job:
    """The reference's settings for a benchmark, with these changes.

    Args:
        hyperparameters: overrides, by log key, such as `global_batch_size`, `opt_name`, `precision` and
            `stochastic_depth`. The learning rate follows the optimiser and the batch size unless it is given.
        processes: data-parallel processes under torchrun, which share the global batch.
        threads: CPU threads of each process.
        latency: whether to measure one-item inference after the clock stops.
        cost_per_hour: the machine's price in USD, for the cost of inference.
        sgf: recorded games for the Go workload, a file or a folder.

    Raises:
        HyperparameterError: the division's rules forbid a value.
        MlauditError: the workload cannot run like this, or a library is missing.
    """
    rules = mlaudit.load_ruleset(RULESET).benchmark(benchmark)
    workload = find_workload(rules.name)
    _require_choice("the division", division, ("closed", "open"))
    _require_choice(f"the framework of {rules.name}", framework, tuple(workload.frameworks))
    values = _hyperparameters(workload, rules.fixed_values(), hyperparameters or {})
    # Reference points are made from runs at batch sizes that have none yet.
    planned = mlaudit.plan(
        RULESET, rules.name, division=division, settings=values, complete=True, rcp_bypass=True
    )
    planned.require_legal()

    require_count("the number of processes", processes, 1024)
    require_count("the number of threads", threads, 1024)
    if processes > 1 and framework != "pytorch":
        raise MlauditError("several processes need torchrun: use the framework pytorch")
    if values["global_batch_size"] % processes:
        raise MlauditError(
            f"{processes} processes cannot share global_batch_size {values['global_batch_size']} evenly"
        )
    if cost_per_hour is not None and not 0 <= cost_per_hour < math.inf:
        raise MlauditError(f"the cost per hour is {cost_per_hour}, but must be a price of 0 or more")
    system = system or f"{framework}-{division}"
    for name in (org, system):
        if not re.fullmatch(r"\w[\w.+-]{0,99}", name):
            raise MlauditError(f"{name!r} cannot name a folder: use up to 100 letters, digits and . _ + -")
    _require_libraries(workload, framework)

    records = None
    if sgf is not None and workload.reads_sgf:
        records = os.path.abspath(sgf)
        workload.module("records").read_records(records)
    return Job(
        benchmark=rules.name,
        framework=framework,
        division=division,
        hyperparameters=values,
        processes=processes,
        threads=threads,
        latency=latency,
        cost_per_hour=cost_per_hour,
        sgf=records,
        org=org,
        system=system,
    )


def _hyperparameters(
    workload: Workload, fixed: dict[str, Any], overrides: Mapping[str, Any]
) -> dict[str, Any]:
    values = {
        "global_batch_size": workload.batch_size,
        "opt_base_learning_rate": None,
        "precision": "fp32",
        "max_samples": workload.max_samples,
        **fixed,
    }
    for key, value in overrides.items():
        if key not in values:
            raise MlauditError(
                f"{workload.name} has no hyperparameter {key}; it has {', '.join(sorted(values))}"
            )
        _require_sensible(key, value)
        values[key] = value
    if values["opt_base_learning_rate"] is None:
        if (rate := workload.learning_rates.get(values["opt_name"])) is None:
            raise MlauditError(
                f"{workload.name} has no tuned learning rate for {values['opt_name']}: "
                "set opt_base_learning_rate too"
            )
        values["opt_base_learning_rate"] = round(
            rate * math.sqrt(values["global_batch_size"] / workload.batch_size), 8
        )
    return values


def _require_sensible(key: str, value: Any) -> None:
    """The limits of the code, which hold in the open division too."""
    if key in _CHOICES:
        _require_choice(key, value, _CHOICES[key])
    elif key in _FRACTIONS:
        if type(value) not in (int, float) or not 0 <= value < 1:
            raise MlauditError(f"{key} is {value!r}, but must be at least 0 and below 1")
    elif key == "opt_base_learning_rate":
        if type(value) not in (int, float) or not 0 < value <= 1000:
            raise MlauditError(f"{key} is {value!r}, but must be above 0 and at most 1000")
    else:
        require_count(key, value, _LARGEST.get(key, 10**12))
        if key == "model_width" and value % _WIDTH_STEP:
            raise MlauditError(f"{key} is {value}, but must be a multiple of {_WIDTH_STEP}")


def _require_choice(what: str, value: Any, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise MlauditError(f"{what} must be {' or '.join(choices)}, not {value!r}")


def require_count(what: str, value: Any, most: int) -> None:
    if type(value) is not int or not 1 <= value <= most:
        raise MlauditError(f"{what} is {value!r}, but must be a whole number from 1 to {most}")


def _require_libraries(workload: Workload, framework: str) -> None:
    library = FRAMEWORKS[framework].library
    needed = (library, *workload.libraries, *(["requests"] if workload.data else []))
    if missing := [name for name in needed if not importlib.util.find_spec(name)]:
        raise MlauditError(
            f"{workload.name} needs {', '.join(missing)}: install mlaudit's extra {library}, "
            f'with `pip install ".[{library}]"` in a clone of the project'
        )
