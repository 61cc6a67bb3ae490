"""Bidirectional attention flow on generated stories, with spans as answers."""

from mlaudit_reference import Recipe

from ..common import WIDTH, InPyTorch

VOCABULARY_SIZE, STORY_LENGTH, QUESTION_LENGTH, LONGEST_ANSWER = 80, 40, 6, 3


class QuestionAnswering(InPyTorch):
    name = "question_answering"
    recipes = {
        "mini-2.0": Recipe(
            batch_size=32, learning_rates={"adam": {32: 0.016, 64: 0.016}}, max_samples=100_000
        )
    }
    options = {"model_width": WIDTH}
    libraries = ("torchmetrics",)
