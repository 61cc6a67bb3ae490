"""Bidirectional attention flow on generated stories, with spans as answers."""

from ..._workload import Workload

VOCABULARY_SIZE, STORY_LENGTH, QUESTION_LENGTH, LONGEST_ANSWER = 80, 40, 6, 3
WORKLOAD = Workload(
    __name__,
    batch_size=32,
    learning_rates={"adam": 0.008},
    max_samples=100_000,
    libraries=("torchmetrics",),
)
