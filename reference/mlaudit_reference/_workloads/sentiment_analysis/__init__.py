"""A text CNN on sentences from movie reviews."""

from ..._download import PinnedFile
from ..._workload import Workload

VOCABULARY_SIZE, SENTENCE_LENGTH, FILTER_SIZES = 8000, 40, (3, 4, 5)
REVIEWS = PinnedFile(
    "vadersentiment",
    "vaderSentiment-3.3.2.tar.gz",
    2_466_783,
    "5d7c06e027fc8b99238edb0d53d970cf97066ef97654009890b83703849632f9",
)
WORKLOAD = Workload(
    __name__,
    batch_size=64,
    learning_rates={"adam": 0.002},
    max_samples=150_000,
    data=REVIEWS,
)
