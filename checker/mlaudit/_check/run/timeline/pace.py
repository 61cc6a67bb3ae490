"""A run's pace between evaluations, and the stretches that are too fast beside the others."""

from collections.abc import Sequence
from statistics import median

from mlaudit._check.run.facts import FastStretch
from mlaudit._model.report import Stretch

from .milestones import Milestone
from .phases import Phases
from .step_rates import StepRates

TOO_FAST = 1.15  # times the usual pace

_FEWEST_STRETCHES = 3


def stretches_between(milestones: Sequence[Milestone], phases: Phases) -> tuple[Stretch, ...]:
    """The first milestone is the start of the run."""
    stretches: list[Stretch] = []
    spent = phases.at([milestone.event.time_ms for milestone in milestones])
    last, spent_by_last = milestones[0], spent[0]
    knows_phases = phases.are_known
    for milestone, spent_by_now in zip(milestones, spent, strict=True):
        if milestone.amount <= last.amount:
            continue
        elapsed_ms = milestone.event.time_ms - last.event.time_ms
        seconds = max(elapsed_ms - (spent_by_now.eval_ms - spent_by_last.eval_ms), 0) / 1000
        stretch = Stretch(last.event.line, milestone.event.line, milestone.amount - last.amount, seconds)
        # Checkpoints that are evaluated one after another were all trained before the first.
        if stretches and knows_phases and spent_by_now.train_ms == spent_by_last.train_ms:
            stretch = _joined(stretches.pop(), stretch)
        stretches.append(stretch)
        last, spent_by_last = milestone, spent_by_now
    return tuple(stretches)


def _joined(first: Stretch, second: Stretch) -> Stretch:
    return Stretch(
        first.from_line, second.to_line, first.amount + second.amount, first.seconds + second.seconds
    )


def usual_pace(stretches: Sequence[Stretch]) -> float | None:
    """Training a second, in the benchmark's unit. Stalls and a slow start do not move it."""
    cost = median([each.seconds / each.amount for each in stretches]) if stretches else 0
    return 1 / cost if cost > 0 else None


def can_tell_fast_from_usual(stretches: Sequence[Stretch]) -> bool:
    return len(stretches) >= _FEWEST_STRETCHES


def fast_stretches(stretches: Sequence[Stretch], axis: str, rates: StepRates) -> list[FastStretch]:
    """Those that are too fast for the run, unless its steps' own times are shorter there too."""
    pace = usual_pace(stretches)
    if pace is None or not can_tell_fast_from_usual(stretches):
        return []
    fast = []
    delay_s = 0.0  # an evaluation that was reported late shortens the next stretch
    for stretch in stretches:
        usual_s = stretch.amount / pace
        if (stretch.seconds + delay_s) * TOO_FAST < usual_s:
            fast.append(FastStretch(stretch, axis, usual_s, saved_s=usual_s - stretch.seconds - delay_s))
        delay_s = max(stretch.seconds - usual_s, 0) if stretch is not stretches[0] else 0
    if not fast:
        return []
    # Time multiplied by the steps' own speed is the same for equal training, however that speed changes.
    costs = {
        each: each.seconds * speed / each.amount for each in stretches if (speed := rates.speed_in(each))
    }
    if not can_tell_fast_from_usual(list(costs)):
        return fast
    usual_cost = median(costs.values())
    return [each for each in fast if costs.get(each.stretch, 0) * TOO_FAST < usual_cost]
