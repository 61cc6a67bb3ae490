"""Monte Carlo tree search over many games at once, with the completed Q-values of Danihelka et al. (2022).

They give a sound policy target from a handful of simulations, where AlphaZero's visit counts need hundreds.
"""

import numpy as np

from mlaudit_reference import Array, Predict

from . import MOVES, go

_VALUE_WEIGHT = 12.0
"""How many logits a move gains when it wins the whole board instead of half of it."""


def softmax(logits: Array) -> Array:
    weights = np.exp(logits - logits.max(1, keepdims=True))
    shares: Array = weights / weights.sum(1, keepdims=True)
    return shares


class _Trees:
    """One tree for each game. Every simulation adds a node to each, so node numbers run in step."""

    def __init__(self, games: int, nodes: int, predict: Predict) -> None:
        self.predict = predict
        self.successors = np.zeros((games, nodes, MOVES, 4), np.int32)
        self.logits = np.zeros((games, nodes, MOVES))
        self.values = np.zeros((games, nodes))
        self.children = np.zeros((games, nodes, MOVES), np.int64)  # 0, the root, stands for no child
        self.visits = np.zeros((games, nodes, MOVES))
        self.totals = np.zeros((games, nodes, MOVES))

    def expand(self, node: int, positions: Array) -> None:
        self.successors[:, node], allowed = go.successors(positions)
        logits, ownership = map(np.nan_to_num, self.predict(go.planes(positions)))
        self.logits[:, node] = np.where(allowed, logits, -np.inf)
        self.values[:, node] = ownership.mean(1)

    def improved_logits(self, games: Array, nodes: Array) -> Array:
        visits, totals = self.visits[games, nodes], self.totals[games, nodes]
        unvisited = (self.values[games, nodes] + totals.sum(1)) / (1 + visits.sum(1))
        values = np.where(visits > 0, totals / np.maximum(visits, 1), unvisited[:, None])
        logits: Array = self.logits[games, nodes] + _VALUE_WEIGHT * values
        return logits

    def simulate(self, new_node: int, root_noise: Array) -> None:
        games = np.arange(len(self.values))
        nodes = np.zeros_like(games)
        leaves = np.zeros((len(games), 4), np.int32)
        depths = np.zeros_like(games)
        path: list[tuple[Array, Array, Array]] = []
        while len(games):
            visits = self.visits[games, nodes]
            wanted = softmax(self.improved_logits(games, nodes) + (0 if path else root_noise))
            shortfall = wanted - visits / (1 + visits.sum(1, keepdims=True))
            moves = np.where(wanted > 0, shortfall, -np.inf).argmax(1)
            path.append((games, nodes, moves))
            leaves[games], depths[games] = self.successors[games, nodes, moves], len(path)
            children = self.children[games, nodes, moves]
            self.children[games, nodes, moves] = np.where(children > 0, children, new_node)
            games, nodes = games[children > 0], children[children > 0]
        self.expand(new_node, leaves)
        for depth, edges in enumerate(path):
            self.visits[edges] += 1
            self.totals[edges] += self.values[edges[0], new_node] * (-1.0) ** (depths[edges[0]] - depth)


def search(positions: Array, predict: Predict, simulations: int, rng: np.random.Generator) -> Array:
    """The network's move logits, improved by looking ahead."""
    games = np.arange(len(positions))
    trees = _Trees(len(games), simulations + 1, predict)
    trees.expand(0, positions)
    root_noise = rng.gumbel(size=(len(games), MOVES))
    for node in range(1, simulations + 1):
        trees.simulate(node, root_noise)
    return trees.improved_logits(games, np.zeros_like(games))
