"""Finds the training that goes on inside an evaluation's marks.

JAX only queues a step. Its block ends and the evaluation begins at once, and then waits for the step. Such a
log reports the step inside the evaluation, and leaves it too little time before.
"""

from bisect import bisect_left

from msgspec.structs import replace

from mlaudit._model.event import Event

from .step_rates import Reading
from .work import EVALUATION_MARKS, TRAINING_KEYS, TRAINING_STOPS

_MARKS = {*TRAINING_KEYS, *EVALUATION_MARKS}


def with_queued_steps_ended(work: list[Event], steps: list[Reading]) -> list[Event]:
    """`work`, with each such evaluation dated to its step's end. The values of `steps` are their seconds."""
    lines = [step.event.line for step in steps]
    dated = list(work)
    for index, event in enumerate(work[:-1]):
        if event.key != "eval_start" or index == 0:
            continue
        number = bisect_left(lines, event.line)
        if number == len(steps) or lines[number] > _last_line_of_evaluation(work, index):
            continue
        first_stop = index
        while first_stop > 1 and work[first_stop - 1].key in TRAINING_STOPS:
            first_stop -= 1
        began_ms = work[first_stop - 1].time_ms
        if number > 0:
            began_ms = max(began_ms, steps[number - 1].event.time_ms)
        step = steps[number]
        ended_ms = min(began_ms + 1000 * step.value, step.event.time_ms, work[index + 1].time_ms)
        if ended_ms > event.time_ms:
            for moved in range(first_stop, index + 1):
                dated[moved] = replace(work[moved], time_ms=ended_ms)
    return dated


def _last_line_of_evaluation(work: list[Event], start: int) -> int:
    for index in range(start + 1, len(work)):
        if work[index].key in _MARKS:
            return work[index].line
    return work[-1].line
