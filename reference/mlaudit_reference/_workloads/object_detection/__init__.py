"""Boxes and masks of handwritten digits in cluttered scenes."""

from ..._workload import Workload
from ..mnist import MNIST

CANVAS, MOST_OBJECTS, CLASSES, MASK_SIZE = 48, 3, 10, 14
WORKLOAD = Workload(
    __name__,
    batch_size=32,
    learning_rates={"adam": 0.01},
    max_samples=100_000,
    data=MNIST,
    libraries=("pycocotools",),
)
