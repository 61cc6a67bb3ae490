"""A small Deep Speech 2 (Amodei et al., 2015), whose output symbols are whole words."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from mlaudit_reference import Hyperparameters

from . import BLANK, COEFFICIENTS


class Model(nn.Module):
    def __init__(self, hyperparameters: Hyperparameters) -> None:
        super().__init__()
        width = hyperparameters["model_width"]
        self.convolutions = nn.Sequential(
            nn.Conv1d(COEFFICIENTS, width, 5, stride=2, padding=2, bias=False),
            nn.BatchNorm1d(width),
            nn.ReLU(),
            nn.Conv1d(width, width, 5, stride=2, padding=2, bias=False),
            nn.BatchNorm1d(width),
            nn.ReLU(),
        )
        self.recurrent = nn.GRU(width, width, num_layers=2, batch_first=True, bidirectional=True)
        self.classifier = nn.Linear(2 * width, BLANK + 1)

    def forward(self, frames: Tensor) -> Tensor:
        features, _ = self.recurrent(self.convolutions(frames.transpose(1, 2)).transpose(1, 2))
        return functional.log_softmax(self.classifier(features).float(), 2)

    def loss(self, frames: Tensor, words: Tensor) -> Tensor:
        scores = self(frames).transpose(0, 1)
        steps = torch.full((len(frames),), len(scores))
        return functional.ctc_loss(scores, words, steps, (words != BLANK).sum(1), blank=BLANK)
