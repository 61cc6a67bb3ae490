"""Boxes and masks of handwritten digits in cluttered scenes."""

from pathlib import Path
from typing import Any

from mlaudit_reference import Hyperparameters, Recipe, Task, Workload

from ..common import WIDTH
from ..mnist import MNIST

CANVAS, MOST_OBJECTS, CLASSES, MASK_SIZE = 48, 3, 10, 14


class ObjectDetection(Workload):
    name = "object_detection"
    recipes = {
        "mini-1.0": Recipe(batch_size=32, learning_rates={"adam": 0.01}, max_samples=100_000),
        "mini-2.0": Recipe(
            batch_size=32, learning_rates={"adam": {32: 0.02, 64: 0.025}}, max_samples=100_000
        ),
    }
    options = {"model_width": WIDTH}
    libraries = ("pycocotools", "requests")

    def prepare(self) -> list[Path]:
        return [MNIST.fetch()]

    def task(self, hyperparameters: Hyperparameters) -> Task:
        from . import task

        return task.Task(hyperparameters)

    def torch_model(self, hyperparameters: Hyperparameters) -> Any:
        from .torch_model import Model

        return Model(hyperparameters)
