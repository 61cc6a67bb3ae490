"""What a workload consists of, and how its parts are found.

A workload is a folder under `_workloads`, named like its benchmark:

    __init__.py      WORKLOAD, its description; imports nothing heavy
    task.py          Task(hyperparameters): data and metric, in NumPy, for every framework
    torch_model.py   Model(hyperparameters), with forward(*inputs) and loss(*batch)
    keras_model.py   build(hyperparameters) and loss(labels, outputs); optional
"""

from __future__ import annotations

import importlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from ._download import PinnedFile

Array = NDArray[Any]
Arrays = tuple[Array, ...]
Hyperparameters = Mapping[str, Any]
Metrics = dict[str, float]
Predict = Callable[..., Arrays]
"""The model in inference mode: input arrays in, output arrays out."""

DATA_SEED = 2718
"""Splits and held-out sets come from this seed, so that they are the same in every run."""


class Framework(NamedTuple):
    library: str  # also the name of the extra that installs it
    trainer: str
    model: str


FRAMEWORKS = {
    "pytorch": Framework("torch", "_torch_trainer", "torch_model"),
    "tensorflow": Framework("tensorflow", "_keras_trainer", "keras_model"),
}


class Trainer(Protocol):
    """A workload's model and its optimiser in one framework."""

    device_type: str

    def step(self, batch: Arrays, learning_rate: float) -> None: ...

    def predict(self, *inputs: Array) -> Arrays: ...

    def share(self, metrics: Metrics) -> Metrics:
        """Rank 0's metrics, on every rank."""

    def close(self) -> None: ...


class Task(Protocol):
    """A workload's data and metric."""

    train_samples: int
    eval_samples: int
    eval_inputs: Arrays

    def epoch(self, rng: np.random.Generator, predict: Predict) -> Arrays:
        """One epoch's samples, inputs first. The loop shuffles and batches them."""

    def evaluate(self, predict: Predict) -> Metrics:
        """Quality on held-out data, by log key or by the name of a metric in the target."""

    def baseline(self) -> Metrics:
        """What the trivial method in the workload's README scores."""


@dataclass(frozen=True)
class Workload:
    """What the rules leave to the implementation."""

    package: str
    batch_size: int
    learning_rates: Mapping[str, float]
    """By optimiser, at `batch_size`."""
    max_samples: int
    """A run that has not reached the target by then gives up."""
    data: PinnedFile | None = None
    libraries: tuple[str, ...] = ()
    reads_sgf: bool = False
    """Whether Task takes the path of recorded games as a second argument."""

    @property
    def name(self) -> str:
        return self.package.rpartition(".")[2]

    @property
    def folder(self) -> Path:
        return Path(__file__).with_name("_workloads") / self.name

    @property
    def frameworks(self) -> list[str]:
        return [name for name, parts in FRAMEWORKS.items() if (self.folder / f"{parts.model}.py").exists()]

    def module(self, name: str) -> ModuleType:
        return importlib.import_module(f"{self.package}.{name}")


def find_workload(benchmark: str) -> Workload:
    workload: Workload = importlib.import_module(f"{__package__}._workloads.{benchmark}").WORKLOAD
    return workload
