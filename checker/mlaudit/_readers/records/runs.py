"""Divides a record's evaluations into runs, and gives each its clock, settings, figures and flaws."""

import math
from bisect import bisect_right
from statistics import median
from typing import Any

from msgspec import Struct

from mlaudit._base.dates import format_seconds, is_date
from mlaudit._base.numbers import as_finite
from mlaudit._base.words import format_number
from mlaudit._readers.interface import Flaw, Point, Series

from .recording import Launch, RecordError, Recording

MOST_RUNS = 1000  # of one record


class _Run(Struct):
    place: float  # where it begins in the record
    zero: float  # of its clock, on the record's
    first_step: float | None
    points: list[Point] = []
    flaws: list[Flaw] = []

    def flag(self, code: str, message: str, point: Point) -> None:
        if all(flaw.code != code for flaw in self.flaws):
            self.flaws.append(Flaw(code, message, point.line, place=point.place))


def runs_of(recording: Recording) -> list[Series]:
    """At least one, even without an evaluation."""
    runs = _divided(recording) or [_Run(-math.inf, 0, None)]
    later_places = sorted(run.place for run in runs[1:])
    by_place = sorted(runs, key=lambda run: run.place)
    for flaw in recording.flaws:
        by_place[-1 if flaw.place is None else bisect_right(later_places, flaw.place)].flaws.append(flaw)
    series = []
    for run in runs:
        following = bisect_right(later_places, run.place)
        end = later_places[following] if following < len(later_places) else math.inf
        series.append(
            Series(
                points=run.points,
                start_ms=_start_of(run, end, recording),
                settings=_settings_before(end, recording),
                tracked=_tracked_between(run.place, end, recording),
                flaws=[*run.flaws, *_unlisted_damage_between(run.place, end, recording)],
            )
        )
    return series


def _divided(recording: Recording) -> list[_Run]:
    launches = {launch.first_point: launch for launch in recording.launches}
    has_wall_clock = bool(launches)
    runs: list[_Run] = []
    last = None
    for index, point in enumerate(recording.points):
        launch = launches.get(index)
        if last is None:
            runs.append(_Run(-math.inf, launch.clock if launch else 0, point.step))
        elif _begins_a_run(point, last, runs[-1], resumes=recording.query.how.resumes):
            runs.append(_next_run(point, last, launch, has_wall_clock=has_wall_clock))
            if len(runs) > MOST_RUNS:
                message = f"the steps begin anew over {MOST_RUNS} times"
                raise RecordError(message, "record steps that count on through the run", point.line)
        elif launch or _falls(point.step, last.step):
            _resume(runs[-1], point, last, has_wall_clock=has_wall_clock)
        elif not has_wall_clock and _falls(point.clock, last.clock):
            fall = f"from {format_number(last.clock or 0)} to {format_number(point.clock or 0)}"
            runs[-1].flag("damaged-record", f"the seconds fall {fall}, but must count from the start", point)
        if point.clock is not None:
            point.minutes = max(point.clock - runs[-1].zero, 0) / 60
        runs[-1].points.append(point)
        last = point
    return runs


def _falls(value: float | None, before: float | None) -> bool:
    return value is not None and before is not None and value < before


def _begins_a_run(point: Point, last: Point, run: _Run, *, resumes: bool) -> bool:
    if resumes:
        return _falls(point.step, last.step) and not _falls(run.first_step, point.step)
    # Runs that are evaluated only at their end repeat one step, each at a time of its own.
    is_only_evaluation = point.step is not None and point.step == last.step == run.first_step
    return _falls(point.step, last.step) or (is_only_evaluation and point.clock != last.clock)


def _next_run(point: Point, last: Point, launch: Launch | None, *, has_wall_clock: bool) -> _Run:
    if launch:
        return _Run(launch.place, launch.clock, point.step)
    run = _Run(math.nextafter(last.place, math.inf), 0, point.step)
    if has_wall_clock:
        run.zero = last.clock or 0
        message = (
            f"the step falls back to {format_number(point.step or 0)} within one launch, so this run's clock "
            "starts at the last evaluation of the one before"
        )
        run.flag("restarted-record", message, point)
    return run


def _resume(run: _Run, point: Point, last: Point, *, has_wall_clock: bool) -> None:
    if _falls(point.step, last.step):
        while run.points and not _falls(run.points[-1].step, point.step):
            run.points.pop()
        steps = f"from step {format_number(last.step or 0)} back to {format_number(point.step or 0)}"
        message = f"the job was resumed: it goes {steps}, and the later values count"
    elif _falls(last.step, point.step):
        message = f"the job was resumed in another launch, after step {format_number(last.step or 0)}"
    else:
        return  # the same weights were evaluated again
    if point.clock is not None and last.clock is not None:
        if has_wall_clock:
            gap = format_seconds(max(point.clock - last.clock, 0))
            message += f"; its time includes the {gap} between those two evaluations"
        elif point.clock < last.clock:
            run.zero -= last.clock
            message += "; its seconds begin anew, so the earlier ones are added"
    run.flag("resumed-record", message, point)


def _start_of(run: _Run, end: float, recording: Recording) -> float | None:
    if recording.launches:
        return 1000 * run.zero if is_date(1000 * run.zero) else None
    return next((date_ms for place, date_ms in reversed(recording.dates) if place < end), None)


def _settings_before(end: float, recording: Recording) -> dict[str, Any]:
    ordered = sorted(recording.settings, key=lambda each: each[0])
    return {key: value for place, settings in ordered if place < end for key, value in settings.items()}


def _unlisted_damage_between(start: float, end: float, recording: Recording) -> list[Flaw]:
    """Only its extent is known, so it counts against every run that it may touch."""
    first, last = recording.unlisted_damage or (math.inf, -math.inf)
    if last < start or first >= end:
        return []
    message = "the record has more damage than is listed, and some of it may lie in this run"
    return [Flaw("damaged-record", message, place=first)]


def _tracked_between(start: float, end: float, recording: Recording) -> dict[str, float]:
    medians = {}
    for name, sample in recording.tracked.items():
        own = (as_finite(point.quality) for point in sample.items() if start <= point.place < end)
        if values := [value for value in own if value is not None]:
            medians[recording.masker.text("", name)] = median(values)
    return medians
