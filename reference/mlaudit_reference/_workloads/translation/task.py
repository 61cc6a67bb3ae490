"""Generated sentence pairs, and the BLEU of greedy decoding."""

import itertools

import numpy as np
from sacrebleu.metrics.bleu import BLEU

from mlaudit_reference import Array, Arrays, Hyperparameters, Metrics, Predict

from ..text import END, Vocabulary, generate_split
from . import SENTENCE_LENGTH, VOCABULARY_SIZE
from .grammar import sentence_pair


class Task:
    train_samples, eval_samples = 10_000, 200

    def __init__(self, hyperparameters: Hyperparameters) -> None:
        pairs, held_out = generate_split(sentence_pair, self.train_samples, self.eval_samples)
        sources = [english.split() for english, _ in pairs]
        targets = [[*german.split(), "<end>"] for _, german in pairs]
        english_words = Vocabulary(sources, VOCABULARY_SIZE)
        self._german_words = Vocabulary((target[:-1] for target in targets), VOCABULARY_SIZE)
        self._sources = english_words.encode(sources, SENTENCE_LENGTH)
        self._targets = self._german_words.encode(targets, SENTENCE_LENGTH)
        self.eval_inputs: Arrays = (
            english_words.encode([english.split() for english, _ in held_out], SENTENCE_LENGTH),
        )
        self._bleu = BLEU(tokenize="none", references=[[german for _, german in held_out]])

    def epoch(self, rng: np.random.Generator, predict: Predict) -> Arrays:
        return self._sources, self._targets

    def evaluate(self, predict: Predict) -> Metrics:
        (translations,) = predict(*self.eval_inputs)
        return {"eval_accuracy": self._bleu.corpus_score(list(map(self._text, translations)), None).score}

    def _text(self, tokens: Array) -> str:
        words = self._german_words.words
        spoken = itertools.takewhile(lambda token: END < token < len(words), tokens)
        return " ".join(words[token] for token in spoken)
