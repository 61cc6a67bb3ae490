"""Finds where a run lost time: stalls, and training or an evaluation that is slow beside the rest of it."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median

from msgspec.structs import replace

from mlaudit._base.dates import MINUTE_MS
from mlaudit._model.event import Event
from mlaudit._model.report import MOST_DELAYS, Delay, Stretch

from .pace import can_tell_fast_from_usual, usual_pace
from .phases import Spent
from .timeline import Timeline

_LEAST_SHARE_LOST = 0.02  # of the run's time
_LEAST_SECONDS_LOST = 1
_SLOW = 1.1  # times the usual seconds
_FEWEST_EVALUATIONS = 3
_FEWEST_STEP_REPORTS = 5
_SHARE_IN_A_STALL = 0.75  # of what slow training lost


def find_delays(timeline: Timeline, start: Event, stop: Event, minutes: float) -> tuple[Delay, ...]:
    """The worst few, in the log's order."""
    phases = timeline.phases
    least_s = max(_LEAST_SHARE_LOST * 60 * minutes, _LEAST_SECONDS_LOST)
    first, last = phases.at([start.time_ms, start.time_ms + minutes * MINUTE_MS])
    changes = phases.changes(first.time_ms, last.time_ms)
    spells = list(pairwise([replace(first, line=start.line), *changes, replace(last, line=stop.line)]))
    delays = list(_pauses(spells, least_s)) if phases.shows_training else []
    slow = _slow_training(_without(delays, timeline.stretches_on_the_clock), least_s)
    delays += [_as_stall(each, timeline) or each for each in slow]
    if phases.shows_evaluation:
        delays += _slow_evaluations(spells, least_s)
    worst = sorted(delays, key=lambda delay: -delay.lost_s)[:MOST_DELAYS]
    return tuple(sorted(map(_rounded, worst), key=lambda delay: delay.from_line))


def _pauses(spells: Sequence[tuple[Spent, Spent]], least_s: float) -> Iterator[Delay]:
    """In which the log shows neither training nor evaluation."""
    for before, after in spells:
        busy_ms = after.train_ms - before.train_ms + after.eval_ms - before.eval_ms
        seconds = (after.time_ms - before.time_ms - busy_ms) / 1000
        if seconds >= least_s:
            yield Delay("stall", before.line, after.line, seconds, lost_s=seconds)


def _slow_evaluations(spells: Sequence[tuple[Spent, Spent]], least_s: float) -> Iterator[Delay]:
    evaluations = [
        ((after.eval_ms - before.eval_ms) / 1000, before.line, after.line)
        for before, after in spells
        if after.eval_ms > before.eval_ms
    ]
    if len(evaluations) < _FEWEST_EVALUATIONS:
        return
    usual_s = median([seconds for seconds, _, _ in evaluations])
    for seconds, from_line, to_line in evaluations:
        if seconds - usual_s >= least_s and seconds > _SLOW * usual_s:
            yield Delay("slow-evaluation", from_line, to_line, seconds, lost_s=seconds - usual_s)


def _without(pauses: Sequence[Delay], stretches: Sequence[Stretch]) -> Sequence[Stretch]:
    """So that the same seconds are not named twice."""
    for pause in pauses:
        stretches = [
            replace(each, seconds=max(each.seconds - pause.seconds, 0))
            if each.from_line <= pause.from_line < each.to_line
            else each
            for each in stretches
        ]
    return stretches


def _slow_training(stretches: Sequence[Stretch], least_s: float) -> Iterator[Delay]:
    """Slow stretches in a row are one delay."""
    pace = usual_pace(stretches)
    if pace is None or not can_tell_fast_from_usual(stretches):
        return
    usual_s = median([each.seconds for each in stretches])

    def is_long(stretch: Stretch) -> bool:
        """One of the usual seconds is not, whatever its amount: some logs count an epoch too few."""
        return stretch.seconds > _SLOW * max(stretch.amount / pace, usual_s)

    end = 0
    for is_slow, alike in groupby(stretches, is_long):
        group = list(alike)
        end += len(group)
        if not is_slow:
            continue
        seconds = sum(each.seconds for each in group)
        lost_s = seconds - sum(each.amount for each in group) / pace
        if end < len(stretches):  # a quality that was only reported late makes the next stretch short
            following = stretches[end]
            lost_s -= max(following.amount / pace - following.seconds, 0)
        if lost_s >= least_s:
            yield Delay("slow-training", group[0].from_line, group[-1].to_line, seconds, lost_s)


def _as_stall(slow: Delay, timeline: Timeline) -> Delay | None:
    """Where the steps report their times, one long silence between them may explain it."""
    reports = timeline.rates.events_between(slow.from_line, slow.to_line)
    if len(reports) < _FEWEST_STEP_REPORTS:
        return None
    milestones = {each.event.line: each.event for each in timeline.progress}
    events = [milestones[slow.from_line], *reports, milestones[slow.to_line]]
    spent = timeline.phases.at([event.time_ms for event in events])
    silences = [_seconds_outside_evaluation(before, after) for before, after in pairwise(spent)]
    longest = max(silences)
    lost_s = longest - median(silences)
    if lost_s < _SHARE_IN_A_STALL * slow.lost_s:
        return None
    index = silences.index(longest)
    return Delay("stall", events[index].line, events[index + 1].line, longest, min(lost_s, slow.lost_s))


def _seconds_outside_evaluation(before: Spent, after: Spent) -> float:
    return (after.time_ms - before.time_ms - (after.eval_ms - before.eval_ms)) / 1000


def _rounded(delay: Delay) -> Delay:
    return replace(delay, seconds=round(delay.seconds, 3), lost_s=round(delay.lost_s, 3))
