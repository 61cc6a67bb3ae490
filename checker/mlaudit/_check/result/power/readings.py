"""Checks that a node's readings look like those of a meter that worked throughout."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from mlaudit._base.dates import format_seconds
from mlaudit._base.words import format_count, format_value
from mlaudit._model.event import Event
from mlaudit._model.faults import Circumstance, Faults

START = "power_measurement_start"
STOP = "power_measurement_stop"
READING = "power_reading"

_FEWEST_READINGS = 60
_USUAL_HZ = 0.9
_MOST_READINGS_MISSED = 5  # in a row
# The time after the last reading counts as drawing nothing, so little of it can be let through.
_LONGEST_SILENT_END = 0.02  # as a share of the measurement, like the next two
_LONGEST_PAUSE = 0.1
_LONGEST_PAUSE_WITH_AN_ENERGY = 0.5
_USUAL_PAUSE_MS = 30_000  # published meters pause for up to 23 s
_MOST_ZEROS = 0.05  # as a share of the readings


def check_readings(start: Event, readings: Sequence[Event], end: Event, faults: Faults) -> None:
    """`readings` are numbers, in the order of their times. `end` is the stop, or else the last of them."""
    span_ms = end.time_ms - start.time_ms
    if _check_sampler_lived(start, readings, end, faults):
        _check_sampling(len(readings), span_ms / 1000, faults)
    zeros = [event for event in readings if event.value == 0]
    if len(zeros) > _MOST_ZEROS * len(readings):
        faults.add("power-implausible", f"{len(zeros)} of the {len(readings)} readings are 0", zeros[0])
    elif len(readings) >= _FEWEST_READINGS and all(event.value == readings[0].value for event in readings):
        message = f"all {len(readings)} readings are {format_value(readings[0].value)}, as no meter's are"
        faults.add("power-implausible", message, readings[0])


def digest_of(readings: Sequence[Event]) -> int | None:
    """None where they are too few, or too much alike, to tell one measurement from another."""
    values = tuple(event.value for event in readings)
    return hash(values) if len(values) >= _FEWEST_READINGS and len(set(values)) > 1 else None


def _check_sampler_lived(start: Event, readings: Sequence[Event], end: Event, faults: Faults) -> bool:
    """Whether it did."""
    span_ms = end.time_ms - start.time_ms
    pauses = [later.time_ms - earlier.time_ms for earlier, later in pairwise([start, *readings])]
    several_missed_ms = _MOST_READINGS_MISSED * median(pauses)
    silent_ms = end.time_ms - readings[-1].time_ms
    if silent_ms > max(several_missed_ms, _LONGEST_SILENT_END * span_ms):
        message = (
            f"the last reading is {format_seconds(silent_ms / 1000)} before {STOP} (line {end.line}), "
            f"in a measurement of {format_seconds(span_ms / 1000)}"
        )
        faults.add("power-missed-run", message, readings[-1])
        return False
    longest_ms = max(pauses)
    if longest_ms > max(several_missed_ms, _USUAL_PAUSE_MS, _LONGEST_PAUSE * span_ms):
        is_usable = longest_ms <= _LONGEST_PAUSE_WITH_AN_ENERGY * span_ms
        message = (
            f"no reading comes for {format_seconds(longest_ms / 1000)} before this one, "
            f"in a measurement of {format_seconds(span_ms / 1000)}"
        )
        faults.add(
            "power-gap" if is_usable else "power-missed-run", message, readings[pauses.index(longest_ms)]
        )
        return is_usable
    return True


def _check_sampling(readings: int, seconds: float, faults: Faults) -> None:
    if readings < _FEWEST_READINGS:
        count = format_count(readings, "reading")
        message = f"the power log has {count}, but at least {_FEWEST_READINGS} are required"
        faults.add("power-sampling", message, key=READING)
    elif readings + 1 < seconds * 0.99:
        rate = readings / seconds
        message = f"power is read {rate:.2f} times a second, but the rules require at least 1"
        circumstance = Circumstance.NEARLY_ONCE_A_SECOND if rate >= _USUAL_HZ else None
        faults.add("power-sampling", message, key=READING, circumstance=circumstance)
