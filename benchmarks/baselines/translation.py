"""Example-based translation: take the nearest training pair, and translate its words anew in their places."""

import numpy as np
from ngrams import KneserNey
from scipy.spatial.distance import cdist
from training_data import draw_epochs

from mlaudit_reference import Array, Predict, Task
from mlaudit_reference._workloads.text import END, PAD, START
from mlaudit_reference._workloads.translation import VOCABULARY_SIZE

ORDER, BEAM = 4, 20
LEAST_PROBABILITY = 0.01
KEEPING_BONUS = 2  # in nats, for a word of the example that stays


def ibm_model_1(sources: Array, targets: Array) -> Array:
    """P(target word | source word). The source's padding serves as the empty word."""
    english, german = (np.eye(VOCABULARY_SIZE)[rows].sum(1) for rows in (sources, targets))
    english[:, PAD], german[:, : END + 1] = 1, 0
    table = np.ones((VOCABULARY_SIZE, VOCABULARY_SIZE))
    for _ in range(20):
        table *= english.T @ (german / (english @ table + 1e-12))
        table /= table.sum(1, keepdims=True) + 1e-12
    return table


def word_distances(sources: Array) -> Array:
    """Words are near if they have the same neighbours (Hellinger distance)."""
    pairs = np.zeros((VOCABULARY_SIZE, VOCABULARY_SIZE))
    np.add.at(pairs, (sources, np.roll(sources, 1, 1)), 1)
    neighbours = np.hstack([pairs, pairs.T])
    profiles = np.sqrt(neighbours / np.maximum(neighbours.sum(1, keepdims=True), 1))
    return cdist(profiles, profiles)


def example_based(task: Task) -> Predict:
    sources, targets = draw_epochs(task)
    dictionary, distances = ibm_model_1(sources, targets), word_distances(sources)
    language_model = KneserNey(np.insert(targets, 0, START, 1), VOCABULARY_SIZE, ORDER)
    repeated = sources[:, :, None] == sources[:, None]

    def translate(source: Array) -> Array:
        # A word that the example repeats could not be replaced by two different ones.
        ambiguous = (repeated & (source[:, None] != source)).any((1, 2))
        nearest = np.lexsort((distances[source, sources].sum(1), ambiguous))[0]
        example, beams, scores = sources[nearest], np.array([[START]]), np.zeros(1)
        for word in targets[nearest]:
            origin = source[dictionary[example, word].argmax()]
            options = np.flatnonzero(dictionary[origin] > LEAST_PROBABILITY)
            if word <= END or origin == PAD or not len(options):
                options = np.array([word])
            beams = np.column_stack([beams.repeat(len(options), 0), np.tile(options, len(beams))])
            scores = scores.repeat(len(options)) + KEEPING_BONUS * (beams[:, -1] == word)
            scores += np.log(language_model.probabilities(beams[:, -ORDER:])[:, -1])
            scores += np.log(dictionary[origin, beams[:, -1]] + LEAST_PROBABILITY)
            best = np.argsort(-scores)[:BEAM]
            beams, scores = beams[best], scores[best]
        return beams[0, 1:]

    return lambda sources: (np.stack([translate(source) for source in sources]),)


METHODS = {"nearest example, IBM Model 1 dictionary, 4-gram language model": example_based}
