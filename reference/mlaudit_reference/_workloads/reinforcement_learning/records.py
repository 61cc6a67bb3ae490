"""Positions and moves of recorded games, from SGF."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sgfmill import sgf, sgf_grammar

from mlaudit import MlauditError

from ..._workload import Array
from . import PASS, SIZE, go

BUNDLED = Path(__file__).with_name("gnugo-games.sgf")


def read_records(path: str | Path) -> tuple[Array, Array]:
    """Every position of the games in a file or a folder, and the stone that was played there."""
    path = Path(path)
    played: list[tuple[Array, int]] = []
    for file in sorted(path.rglob("*.[sS][gG][fF]")) if path.is_dir() else [path]:
        try:
            for tree in sgf_grammar.parse_sgf_collection(file.read_bytes()):
                played += _replay(sgf.Sgf_game.from_coarse_game_tree(tree))
        except (OSError, ValueError) as error:
            raise MlauditError(
                f"cannot use the games in {file}: {str(error) or 'a move is off the board'}"
            ) from error
    if not played:
        raise MlauditError(f"{path} holds no moves: give an SGF file, or a folder of .sgf files")
    positions, moves = zip(*played, strict=True)
    return np.concatenate(positions), np.array(moves)


def _replay(game: sgf.Sgf_game) -> Iterator[tuple[Array, int]]:
    if game.get_size() != SIZE:
        raise ValueError(f"a board has size {game.get_size()}, but the workload plays on size {SIZE}")
    position, to_move = np.zeros((1, 4), np.int32), "b"
    for node in game.get_main_sequence():
        if node.has_setup_stones():
            raise ValueError(
                "a game has handicap or set-up stones, but the workload starts from an empty board"
            )
        colour, point = node.get_move()
        if colour is None:
            continue
        if colour != to_move:  # a pass that was not written down
            position = go.successors(position)[0][:, PASS]
        move = PASS if point is None else point[0] * SIZE + point[1]
        if move != PASS:
            if (position[0, 0] | position[0, 1]) >> move & 1:
                raise ValueError("a stone is played on a point that is taken")
            yield position, move
        position, to_move = go.successors(position)[0][:, move], "w" if colour == "b" else "b"
