"""The Go engine against sgfmill's board, the search, and recorded games."""

import numpy as np
import pytest
from sgfmill.boards import Board

from mlaudit import MlauditError
from mlaudit_reference._workloads.reinforcement_learning import MOVES, PASS, POINTS, SIZE, go
from mlaudit_reference._workloads.reinforcement_learning.records import read_records
from mlaudit_reference._workloads.reinforcement_learning.search import search


def bits(points):
    return sum(1 << (row * SIZE + column) for row, column in points)


def stones(board, colour):
    return bits(point for owner, point in board.list_occupied_points() if owner == colour)


def test_captures_legality_and_scores_agree_with_sgfmill():
    rng = np.random.default_rng(0)
    boards, ko_points, kos = [Board(SIZE) for _ in range(30)], {}, []

    def choose(turn, positions):
        colour, other = "bw"[turn % 2], "wb"[turn % 2]
        allowed = go.successors(positions)[1]
        moves = go.draw_moves(rng, np.where(allowed, 0, -np.inf))
        for game, board in enumerate(boards):
            assert [stones(board, colour), stones(board, other)] == positions[game, :2].tolist()
            for move, (row, column) in enumerate(np.ndindex(SIZE, SIZE)):
                around = [(r, c) for r, c in board.board_points if abs(r - row) + abs(c - column) == 1]
                legal = board.get(row, column) is None and any(board.get(*at) != colour for at in around)
                if legal:
                    trial = board.copy()
                    trial.play(row, column, colour)
                    legal = trial.get(row, column) == colour and ko_points.get(game) != (row, column)
                assert allowed[game, move] == legal
            ko_points[game] = None if moves[game] == PASS else board.play(*divmod(moves[game], SIZE), colour)
            kos.append(ko_points[game])
        return moves

    assert go.play(len(boards), choose).sum(1).tolist() == [board.area_score() for board in boards]
    assert any(kos)


def test_the_search_finds_a_capture_that_the_policy_does_not_know():
    def count_stones(planes):
        return np.zeros((len(planes), MOVES)), (planes[:, 0] - planes[:, 1]).reshape(-1, POINTS)

    own = bits([(1, 0), (1, 1), (1, 2), (1, 3)])
    other = bits([(0, 0), (0, 1), (0, 2), (0, 3)])
    positions = np.array([[own, other, 0, 0]] * 40, np.int32)
    logits = search(positions, count_stones, 60, np.random.default_rng(0))
    assert np.mean(logits.argmax(1) == 4) > 0.6  # exploration noise hides it from some of the trees


@pytest.mark.parametrize(
    "text",
    [
        "(;SZ[5];B[cc];W[];B[ae])",
        "(;SZ[5];B[cc];B[ae])",
        "\ufeff(;SZ[5]C[Größe]\r\n;B[cc]\r\n;W[tt](;B[ae])(;B[aa]))\r\n",
    ],
)
def test_records_are_read_however_they_were_saved(text, tmp_path):
    (tmp_path / "game.SGF").write_bytes(text.encode())
    positions, moves = read_records(tmp_path)
    assert moves.tolist() == [12, 0]
    assert positions[:, :2].tolist() == [[0, 0], [1 << 12, 0]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(;SZ[19];B[cc])", "size 19"),
        ("(;SZ[5]AB[cc];W[aa])", "set-up stones"),
        ("(;SZ[5];B[cc];W[cc])", "taken"),
        ("(;SZ[5];B[jj])", "off the board"),
        ("(;SZ[5])", "holds no moves"),
        ("not a game", "cannot use the games"),
    ],
)
def test_unusable_records_are_explained(text, message, tmp_path):
    (tmp_path / "game.sgf").write_text(text)
    with pytest.raises(MlauditError, match=message):
        read_records(tmp_path / "game.sgf")
