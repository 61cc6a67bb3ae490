"""A point of the training to evaluate later. Users' pickles name this module, so it stays where it is."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Checkpoint:
    """When a checkpoint was taken, and after how much training. ``Run.checkpoint()`` makes one."""

    time_ms: int
    position: Mapping[str, object]  #: samples_count and epoch_num, as far as the run counts them
