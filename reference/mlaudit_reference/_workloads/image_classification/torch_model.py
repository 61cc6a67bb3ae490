"""ResNet-8 (He et al., 2015), with stochastic depth (Huang et al., 2016)."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from mlaudit_reference import Hyperparameters

from ..torch_layers import conv_norm, initialise_like_keras


class Block(nn.Module):
    def __init__(self, inputs: int, outputs: int, stride: int, drop_rate: float) -> None:
        super().__init__()
        self.branch = nn.Sequential(
            conv_norm(inputs, outputs, 3, stride), nn.ReLU(), conv_norm(outputs, outputs)
        )
        self.shortcut = conv_norm(inputs, outputs, 1, stride) if stride > 1 else nn.Identity()
        self.drop_rate = drop_rate

    def forward(self, features: Tensor) -> Tensor:
        if not (self.training and self.drop_rate):
            return torch.relu(self.shortcut(features) + self.branch(features))
        if torch.rand(()) < self.drop_rate:
            # The branch is not computed. Its gradients are zeros, which data-parallel ranks can exchange.
            nothing = sum(0 * weight.sum() for weight in self.branch.parameters())
            return torch.relu(self.shortcut(features) + nothing)
        return torch.relu(self.shortcut(features) + self.branch(features) / (1 - self.drop_rate))


class Model(nn.Module):
    def __init__(self, hyperparameters: Hyperparameters) -> None:
        super().__init__()
        width, last_drop_rate = hyperparameters["model_width"], hyperparameters["stochastic_depth"]
        self.body = nn.Sequential(
            conv_norm(1, width, 3, 2),
            nn.ReLU(),
            Block(width, width, 1, last_drop_rate / 3),
            Block(width, 2 * width, 2, last_drop_rate * 2 / 3),
            Block(2 * width, 4 * width, 2, last_drop_rate),
        )
        self.classifier = nn.Linear(4 * width, 10)
        initialise_like_keras(self)
        self.to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def forward(self, images: Tensor) -> Tensor:
        scores: Tensor = self.classifier(self.body(images[:, None]).mean((2, 3)))
        return scores

    def loss(self, images: Tensor, labels: Tensor) -> Tensor:
        return functional.cross_entropy(self(images), labels)
