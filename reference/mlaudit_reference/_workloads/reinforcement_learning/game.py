"""One game of Go, move by move, for a person to take part in."""

import numpy as np

from mlaudit_reference import Array

from . import PASS, POINTS, SIZE, go

BLACK, WHITE = 0, 1
COLOUR_NAMES = ("Black", "White")
MOST_MOVES = 2 * POINTS


class Game:
    """The workload's rules, except that a player may pass at any time."""

    def __init__(self) -> None:
        self.moves: list[int] = []
        self.resigned: int | None = None
        self._positions: list[Array] = [np.zeros((1, 4), np.int32)]

    @property
    def position(self) -> Array:
        """As a batch of one, for the functions of `go`."""
        return self._positions[-1]

    @property
    def to_move(self) -> int:
        return len(self.moves) % 2

    @property
    def must_pass(self) -> bool:
        return bool(_allowed(self.position)[PASS])

    @property
    def is_over(self) -> bool:
        if self.resigned is not None or len(self.moves) == MOST_MOVES:
            return True
        # Two passes can free a ko, and the workload's players then take it.
        return self.moves[-2:] == [PASS, PASS] and np.array_equal(
            _allowed(self.position), _allowed(self._positions[-3])
        )

    def stones(self, colour: int) -> set[int]:
        bits = int(self.position[0, 0 if colour == self.to_move else 1])
        return {point for point in range(POINTS) if bits >> point & 1}

    def area(self, colour: int) -> int:
        return int(np.sum(go.ownership(self.position) == (1 if colour == self.to_move else -1)))

    def has_placed_a_stone(self, colour: int) -> bool:
        return any(move != PASS for move in self.moves[colour::2])

    def objection(self, move: int) -> str | None:
        """Why the move is illegal, in words that follow the name of its point."""
        if move == PASS or _allowed(self.position)[move]:
            return None
        if move in self.stones(BLACK) | self.stones(WHITE):
            return "is taken"
        if _neighbours(move) <= self.stones(self.to_move):
            return "has only your stones next to it: in this game nobody fills an own eye, even a false one"
        other_after, own_after = go.successors(self.position)[0][0, move, :2]
        if [own_after, other_after] == self.position[0, 2:].tolist():
            return "retakes the ko at once: play elsewhere first"
        return "is suicide: your stone would have no liberty, and captures nothing"

    def play(self, move: int) -> None:
        self._positions.append(go.successors(self.position)[0][:, move])
        self.moves.append(move)


def _allowed(position: Array) -> Array:
    allowed: Array = go.successors(position)[1][0]
    return allowed


def _neighbours(point: int) -> set[int]:
    row, column = divmod(point, SIZE)
    return {other for other in range(POINTS) if abs(other // SIZE - row) + abs(other % SIZE - column) == 1}
