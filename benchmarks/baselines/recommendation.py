"""EASE, a linear map from the movies a user rated to all movies (Steck, 2019)."""

from functools import partial
from itertools import product

import numpy as np
import pandas as pd
from scipy.stats import hypergeom
from training_data import draw_epochs

from mlaudit_reference import Array, Predict, Task
from mlaudit_reference._workloads.recommendation import MOVIES, USERS

PENALTIES = (30, 100, 300, 1000, 3000)


def ease_scores(ages: Array, penalty: float, decay: float) -> Array:
    """`ages` counts, for each user and movie, the user's later ratings. It is negative if there is none."""
    rated = (ages >= 0).astype(np.float32)
    history = rated * decay ** np.maximum(ages, 0)
    # By Woodbury's identity, the matrix to invert has a row for each user instead of each movie.
    solved = np.linalg.inv(rated @ rated.T + penalty * np.eye(USERS, dtype=np.float32)) @ rated
    return history - (history - history @ rated.T @ solved) / (1 - (rated * solved).sum(0))


def expected_hit_rate(scores: Array, ages: Array) -> float:
    """HR@10 of each user's last training movie, over all draws of 99 unrated ones."""
    unrated = ages < 0
    ahead = (unrated & (scores >= scores[ages == 0][:, None])).sum(1)
    return hypergeom.cdf(9, unrated.sum(1), ahead, 99).mean()


def ease(decays: tuple[float, ...], task: Task) -> Predict:
    users, movies, labels = draw_epochs(task)
    users, movies = users[labels == 1], movies[labels == 1]  # in order of time
    ages = np.full((USERS, MOVIES), -1, np.float32)
    ages[users, movies] = pd.Series(movies).groupby(users).cumcount(ascending=False)
    best = max(
        product(PENALTIES, decays),
        key=lambda settings: expected_hit_rate(ease_scores(ages - 1, *settings), ages),
    )
    scores = ease_scores(ages, *best)
    return lambda users, movies: (scores[users, movies],)


METHODS = {
    "EASE": partial(ease, (1,)),
    "EASE favouring recent ratings (the network is not told their order)": partial(ease, (0.7, 0.85, 0.95)),
}
