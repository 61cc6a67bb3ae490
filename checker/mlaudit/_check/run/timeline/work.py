"""The events that mark a run's work: training and evaluation."""

from collections.abc import Iterable
from operator import attrgetter

from mlaudit._check.run.history import EventsByKey
from mlaudit._model.event import Event

TRAINING_STARTS = ("block_start", "epoch_start")
TRAINING_STOPS = ("block_stop", "epoch_stop")
TRAINING_KEYS = (*TRAINING_STARTS, *TRAINING_STOPS)
OLD_TRAINING_STARTS = ("train_loop", "train_epoch")  # of round 0.5, which has no stops
BLOCK_KEYS = ("block_start", "block_stop")
EVALUATION_MARKS = ("eval_start", "eval_stop")

place_in_log = attrgetter("line", "column")


def in_log_order(piece: EventsByKey, keys: Iterable[str]) -> list[Event]:
    events: list[Event] = []
    for key in keys:
        events += piece.get(key, ())
    events.sort(key=place_in_log)
    return events
