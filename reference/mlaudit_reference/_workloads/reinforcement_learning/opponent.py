"""The fixed opponent, against which the network is evaluated and a person can play."""

import numpy as np

from mlaudit_reference import Array

from . import POINTS, go

OPPONENT_NAME = "mlaudit fixed opponent"


def is_opponent(player_name: str) -> bool:
    return player_name.lower().split() == OPPONENT_NAME.split()


def opponent_moves(rng: np.random.Generator, positions: Array) -> Array:
    """The best balance of stones after the best reply, drawn at random among equals."""
    after, allowed = go.successors(positions)
    replies, possible = go.successors(after[allowed])
    stones = np.bitwise_count(replies[..., :2]).astype(int)
    balance = np.full(allowed.shape, -np.inf)
    balance[allowed] = np.where(possible, stones[..., 0] - stones[..., 1], POINTS).min(1)
    return go.draw_moves(rng, 100 * balance)
