"""The samples that a task gives to its network."""

import numpy as np

from mlaudit_reference import Arrays, Task


def draw_epochs(task: Task, count: int = 1) -> Arrays:
    rng = np.random.default_rng(0)
    epochs = [task.epoch(rng, lambda *inputs: ()) for _ in range(count)]  # only self-play calls `predict`
    return tuple(np.concatenate(column) for column in zip(*epochs, strict=True))
