"""The configurations of a sweep, and the order of their runs."""

import functools
import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from mlaudit import MlauditError
from mlaudit.toolkit import suggest

from .._define.lookup import find_workload
from .._define.suite import choose_ruleset, load_rules
from .._jobs.hyperparameters import options_of
from .._jobs.job import Job
from .._jobs.plan import plan_job

MOST_CONFIGURATIONS = 100
_OF_THE_JOB = ("framework", "processes", "threads")  # every other setting is a hyperparameter

Point = tuple[Any, ...]
"""One value for each varied setting."""


@dataclass(frozen=True)
class Grid:
    keys: tuple[str, ...]
    jobs: dict[Point, Job]
    """The baseline comes first."""
    impossible: dict[Point, str]
    """Combinations that cannot run, and why."""

    @property
    def baseline(self) -> Point:
        return next(iter(self.jobs))

    @property
    def baseline_job(self) -> Job:
        return self.jobs[self.baseline]

    @property
    def benchmark(self) -> str:
        return self.baseline_job.benchmark

    def label(self, point: Point) -> str:
        return " ".join(f"{key}={value}" for key, value in zip(self.keys, point, strict=True))

    def single_changes(self, point: Point) -> list[Point]:
        """Each of the point's changes to the baseline, made alone."""
        base = self.baseline
        return [(*base[:n], value, *base[n + 1 :]) for n, value in enumerate(point) if value != base[n]]

    def schedule(self, seeds: int) -> Iterator[tuple[Point, int]]:
        """A round for each seed, every other one backwards, so that a drift in speed hits all alike."""
        for seed in range(seeds):
            points = reversed(self.jobs) if seed % 2 else iter(self.jobs)
            for point in points:
                yield point, seed


def settings_of(job: Job) -> dict[str, Any]:
    """Under the keys that its logs use."""
    return {**job._binding, **{key: getattr(job, key) for key in _OF_THE_JOB}}


def plan_grid(
    benchmark: str,
    varied: Sequence[tuple[str, Sequence[Any]]],
    fixed: Sequence[tuple[str, Any]] = (),
    *,
    ruleset: str | None = None,
    inputs: Mapping[str, str] | None = None,
) -> Grid:
    """Leaves out a combination that cannot run, but refuses a value that runs in none."""
    named = [key for key, _ in (*varied, *fixed)]
    for key in named:
        if named.count(key) > 1:
            raise MlauditError(f"{key} is given more than once; list all its values in one --vary")
    if (size := math.prod(len(values) for _, values in varied)) > MOST_CONFIGURATIONS:
        raise MlauditError(f"the grid has {size} configurations, but may have at most {MOST_CONFIGURATIONS}")

    first = {**dict(fixed), **{key: values[0] for key, values in varied}}
    workload = find_workload(benchmark)
    rules = load_rules(workload, choose_ruleset([workload], ruleset)).benchmark(workload.name)
    known = [*options_of(workload, rules), *_OF_THE_JOB]
    for key in named:
        if key not in known:
            raise MlauditError(f"{workload.name} has no setting {key}; {suggest(key, known)}")
    plan = functools.partial(_job, benchmark, ruleset=ruleset, inputs=inputs)
    plan(first)  # nothing can be compared without the baseline

    grid = Grid(tuple(key for key, _ in varied), {}, {})
    for point in itertools.product(*(values for _, values in varied)):
        try:
            grid.jobs[point] = plan(first | dict(zip(grid.keys, point, strict=True)))
        except MlauditError as error:
            grid.impossible[point] = str(error)
    for point, reason in grid.impossible.items():
        for axis, value in enumerate(point):
            if value not in [possible[axis] for possible in grid.jobs]:
                raise MlauditError(f"{grid.label(point)} cannot run: {reason}")
    return grid


def _job(benchmark: str, settings: Mapping[str, Any], **options: Any) -> Job:
    hyperparameters = dict(settings)
    options |= {key: hyperparameters.pop(key) for key in _OF_THE_JOB if key in settings}
    # The closed division fixes most of what is worth varying.
    return plan_job(benchmark, division="open", hyperparameters=hyperparameters, **options)
