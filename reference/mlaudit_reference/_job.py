"""One run's settings, and how it ended."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from ._workload import Workload, find_workload

RULESET = "mini-1.0"


@dataclass(frozen=True, kw_only=True)
class Job:
    """Everything that decides a run, but for its seed. Get one from `plan_job`, which checks it."""

    benchmark: str
    framework: str
    division: str
    hyperparameters: dict[str, Any]
    processes: int
    threads: int
    latency: bool
    cost_per_hour: float | None
    sgf: str | None
    org: str
    system: str

    @property
    def _workload(self) -> Workload:
        return find_workload(self.benchmark)


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """What a finished run's log says."""

    converged: bool
    seed: int
    seconds: float
    samples: int
    quality: dict[str, float]
    """The last evaluation's metrics."""
    latency_ms: dict[str, float]
    """The mean, median and p99, where the job asked for them and the run converged."""
