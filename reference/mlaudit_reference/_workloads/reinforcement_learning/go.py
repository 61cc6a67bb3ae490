"""The rules of Go, for many games at once.

A set of points is an integer with bit `row * SIZE + column`. A position is four of them along the last axis,
seen by the player to move: own stones, the opponent's, and both as they were one move ago (for ko).
Suicide is illegal. Players do not fill their own one-point eyes, and pass only when nothing else is left.
"""

from collections.abc import Callable

import numpy as np

from mlaudit_reference import Array

from . import POINTS, SIZE

_BITS = (1 << np.arange(POINTS)).astype(np.int32)
_BOARD = int(_BITS.sum())
_NOT_FIRST_COLUMN = _BOARD & ~int(_BITS[::SIZE].sum())
_NOT_LAST_COLUMN = _BOARD & ~int(_BITS[SIZE - 1 :: SIZE].sum())
_LONGEST_GAME = 2 * POINTS


def _neighbours(points: Array) -> Array:
    sideways = (points & _NOT_LAST_COLUMN) << 1 | (points & _NOT_FIRST_COLUMN) >> 1
    around: Array = (sideways | points << SIZE | points >> SIZE) & _BOARD
    return around


def _reaching(points: Array, goal: Array) -> Array:
    """Those of `points` that are connected, through `points`, to a neighbour of `goal`."""
    reached: Array = points & _neighbours(goal)
    while not np.array_equal(grown := reached | points & _neighbours(reached), reached):
        reached = grown
    return reached


def _flags(points: Array) -> Array:
    return (points[..., None] & _BITS).astype(bool)


def successors(positions: Array) -> tuple[Array, Array]:
    """For each position, the position after every move, and which moves are allowed."""
    own, other, own_before, other_before = positions.T[:, :, None]
    placed = own | np.append(_BITS, np.int32(0))
    survivors = _reaching(np.broadcast_to(other, placed.shape), ~(placed | other) & _BOARD)
    breathing = _reaching(placed, ~(placed | survivors) & _BOARD) == placed
    repeats = (placed == own_before) & (survivors == other_before)
    open_points = ~(own | other) & _neighbours(~own & _BOARD)
    allowed = breathing & ~repeats
    allowed[:, :POINTS] &= _flags(open_points[:, 0])
    allowed[:, POINTS] = ~allowed[:, :POINTS].any(1)
    return np.stack(np.broadcast_arrays(survivors, placed, other, own), 2), allowed


def ownership(positions: Array) -> Array:
    """Area scoring: for each point, 1 if it counts for the player to move, -1 for the opponent, or 0."""
    own, other = positions[..., 0], positions[..., 1]
    empty = ~(own | other) & _BOARD
    mine, theirs = own | _reaching(empty, own), other | _reaching(empty, other)
    return _flags(mine).astype(np.float32) - _flags(theirs)


def planes(positions: Array) -> Array:
    """The network's input: own stones, the opponent's, empty points, and the last move."""
    own, other, _, other_before = positions.T
    sets = np.stack([own, other, ~(own | other), other & ~other_before], 1)
    return _flags(sets).reshape(-1, 4, SIZE, SIZE).astype(np.float32)


def play(games: int, choose: Callable[[int, Array], Array]) -> Array:
    """Play games to their end, and return who owns each point, as Black sees it.

    `choose(turn, positions)` gives each game's move. Once both players have passed, they go on passing.
    """
    positions = np.zeros((games, 4), np.int32)
    for turn in range(_LONGEST_GAME):
        positions = successors(positions)[0][np.arange(games), choose(turn, positions)]
    return ownership(positions)


def draw_moves(rng: np.random.Generator, logits: Array) -> Array:
    moves: Array = (logits + rng.gumbel(size=logits.shape)).argmax(1)
    return moves
