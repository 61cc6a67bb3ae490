"""NeuMF (He et al., 2017): matrix factorisation beside a multilayer perceptron."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from mlaudit_reference import Hyperparameters

from ..torch_layers import initialise_like_keras
from . import MOVIES, USERS


class Model(nn.Module):
    def __init__(self, hyperparameters: Hyperparameters) -> None:
        super().__init__()
        width = self.width = hyperparameters["model_width"]
        # The first half of an embedding goes to the factorisation, the second to the perceptron.
        self.users = nn.Embedding(USERS, 2 * width)
        self.movies = nn.Embedding(MOVIES, 2 * width)
        self.perceptron = nn.Sequential(
            nn.Linear(2 * width, 2 * width), nn.ReLU(), nn.Linear(2 * width, width), nn.ReLU()
        )
        self.output = nn.Linear(2 * width, 1)
        initialise_like_keras(self)

    def forward(self, users: Tensor, movies: Tensor) -> Tensor:
        user_factors, user_features = self.users(users).split(self.width, 1)
        movie_factors, movie_features = self.movies(movies).split(self.width, 1)
        hidden = self.perceptron(torch.cat([user_features, movie_features], 1))
        scores: Tensor = self.output(torch.cat([user_factors * movie_factors, hidden], 1))
        return scores

    def loss(self, users: Tensor, movies: Tensor, labels: Tensor) -> Tensor:
        return functional.binary_cross_entropy_with_logits(self(users, movies)[:, 0], labels.float())
