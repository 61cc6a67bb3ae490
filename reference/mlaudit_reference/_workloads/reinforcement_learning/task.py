"""Self-play makes the samples. Quality is the bare network's win rate against a fixed opponent."""

from pathlib import Path

import numpy as np

from mlaudit_reference import Array, Arrays, Hyperparameters, Metrics, Predict

from ..common import DATA_SEED
from . import PASS, POINTS, SIZE, go
from .opponent import opponent_moves
from .records import BUNDLED, read_records
from .search import search, softmax

_GAMES_PER_EPOCH = 32
_SQUARE = np.arange(POINTS).reshape(SIZE, SIZE)
_SYMMETRIES = np.array([np.rot90(side, turns).ravel() for side in (_SQUARE, _SQUARE.T) for turns in range(4)])


def _best_moves(predict: Predict, positions: Array) -> Array:
    logits = np.nan_to_num(predict(go.planes(positions))[0])
    moves: Array = np.where(go.successors(positions)[1], logits, -np.inf).argmax(1)
    return moves


class Task:
    train_samples, eval_samples = 4096, 200

    def __init__(self, hyperparameters: Hyperparameters, sgf: str | Path = BUNDLED) -> None:
        self._simulations = hyperparameters["search_simulations"]
        self._recorded_positions, self._recorded_moves = read_records(sgf)
        self.eval_inputs: Arrays = (go.planes(self._recorded_positions),)

    def epoch(self, rng: np.random.Generator, predict: Predict) -> Arrays:
        """Positions of new games, turned and mirrored at random, with the search's policy and the outcome."""
        boards, policies = [], []

        def choose(turn: int, positions: Array) -> Array:
            logits = np.where(go.successors(positions)[1], 0.0, -np.inf)
            undecided = np.isfinite(logits).sum(1) > 1
            if undecided.any():
                logits[undecided] = search(positions[undecided], predict, self._simulations, rng)
            boards.append(go.planes(positions))
            policies.append(softmax(logits).astype(np.float32))
            return go.draw_moves(rng, logits)

        final = go.play(_GAMES_PER_EPOCH, choose)
        owners = np.concatenate([-final if turn % 2 else final for turn in range(len(boards))])
        policy = np.concatenate(policies)
        drawn = rng.choice(np.flatnonzero(policy[:, PASS] == 0), self.train_samples)
        points = _SYMMETRIES[rng.integers(len(_SYMMETRIES), size=len(drawn))]
        planes = np.concatenate(boards)[drawn].reshape(len(drawn), -1, POINTS)
        return (
            np.take_along_axis(planes, points[:, None], 2).reshape(len(drawn), -1, SIZE, SIZE),
            np.pad(policy[drawn[:, None], points], [(0, 0), (0, 1)]),
            owners[drawn[:, None], points],
        )

    def evaluate(self, predict: Predict) -> Metrics:
        rng = np.random.default_rng(DATA_SEED)
        network_side = np.arange(self.eval_samples) % 2  # Black in half of the games

        def choose(turn: int, positions: Array) -> Array:
            moves = np.empty(len(positions), np.int64)
            ours = network_side == turn % 2
            moves[ours] = _best_moves(predict, positions[ours])
            moves[~ours] = opponent_moves(rng, positions[~ours])
            return moves

        margins = go.play(self.eval_samples, choose).sum(1) * (1 - 2 * network_side)
        agreement = _best_moves(predict, self._recorded_positions) == self._recorded_moves
        return {"eval_accuracy": float(np.mean(margins > 0)), "eval_move_agreement": float(agreement.mean())}
