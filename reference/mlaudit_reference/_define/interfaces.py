"""What the shared loop asks of a workload's data, and of a framework."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Arrays = tuple[Array, ...]
Hyperparameters = Mapping[str, Any]
Metrics = dict[str, float]
Predict = Callable[..., Arrays]
"""The model in inference mode: input arrays in, output arrays out."""


class Task(Protocol):
    """A workload's data and metric, in NumPy, for every framework."""

    train_samples: int
    eval_samples: int
    eval_inputs: Arrays
    """Held-out inputs, on which latency is measured."""

    def epoch(self, rng: np.random.Generator, predict: Predict) -> Arrays:
        """One epoch's samples, inputs first. The loop shuffles and batches them."""

    def evaluate(self, predict: Predict) -> Metrics:
        """Quality on held-out data, by log key or by the name of a metric in the target."""


class Trainer(Protocol):
    """A workload's model and its optimiser in one framework."""

    device_type: str
    model: Any
    optimiser: Any

    def distribute(self) -> None:
        """From now on, `step` averages the gradients of all ranks."""

    def step(self, batch: Arrays, learning_rate: float) -> None: ...

    def predict(self, *inputs: Array) -> Arrays: ...

    def share(self, metrics: Metrics) -> Metrics:
        """Rank 0's metrics, on every rank."""

    def close(self) -> None: ...


class Framework(NamedTuple):
    library: str  # also the name of the extra that installs it
    trainer: str  # a module of _train
    observer: str  # likewise
    model: str  # the workload's method


FRAMEWORKS = {
    "pytorch": Framework("torch", "torch_trainer", "watch.torch_observer", "torch_model"),
    "tensorflow": Framework("tensorflow", "keras_trainer", "watch.keras_observer", "keras_model"),
}
