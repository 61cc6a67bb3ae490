"""Holds the run's clock against two others in its log: the steps' own times, and the launcher's lines."""

from collections.abc import Sequence

from msgspec import Struct

from mlaudit._base.dates import format_seconds
from mlaudit._base.words import format_amount
from mlaudit._check.run.facts import Launch
from mlaudit._model.event import Event
from mlaudit._model.faults import Faults
from mlaudit._model.report import Stretch
from mlaudit._readers import Stamp

from .step_rates import STEP_TIME, THROUGHPUT, Reading

_TOO_FAST = 1.06  # times the speed that the steps report
_SHORTEST_STRETCH_S = 0.1  # that times in milliseconds measure well
_LEAST_OF_TWO_RANKS = 1.8
_ROUNDING_OF_STAMPS_S = 2
_ZONES_APART_S = 1800
_EARLIEST_FIRST_EVENT_S = -60  # on a node whose clock is behind the launcher's
_LATEST_FIRST_EVENT_S = 840  # any later, and a zone of 45 minutes would explain it too


class Speed(Struct, frozen=True):
    """Samples a second by the events' times, and the lines between which that was measured."""

    samples_per_s: float
    from_line: int
    to_line: int


def usual_speed(stretches: Sequence[Stretch], samples_per_unit: float) -> Speed | None:
    """That of the middle stretch. Unlike the whole run's, it is not lowered by a slow start."""
    speeds = [
        Speed(each.amount * samples_per_unit / each.seconds, each.from_line, each.to_line)
        for each in stretches
        if each.seconds >= _SHORTEST_STRETCH_S
    ]
    speeds.sort(key=lambda speed: speed.samples_per_s)
    return speeds[(len(speeds) - 1) // 2] if speeds else None


def check_step_time(by_clock: Speed, reading: Reading, batch_size: float, faults: Faults) -> bool:
    """Whether they agree."""
    step_s = batch_size / by_clock.samples_per_s
    if reading.value <= step_s * _TOO_FAST:
        return True
    message = f"{STEP_TIME} is {reading.value:.4g}, but {_lines(by_clock)} leave {step_s:.4g} s for a step"
    faults.add("clock-disagrees", message, reading.event)
    return False


def check_throughput(by_clock: Speed, reading: Reading, accelerators: int | None, faults: Faults) -> None:
    times_as_fast = by_clock.samples_per_s / reading.value
    logged = format_amount(reading.value)
    # Some code logs one accelerator's share.
    if times_as_fast >= _LEAST_OF_TWO_RANKS:
        if not accelerators:
            return
        if times_as_fast >= accelerators / 2:
            times_as_fast /= accelerators
            logged += f", or {format_amount(reading.value * accelerators)} on {accelerators} accelerators"
    if times_as_fast > _TOO_FAST:
        speed = f"{format_amount(by_clock.samples_per_s)} samples a second"
        message = f"{THROUGHPUT} is {logged}, but {_lines(by_clock)} give {speed}"
        faults.add("clock-disagrees", message, reading.event)


def _lines(speed: Speed) -> str:
    return f"the times from line {speed.from_line} to line {speed.to_line}"


def check_launcher_lasts(stamps: tuple[Stamp, Stamp], start: Event, stop: Event, faults: Faults) -> None:
    began, ended = stamps
    launcher_s = ended.seconds - began.seconds
    run_s = (stop.time_ms - start.time_ms) / 1000
    if run_s > launcher_s + _ROUNDING_OF_STAMPS_S:
        message = (
            f"the run lasts {format_seconds(run_s)}, but the launcher's lines around it "
            f"({began.line} and {ended.line}) are {format_seconds(launcher_s)} apart"
        )
        faults.add("clock-disagrees", message, stop)


def launch_between(stamps: tuple[Stamp, Stamp], first_ms: float, last_ms: float) -> Launch | None:
    """None where the start leaves the launcher's time zone in doubt."""
    began, ended = stamps
    apart_s = first_ms / 1000 - began.seconds
    before_s = (apart_s - _EARLIEST_FIRST_EVENT_S) % _ZONES_APART_S + _EARLIEST_FIRST_EVENT_S
    if before_s > _LATEST_FIRST_EVENT_S:
        return None
    unexplained_s = (ended.seconds - began.seconds) - (last_ms - first_ms) / 1000
    return Launch(before_s, unexplained_s - before_s, began.line, ended.line, began.is_around_container)
