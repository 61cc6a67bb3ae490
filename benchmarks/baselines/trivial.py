"""The metrics of a trivial method on each task, by the benchmark's name."""

import numpy as np

from mlaudit_reference._workloads.common import DATA_SEED
from mlaudit_reference._workloads.object_detection import CLASSES, MOST_OBJECTS
from mlaudit_reference._workloads.recommendation import MOVIES
from mlaudit_reference._workloads.reinforcement_learning import MOVES
from mlaudit_reference._workloads.text import END
from mlaudit_reference._workloads.translation import VOCABULARY_SIZE


def image_classification(task):
    """The class whose mean image is nearest."""
    means = np.stack([task._images[task._labels == digit].mean(0) for digit in range(10)])
    return task.evaluate(lambda images: (-np.square(images[:, None] - means).sum((2, 3)),))


def object_detection(task):
    """The true boxes and masks, with classes guessed at random."""
    boxes, classes, masks = task._objects
    rng, shape = np.random.default_rng(DATA_SEED), (task.eval_samples, MOST_OBJECTS)
    guesses = np.where(classes >= 0, rng.integers(CLASSES, size=shape), -1)
    return task.evaluate(lambda images: (boxes, guesses, masks, rng.random(shape)))


def question_answering(task):
    """Two neighbouring words of the story, picked at random."""
    firsts = np.random.default_rng(DATA_SEED).integers([len(item.story) - 1 for item in task._held_out])
    return task.evaluate(lambda stories, questions: (firsts, firsts + 1))


def recommendation(task):
    """The most often rated movies first."""
    popularity = np.bincount(task._movies, minlength=MOVIES)
    return task.evaluate(lambda users, movies: (popularity[movies],))


def reinforcement_learning(task):
    """Random play."""
    rng = np.random.default_rng(DATA_SEED + 1)
    return task.evaluate(lambda planes: (rng.random((len(planes), MOVES)),))


def sentiment_analysis(task):
    """Always the more frequent class."""
    return task.evaluate(lambda tokens: (np.tile(np.bincount(task._labels), (len(tokens), 1)),))


def speech_recognition(task):
    """Always the same three digits."""
    return task.evaluate(lambda frames: (np.tile(np.eye(3), (len(frames), 1, 1)),))


def translation(task):
    """Word for word, each English word replaced by the German one with the highest Dice coefficient."""
    english, german = (
        np.eye(VOCABULARY_SIZE, dtype=bool)[rows].any(1).astype(float)
        for rows in (task._sources, task._targets)
    )
    dice = english.T @ german / (english.sum(0)[:, None] + german.sum(0) + 1)
    dice[:, : END + 1] = dice[: END + 1] = 0  # padding and markers are not words
    return task.evaluate(lambda sources: (dice.argmax(1)[sources],))


def llama_pretraining(task):
    """Each token as often as in training, with add-one smoothing."""
    counts = np.bincount(task._training.ravel(), minlength=task.eval_inputs[0].max() + 1) + 1
    return task.evaluate(lambda tokens: (-np.log(counts[tokens[:, 1:]] / counts.sum()),))


lora_finetuning = llama_pretraining
