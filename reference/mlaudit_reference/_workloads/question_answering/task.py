"""Generated stories and questions, and SQuAD's F1 over the words of the answer."""

import numpy as np
from torchmetrics.functional.text import squad

from mlaudit_reference import Arrays, Hyperparameters, Metrics, Predict

from ..text import Vocabulary, generate_split
from . import QUESTION_LENGTH, STORY_LENGTH, VOCABULARY_SIZE
from .stories import Example, example


def _encode(vocabulary: Vocabulary, examples: list[Example]) -> Arrays:
    stories, questions, firsts, lasts = zip(*examples, strict=True)
    return (
        vocabulary.encode(stories, STORY_LENGTH),
        vocabulary.encode(questions, QUESTION_LENGTH),
        np.array(firsts, np.int64),
        np.array(lasts, np.int64),
    )


class Task:
    train_samples, eval_samples = 10_000, 300

    def __init__(self, hyperparameters: Hyperparameters) -> None:
        examples, self._held_out = generate_split(example, self.train_samples, self.eval_samples)
        vocabulary = Vocabulary((item.story + item.question for item in examples), VOCABULARY_SIZE)
        self._training = _encode(vocabulary, examples)
        self.eval_inputs = _encode(vocabulary, self._held_out)[:2]

    def epoch(self, rng: np.random.Generator, predict: Predict) -> Arrays:
        return self._training

    def evaluate(self, predict: Predict) -> Metrics:
        firsts, lasts = predict(*self.eval_inputs)
        given, right = [], []
        for number, (item, first, last) in enumerate(zip(self._held_out, firsts, lasts, strict=True)):
            answer = " ".join(item.story[item.first : item.last + 1])
            given.append({"id": str(number), "prediction_text": " ".join(item.story[first : last + 1])})
            right.append({"id": str(number), "answers": {"text": [answer]}})
        return {"eval_accuracy": float(squad(given, right)["f1"]) / 100}  # type: ignore[arg-type]
