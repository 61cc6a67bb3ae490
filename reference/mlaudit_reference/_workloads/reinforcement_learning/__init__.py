"""Go on a small board, learnt by self-play with tree search."""

from ..._workload import Workload

SIZE = 5
POINTS = PASS = SIZE * SIZE
MOVES = POINTS + 1
WORKLOAD = Workload(
    __name__,
    batch_size=64,
    learning_rates={"adam": 0.006},
    max_samples=150_000,
    libraries=("sgfmill",),
    reads_sgf=True,
)
