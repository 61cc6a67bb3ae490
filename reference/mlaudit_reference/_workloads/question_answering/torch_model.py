"""A small BiDAF (Seo et al., 2016): encode both texts, attend in both directions, point at a span."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from mlaudit_reference import Hyperparameters

from ..text import PAD
from . import LONGEST_ANSWER, STORY_LENGTH, VOCABULARY_SIZE

_EXCLUDED = -1e4


class Model(nn.Module):
    def __init__(self, hyperparameters: Hyperparameters) -> None:
        super().__init__()
        width = hyperparameters["model_width"]
        self.embedding = nn.Embedding(VOCABULARY_SIZE, width)
        self.encoder = nn.LSTM(width, width, batch_first=True, bidirectional=True)
        self.similarity = nn.Parameter(torch.ones(2 * width))
        self.modeller = nn.LSTM(8 * width, width, batch_first=True, bidirectional=True)
        self.pointer = nn.Linear(2 * width, 2)

    def forward(self, stories: Tensor, questions: Tensor) -> tuple[Tensor, Tensor]:
        """The first and the last word of the best span."""
        first, last = self._scores(stories, questions)
        allowed = torch.ones(STORY_LENGTH, STORY_LENGTH, dtype=torch.bool, device=stories.device)
        allowed = allowed.triu().tril(LONGEST_ANSWER - 1)
        best = (first[:, :, None] + last[:, None]).masked_fill(~allowed, -torch.inf).flatten(1).argmax(1)
        return best // STORY_LENGTH, best % STORY_LENGTH

    def loss(self, stories: Tensor, questions: Tensor, firsts: Tensor, lasts: Tensor) -> Tensor:
        first, last = self._scores(stories, questions)
        return functional.cross_entropy(first, firsts) + functional.cross_entropy(last, lasts)

    def _scores(self, stories: Tensor, questions: Tensor) -> tuple[Tensor, ...]:
        story, _ = self.encoder(self.embedding(stories))
        question, _ = self.encoder(self.embedding(questions))
        padding = (stories == PAD)[:, :, None]
        similarity = (story * self.similarity) @ question.transpose(1, 2)
        similarity = similarity.masked_fill(padding | (questions == PAD)[:, None], _EXCLUDED)
        asked = similarity.softmax(2) @ question
        relevant = similarity.amax(2).softmax(1)[:, None] @ story
        features, _ = self.modeller(torch.cat([story, asked, story * asked, story * relevant], 2))
        scores: Tensor = self.pointer(features).masked_fill(padding, _EXCLUDED)
        return scores.unbind(2)
