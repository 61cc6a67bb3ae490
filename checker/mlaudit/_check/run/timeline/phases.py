"""Splits a run's time into training, evaluation and the rest."""

import math
from bisect import bisect_right
from collections.abc import Iterable
from typing import Literal, TypeAlias

from msgspec import Struct

from mlaudit._base.sampling import EvenSample
from mlaudit._model.event import Event

from .work import OLD_TRAINING_STARTS, TRAINING_STARTS, TRAINING_STOPS

_MOST_MARKS = 20_000
_LEAD_OF_BACKGROUND = 0.2  # as a share of the evaluation's own time
_LEAST_EVALUATION = 0.001  # of the training; less is the time that logging takes

_Phase: TypeAlias = Literal["train", "eval", "other"]

# A start and its stop, by the kind of span that they mark.
_SPAN_OF = {key: key.partition("_")[0] for key in (*TRAINING_STARTS, *TRAINING_STOPS)}


class Spent(Struct, frozen=True, gc=False):
    """The milliseconds of each phase until a moment."""

    time_ms: float
    train_ms: float
    eval_ms: float
    line: int = 0


_ORIGIN = Spent(0, 0, 0)


class Phases:
    """A phase lasts until the next one begins, so an evaluation counts only while training waits for it."""

    def __init__(self) -> None:
        self._spent = _ORIGIN
        self._marks: EvenSample[Spent] = EvenSample(_MOST_MARKS)  # one at each change of phase
        self._phase: _Phase = "other"
        self._open = {"block": 0, "epoch": 0}  # the next may be logged before the last one's stop
        self._span_opened_ms = -math.inf
        self._has_eval_start = False
        self._has_quality = False
        self._has_quality_in_training = False
        self.shows_training = False

    @property
    def shows_evaluation(self) -> bool:
        """False where the log does not say when training pauses for an evaluation."""
        if self._has_eval_start:
            return True
        if self._has_quality_in_training or not self.shows_training:
            return False
        # A quality that follows its block at once was measured inside it.
        return self._spent.eval_ms > _LEAST_EVALUATION * self._spent.train_ms or not self._has_quality

    @property
    def are_known(self) -> bool:
        return self.shows_training and self.shows_evaluation

    def add(self, work: Iterable[Event]) -> None:
        """`work` is the marks of training and evaluation, and the qualities, in the log's order."""
        marks = []
        for event in work:
            phase = self._phase_after(event)
            if phase != self._phase:
                self._spent = self._spent_until(event.time_ms, event.line)
                self._phase = phase
                marks.append(self._spent)
        self._marks.extend(marks)

    def _phase_after(self, event: Event) -> _Phase:
        key = event.key
        if self._phase == "eval" and self._is_in_background(event):
            self._phase = "train"
        if key in TRAINING_STARTS:
            self.shows_training = True
            self._open[_SPAN_OF[key]] += 1
            self._span_opened_ms = event.time_ms
            return "train"
        if key in TRAINING_STOPS:
            return self._phase_after_stop(_SPAN_OF[key])
        if key == "eval_start":
            self._has_eval_start = True
            return "eval"
        if key == "eval_stop":
            return "train" if any(self._open.values()) else "other"
        if key in OLD_TRAINING_STARTS:
            self.shows_training = True
            self._open["epoch"] = 1
            return "train"
        return self._phase if self._has_eval_start else self._phase_after_quality()

    def _phase_after_stop(self, span: str) -> _Phase:
        self._span_opened_ms = -math.inf
        if self._phase == "other":  # a stop without its start ends training all the same
            self.shows_training = True
            self._phase = "train"
        if self._open[span]:
            self._open[span] -= 1
        return "other" if self._phase == "train" and not any(self._open.values()) else self._phase

    def _phase_after_quality(self) -> _Phase:
        """Without eval_start, an evaluation is the time from the end of training to its quality."""
        self._has_quality = True
        if self._phase == "train":
            self._has_quality_in_training = True
            return "train"
        self._phase = "eval" if self.shows_training else "other"
        return "other"

    def _is_in_background(self, event: Event) -> bool:
        """An evaluation that began together with a span of training ran beside it."""
        began_ms = self._spent.time_ms
        return began_ms - self._span_opened_ms < _LEAD_OF_BACKGROUND * (event.time_ms - began_ms)

    def _spent_until(self, time_ms: float, line: int = 0) -> Spent:
        spent = self._spent
        elapsed = time_ms - spent.time_ms if time_ms > spent.time_ms else 0  # one dated back takes no time
        return Spent(
            spent.time_ms + elapsed,
            spent.train_ms + (elapsed if self._phase == "train" else 0),
            spent.eval_ms + (elapsed if self._phase == "eval" else 0),
            line,
        )

    def at(self, times_ms: Iterable[float]) -> list[Spent]:
        marks = [_ORIGIN, *self._marks.items()]  # outside the sample, which keeps only its first for sure
        mark_times = [mark.time_ms for mark in marks]
        spent = []
        for time_ms in times_ms:
            index = bisect_right(mark_times, time_ms)
            if index == len(marks):
                spent.append(self._spent_until(time_ms))
            elif index == 0:
                spent.append(Spent(time_ms, 0, 0))
            else:
                spent.append(_between(marks[index - 1], marks[index], time_ms))
        return spent

    def changes(self, from_ms: float, to_ms: float) -> list[Spent]:
        """The moments between those two at which another phase began."""
        return [mark for mark in self._marks.items() if from_ms < mark.time_ms < to_ms]


def _between(before: Spent, after: Spent, time_ms: float) -> Spent:
    share = (time_ms - before.time_ms) / (after.time_ms - before.time_ms)
    return Spent(
        time_ms,
        before.train_ms + share * (after.train_ms - before.train_ms),
        before.eval_ms + share * (after.eval_ms - before.eval_ms),
    )
