"""ResNet-8 on handwritten digits."""

from pathlib import Path
from typing import Any

from mlaudit_reference import Hyperparameters, Recipe, Task, Workload

from ..common import FRACTION, WIDTH
from ..mnist import MNIST


class ImageClassification(Workload):
    name = "image_classification"
    recipes = {
        "mini-1.0": Recipe(batch_size=64, learning_rates={"sgd": 0.1, "adam": 0.006}, max_samples=200_000),
        "mini-2.0": Recipe(
            batch_size=64, learning_rates={"sgd": {64: 0.15, 256: 0.3}, "adam": 0.006}, max_samples=200_000
        ),
    }
    options = {"model_width": WIDTH, "stochastic_depth": FRACTION}
    libraries = ("requests",)

    def prepare(self) -> list[Path]:
        return [MNIST.fetch()]

    def task(self, hyperparameters: Hyperparameters) -> Task:
        from . import task

        return task.Task(hyperparameters)

    def torch_model(self, hyperparameters: Hyperparameters) -> Any:
        from .torch_model import Model

        return Model(hyperparameters)

    def keras_model(self, hyperparameters: Hyperparameters) -> tuple[Any, Any, Any]:
        from .keras_model import build, labels, loss

        return build(hyperparameters), loss, labels
