"""Go on a small board, learnt by self-play with tree search."""

from pathlib import Path
from typing import Any

from mlaudit_reference import Count, Hyperparameters, Recipe, Task, Workload

from ..common import WIDTH

SIZE = 5
POINTS = PASS = SIZE * SIZE
MOVES = POINTS + 1


class ReinforcementLearning(Workload):
    name = "reinforcement_learning"
    recipes = {
        "mini-1.0": Recipe(batch_size=64, learning_rates={"adam": 0.006}, max_samples=150_000),
        "mini-2.0": Recipe(
            batch_size=64, learning_rates={"adam": {64: 0.006, 128: 0.006}}, max_samples=150_000
        ),
    }
    options = {"model_width": WIDTH, "search_simulations": Count(at_most=4096)}
    libraries = ("sgfmill",)
    inputs = ("sgf",)

    def prepare(self) -> list[Path]:
        return []

    def check_input(self, name: str, path: Path) -> None:
        from .records import read_records

        read_records(path)

    def task(self, hyperparameters: Hyperparameters, **inputs: Path) -> Task:
        from . import task

        return task.Task(hyperparameters, **inputs)

    def torch_model(self, hyperparameters: Hyperparameters) -> Any:
        from .torch_model import Model

        return Model(hyperparameters)
