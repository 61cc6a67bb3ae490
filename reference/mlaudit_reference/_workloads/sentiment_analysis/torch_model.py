"""The text CNN of Kim (2014), with embeddings learnt from scratch."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from mlaudit_reference import Hyperparameters

from ..torch_layers import initialise_like_keras
from . import FILTER_SIZES, VOCABULARY_SIZE


class Model(nn.Module):
    def __init__(self, hyperparameters: Hyperparameters) -> None:
        super().__init__()
        width = hyperparameters["model_width"]
        self.embedding = nn.Embedding(VOCABULARY_SIZE, width)
        self.filters = nn.ModuleList(nn.Conv1d(width, width, size) for size in FILTER_SIZES)
        self.dropout = nn.Dropout(hyperparameters["dropout"])
        self.classifier = nn.Linear(len(FILTER_SIZES) * width, 2)
        initialise_like_keras(self)

    def forward(self, tokens: Tensor) -> Tensor:
        words = self.embedding(tokens).transpose(1, 2).contiguous()
        pooled = torch.cat([convolve(words).amax(2) for convolve in self.filters], 1)
        scores: Tensor = self.classifier(self.dropout(pooled.relu()))
        return scores

    def loss(self, tokens: Tensor, labels: Tensor) -> Tensor:
        return functional.cross_entropy(self(tokens), labels)
