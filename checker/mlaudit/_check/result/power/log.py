"""Reads one power log, of a node or of a switch, into its mean power."""

from pathlib import Path

from msgspec import Struct

from mlaudit._base.files import why_unreadable
from mlaudit._base.numbers import as_finite
from mlaudit._base.words import format_value
from mlaudit._check.policy import has_error
from mlaudit._model.event import UNREADABLE, Event
from mlaudit._model.faults import Fault, Faults, Subject
from mlaudit._readers import EventLog
from mlaudit._rules.ruleset import Ruleset

from .readings import READING, START, STOP, check_readings, digest_of

_EFFICIENCY = "conversion_eff"
_ESTIMATE = "interconnect_power_est"
_KEYS = {START, STOP, READING, _EFFICIENCY, _ESTIMATE, UNREADABLE}
MAX_POWER_EVENTS = 500_000
_LOWEST_EFFICIENCY = 0.5


class Measured(Struct, frozen=True, kw_only=True):
    """When and how a node's power was read."""

    start_ms: float
    end_ms: float
    start_line: int
    end_line: int
    has_stop: bool
    is_estimate: bool
    digest: int | None  # the same for logs with the same readings, if those vary


class PowerFacts(Struct, frozen=True):
    path: str
    faults: list[Fault]
    watts: float | None = None  # None where a fault leaves it unknown
    measured: Measured | None = None  # for a node


class _MeanPower(Struct, frozen=True):
    watts: float
    measured: Measured | None = None


def is_switch(file: Path) -> bool:
    return file.name.startswith("sw")


def check_power_log(file: Path, subject: Subject, ruleset: Ruleset) -> PowerFacts:
    faults = Faults(subject)
    log = EventLog(file, ruleset.log_format)
    events = _read_events(log, faults)
    log.seen.secrets.report(faults)
    if events is None:
        return PowerFacts(subject.path, faults.items)
    if broken := next((event for event in events if event.key == UNREADABLE), None):
        faults.add("power-gap", f"an event of the power log cannot be read: {broken.value}", broken)
    power = None
    if is_switch(file):
        power = _switch_power(events, faults)
    elif events:
        power = _node_power(sorted(events, key=lambda event: event.time_ms), faults)
    else:
        faults.add("power-log", f"the power log has no {START} and no readings: {log.seen.why_no_events()}")
    efficiency = _efficiency(events, faults)
    if power is None:
        return PowerFacts(subject.path, faults.items)
    watts = None if has_error(faults.items, ruleset) else power.watts * efficiency
    return PowerFacts(subject.path, faults.items, watts, power.measured)


def _read_events(log: EventLog, faults: Faults) -> list[Event] | None:
    events: list[Event] = []
    try:
        for batch in log.batches():
            events += [event for event in batch if event.key in _KEYS]
            if len(events) > MAX_POWER_EVENTS:
                faults.add("power-log", f"the power log is over the limit of {MAX_POWER_EVENTS} events")
                return None
    except OSError as error:
        faults.add("power-log", f"the power log cannot be read: {why_unreadable(log.file, error)}")
        return None
    return events


def _watts(event: Event, faults: Faults) -> float | None:
    watts = as_finite(event.value)
    if watts is None:
        faults.add(
            "power-log", f"{event.key} is {format_value(event.value)}, but must be a number of watts", event
        )
    elif watts < 0 and not faults.has("power-value"):
        faults.add("power-value", f"{event.key} is {format_value(watts)}, but power is not negative", event)
    return watts


def _efficiency(events: list[Event], faults: Faults) -> float:
    event = next((event for event in reversed(events) if event.key == _EFFICIENCY), None)
    if event is None:
        return 1.0
    efficiency = as_finite(event.value)
    message = f"{_EFFICIENCY} is {format_value(event.value)}, but must be above 0 and at most 1"
    if efficiency is None or efficiency <= 0:
        faults.add("power-log", message, event)
    elif efficiency > 1:
        faults.add("power-value", message, event)
    elif efficiency < _LOWEST_EFFICIENCY:
        message = (
            f"{_EFFICIENCY} is {format_value(efficiency)}, so that most of the measured power is not counted"
        )
        faults.add("power-implausible", message, event)
    return efficiency or 1.0


def _switch_power(events: list[Event], faults: Faults) -> _MeanPower | None:
    estimate = next((event for event in events if event.key == _ESTIMATE), None)
    if estimate is None:
        faults.add(
            "power-switch", f"the switch's log has no {_ESTIMATE}, so it adds no energy", key=_ESTIMATE
        )
        return _MeanPower(0.0)
    watts = _watts(estimate, faults)
    return None if watts is None else _MeanPower(watts)


def _node_power(events: list[Event], faults: Faults) -> _MeanPower | None:
    """Each reading holds for the time since the one before. `events` are in the order of their clocks."""
    start = _start_of_measurement(events, faults)
    if start is None:
        return None
    # Some published logs give the stop the time of the start.
    stops = [event for event in events if event.key == STOP and event.time_ms > start.time_ms]
    readings = []
    previous_ms = start.time_ms
    millijoules = 0.0
    for event in events:
        if stops and event is stops[0]:
            break
        if event.key == READING and event.time_ms >= start.time_ms:
            watts = _watts(event, faults)
            if watts is None:
                return None
            millijoules += watts * (event.time_ms - previous_ms)
            previous_ms = event.time_ms
            readings.append(event)
    if previous_ms <= start.time_ms:
        faults.add("power-log", f"no {READING} is timed between {START} and {STOP}", start)
        return None
    if not stops:
        faults.add("power-gap", f"no {STOP} is timed after the start, so the last reading ends it", key=STOP)
    end = stops[-1] if stops else readings[-1]
    check_readings(start, readings, end, faults)
    measured = Measured(
        start_ms=start.time_ms,
        end_ms=end.time_ms,
        start_line=start.line,
        end_line=end.line,
        has_stop=bool(stops),
        is_estimate=any(event.fields.get("estimate") is True for event in (start, readings[0])),
        digest=digest_of(readings),
    )
    return _MeanPower(millijoules / (end.time_ms - start.time_ms), measured)


def _start_of_measurement(events: list[Event], faults: Faults) -> Event | None:
    starts = [event for event in events if event.key == START]
    if not starts:
        faults.add("power-log", f"{START} is required, but the power log has none", key=START)
        return None
    if starts[0].time_ms != starts[-1].time_ms:
        faults.add("power-gap", f"{START} is logged {len(starts)} times; only the last counts", starts[-1])
    return starts[-1]
