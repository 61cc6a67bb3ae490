"""Players that learn nothing. They search before every move, which the network may not when it is scored."""

from collections.abc import Callable
from functools import partial

import numpy as np

from mlaudit_reference import Array, Arrays, Predict, Task
from mlaudit_reference._workloads.reinforcement_learning import POINTS, go

LIBERTY_VALUE = 0.25  # in stones


def balance(positions: Array) -> Array:
    """Stones and liberties of the player to move, less the opponent's."""
    stones = positions[:, :2]
    liberties = go._neighbours(stones) & ~(stones[:, :1] | stones[:, 1:])
    worth = np.bitwise_count(stones) + LIBERTY_VALUE * np.bitwise_count(liberties)
    return worth[:, 0] - worth[:, 1]


def minimax(depth: int, positions: Array) -> Array:
    """The value of each move."""
    after, allowed = go.successors(positions)
    values = np.full(allowed.shape, -np.inf)
    values[allowed] = -(balance(after[allowed]) if depth == 1 else minimax(depth - 1, after[allowed]).max(1))
    return values


def player(move_values: Callable[[Array], Array], task: Task) -> Predict:
    def predict(planes: Array) -> Arrays:
        # The planes do not show a ko, but `evaluate` skips a move that is illegal.
        positions = np.zeros((len(planes), 4), np.int32)
        positions[:, :2] = planes[:, :2].reshape(-1, 2, POINTS).astype(int) @ (1 << np.arange(POINTS))
        distinct, places = np.unique(positions, axis=0, return_inverse=True)
        return (np.concatenate([move_values(position[None]) for position in distinct])[places],)

    return predict


METHODS = {
    f"minimax on stones and liberties, {depth} moves deep": partial(player, partial(minimax, depth))
    for depth in (2, 4)
}
