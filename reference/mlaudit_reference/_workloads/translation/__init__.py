"""A Transformer on generated English and German sentences."""

from ..._workload import Workload

VOCABULARY_SIZE, SENTENCE_LENGTH = 160, 16
WORKLOAD = Workload(
    __name__,
    batch_size=32,
    learning_rates={"adam": 0.005},
    max_samples=150_000,
    libraries=("sacrebleu",),
)
