"""Boosted trees that pick the first and the last word of the answer from lexical features."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from sklearn.ensemble import HistGradientBoostingClassifier
from training_data import draw_epochs

from mlaudit_reference import Array, Arrays, Predict, Task
from mlaudit_reference._workloads.question_answering import LONGEST_ANSWER
from mlaudit_reference._workloads.text import PAD

NEIGHBOURS = 2
DISTANCES = 2  # the features that are numbers and not words


def features(stories: Array, questions: Array) -> Array:
    """For each word: how many words and sentences it is from one of the question, and the words around."""
    places = np.arange(stories.shape[1])
    matches = (stories[:, :, None] == questions[:, None]).any(2) & (stories != PAD)
    nearest = np.where(matches[:, None], abs(places[:, None] - places), len(places)).argmin(2)
    full_stop = stories[0][stories[0] != PAD][-1]
    sentences = np.cumsum(stories == full_stop, 1)
    padded = np.pad(stories, [(0, 0), (NEIGHBOURS, NEIGHBOURS)], constant_values=PAD)
    columns = [
        places - nearest,
        sentences - np.take_along_axis(sentences, nearest, 1),
        sliding_window_view(padded, 2 * NEIGHBOURS + 1, axis=1),
        questions[:, None].repeat(len(places), 1),
    ]
    return np.dstack(columns)[stories != PAD]


def boosted_trees(task: Task) -> Predict:
    stories, questions, *ends = draw_epochs(task)
    table, places = features(stories, questions), np.arange(stories.shape[1])
    models = [
        HistGradientBoostingClassifier(
            categorical_features=np.arange(table.shape[1]) >= DISTANCES, l2_regularization=1, random_state=0
        ).fit(table, (places == end[:, None])[stories != PAD])
        for end in ends
    ]

    def predict(stories: Array, questions: Array) -> Arrays:
        first, last = scores = np.full((2, *stories.shape), -np.inf)
        scores[:, stories != PAD] = [
            model.decision_function(features(stories, questions)) for model in models
        ]
        lengths = places - places[:, None] + 1
        spans = np.where(
            (lengths > 0) & (lengths <= LONGEST_ANSWER), first[..., None] + last[:, None], -np.inf
        )
        return np.divmod(spans.reshape(len(stories), -1).argmax(1), len(places))

    return predict


METHODS = {"boosted trees on lexical features": boosted_trees}
