"""A Transformer on generated English and German sentences."""

from pathlib import Path
from typing import Any

from mlaudit_reference import Hyperparameters, Recipe, Task, Workload

from ..common import FRACTION, WIDTH

VOCABULARY_SIZE, SENTENCE_LENGTH = 160, 16


class Translation(Workload):
    name = "translation"
    recipes = {
        "mini-1.0": Recipe(batch_size=32, learning_rates={"adam": 0.005}, max_samples=150_000),
        "mini-2.0": Recipe(
            batch_size=32, learning_rates={"adam": {32: 0.01, 64: 0.012}}, max_samples=150_000
        ),
    }
    options = {"model_width": WIDTH, "dropout": FRACTION}
    libraries = ("sacrebleu",)

    def prepare(self) -> list[Path]:
        return []

    def task(self, hyperparameters: Hyperparameters) -> Task:
        from . import task

        return task.Task(hyperparameters)

    def torch_model(self, hyperparameters: Hyperparameters) -> Any:
        from .torch_model import Model

        return Model(hyperparameters)
