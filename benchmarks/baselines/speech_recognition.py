"""Whole-word hidden Markov models, trained like the network on utterances without word boundaries."""

import numpy as np
from scipy import ndimage
from sklearn.mixture import GaussianMixture
from training_data import draw_epochs

from mlaudit_reference import Array, Arrays, Predict, Task
from mlaudit_reference._workloads.speech_recognition import BLANK

WORDS, STATES_PER_WORD = BLANK, 5
STATES = WORDS * STATES_PER_WORD
GAUSSIANS_BY_ROUND = (1, 1, 1, 1, 1, 1, 2, 4)
VARIANCE_FLOOR = 0.01
WORD_PENALTY = 20


def features(utterance: Array) -> Array:
    """The frames without the padding, and their slopes."""
    frames = utterance[utterance.any(1)].astype(float)
    return np.hstack([frames, ndimage.correlate1d(frames, [-0.5, 0, 0.5], axis=0, mode="nearest")])


def log_likelihoods(mixtures: list[GaussianMixture], utterances: list[Array]) -> list[Array]:
    frames = np.concatenate(utterances)
    scores = np.stack([mixture.score_samples(frames) for mixture in mixtures], 1)
    return np.split(scores, np.cumsum([len(utterance) for utterance in utterances])[:-1])


def left_to_right(states: int) -> Array:
    """Log weights of the transitions: stay, go on, or skip a state, as the shortest recordings need to."""
    return np.where(sum(np.eye(states, k=step) for step in range(3)), 0, -np.inf)


def viterbi(emissions: Array, transitions: Array, firsts: Array, lasts: Array) -> Array:
    best = np.full(emissions.shape, -np.inf)
    best[0, firsts] = emissions[0, firsts]
    for frame in range(1, len(best)):
        best[frame] = (best[frame - 1, :, None] + transitions).max(0) + emissions[frame]
    path = [lasts[best[-1, lasts].argmax()]]
    for scores in best[-2::-1]:
        path.append((scores + transitions[:, path[-1]]).argmax())
    return np.array(path[::-1])


def align(emissions: Array, chain: Array) -> Array:
    places = np.arange(len(chain))
    return chain[viterbi(emissions[:, chain], left_to_right(len(chain)), places[:1], places[-1:])]


def decode(emissions: Array) -> Array:
    """Each word at the frame where it starts, and blanks between, as CTC would have it."""
    word_of = np.arange(STATES) // STATES_PER_WORD
    firsts = np.arange(WORDS) * STATES_PER_WORD
    lasts = firsts + STATES_PER_WORD - 1
    transitions = np.where(word_of[:, None] == word_of, left_to_right(STATES), -np.inf)
    transitions[np.ix_(lasts, firsts)] = -WORD_PENALTY
    path = viterbi(emissions, transitions, firsts, lasts)
    return np.where(np.isin(path, firsts) & (np.diff(path, prepend=-1) != 0), word_of[path], BLANK)


def gmm_hmm(task: Task) -> Predict:
    padded, transcripts = draw_epochs(task, 3)
    utterances = [features(utterance) for utterance in padded]
    frames = np.concatenate(utterances)
    chains = [np.arange(STATES).reshape(WORDS, -1)[words[words != BLANK]].ravel() for words in transcripts]
    paths = [  # at first, all states of an utterance last equally long
        chain[np.arange(len(utterance)) * len(chain) // len(utterance)]
        for utterance, chain in zip(utterances, chains, strict=True)
    ]
    mixtures: list[GaussianMixture] = []
    for gaussians in GAUSSIANS_BY_ROUND:
        if mixtures:
            paths = list(map(align, log_likelihoods(mixtures, utterances), chains))
        states = np.concatenate(paths)
        mixtures = [
            GaussianMixture(gaussians, reg_covar=VARIANCE_FLOOR, tol=0.02, random_state=0).fit(
                frames[states == state]
            )
            for state in range(STATES)
        ]

    def predict(padded: Array) -> Arrays:
        symbols = np.full(padded.shape[:2], BLANK)
        for row, emissions in enumerate(log_likelihoods(mixtures, list(map(features, padded)))):
            symbols[row, : len(emissions)] = decode(emissions)
        return (np.eye(WORDS + 1)[symbols],)

    return predict


METHODS = {"GMM-HMM with Viterbi decoding": gmm_hmm}
