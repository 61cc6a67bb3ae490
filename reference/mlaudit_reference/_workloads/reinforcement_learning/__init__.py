"""Go on a small board, learnt by self-play with tree search."""

from pathlib import Path

from mlaudit_reference import Count, Recipe

from ..common import WIDTH, InPyTorch

SIZE = 5
POINTS = PASS = SIZE * SIZE
MOVES = POINTS + 1


class ReinforcementLearning(InPyTorch):
    name = "reinforcement_learning"
    recipes = {
        "mini-2.0": Recipe(
            batch_size=64, learning_rates={"adam": {64: 0.006, 128: 0.006}}, max_samples=150_000
        )
    }
    options = {"model_width": WIDTH, "search_simulations": Count(at_most=4096)}
    libraries = ("sgfmill.sgf",)
    inputs = ("sgf",)

    def check_input(self, name: str, path: Path) -> None:
        from .records import read_records

        read_records(path)
