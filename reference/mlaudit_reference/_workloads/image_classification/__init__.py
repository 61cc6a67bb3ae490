"""ResNet-8 on handwritten digits."""

from ..._workload import Workload
from ..mnist import MNIST

WORKLOAD = Workload(
    __name__,
    batch_size=64,
    learning_rates={"sgd": 0.1, "adam": 0.006},
    max_samples=200_000,
    data=MNIST,
)
