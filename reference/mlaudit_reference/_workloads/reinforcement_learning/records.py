"""Positions and moves of recorded games, from SGF."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sgfmill import sgf, sgf_grammar

from mlaudit import MlauditError
from mlaudit_reference import Array

from . import PASS, SIZE, go
from .opponent import is_opponent

BUNDLED = Path(__file__).with_name("gnugo-games.sgf")


def read_records(path: str | Path) -> tuple[Array, Array]:
    """Every position of the games in a file or a folder, and the stone that was played there.

    The fixed opponent's moves are left out, so a game from `mlaudit play` gives only the person's.
    """
    path = Path(path)
    played: list[tuple[Array, int]] = []
    files = sorted(path.rglob("*.[sS][gG][fF]")) if path.is_dir() else [path]
    for file in files:
        try:
            for tree in sgf_grammar.parse_sgf_collection(file.read_bytes()):
                played += _replay(sgf.Sgf_game.from_coarse_game_tree(tree))
        except (OSError, ValueError) as error:
            cause = str(error) or "a move is off the board"
            raise MlauditError(f"cannot use the games in {file}: {cause}") from error
    if not played:
        raise MlauditError(
            f"{path} holds no moves to score (passes and the fixed opponent's moves do not count): "
            "give an SGF file, or a folder of .sgf files"
        )
    positions, moves = zip(*played, strict=True)
    return np.concatenate(positions), np.array(moves)


def _player_name(game: sgf.Sgf_game, colour: str) -> str:
    """From the raw bytes, since a name in the wrong encoding is no reason to refuse a game."""
    raw = game.get_root().get_raw_property_map().get(f"P{colour.upper()}", [b""])[0]
    name: str = sgf_grammar.simpletext_value(raw).decode(errors="replace")
    return name


def _replay(game: sgf.Sgf_game) -> Iterator[tuple[Array, int]]:
    if game.get_size() != SIZE:
        raise ValueError(f"a board has size {game.get_size()}, but the workload plays on size {SIZE}")
    position, to_move = np.zeros((1, 4), np.int32), "b"
    scored = [colour for colour in "bw" if not is_opponent(_player_name(game, colour))]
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
            if colour in scored:
                yield position, move
        position = go.successors(position)[0][:, move]
        to_move = "w" if colour == "b" else "b"
