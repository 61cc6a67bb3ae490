"""Reads one power log, of a node or of a switch, into its mean power."""

from pathlib import Path

from msgspec import Struct

from .._files import why_unreadable
from .._findings import Findings
from .._log.event import UNREADABLE, Event
from .._log.reader import LogReader
from .._model import Finding
from .._rules.ruleset import Ruleset
from .._values import finite, shown

_START, _STOP, _READING = "power_measurement_start", "power_measurement_stop", "power_reading"
_EFFICIENCY, _ESTIMATE = "conversion_eff", "interconnect_power_est"
_KEYS = {_START, _STOP, _READING, _EFFICIENCY, _ESTIMATE, UNREADABLE}
MAX_POWER_EVENTS = 500_000
_FEWEST_READINGS = 60
_USUAL_HZ = 0.9


class PowerFacts(Struct, frozen=True):
    path: str
    findings: list[Finding]
    watts: float | None = None  # None where a fault leaves it unknown
    seconds: float | None = None  # of measurement


def is_switch(file: Path) -> bool:
    return file.name.startswith("sw")


def check_power_log(file: Path, path: str, ruleset: Ruleset) -> PowerFacts:
    findings, reader = Findings(ruleset._severities, path), LogReader(ruleset._log_format)
    events: list[Event] = []
    try:
        with file.open("rb") as stream:
            for batch in reader.batches(stream):
                events += [event for event in batch if event.key in _KEYS]
                if len(events) > MAX_POWER_EVENTS:
                    findings.add("power-log", f"the power log is over the limit of {MAX_POWER_EVENTS} events")
                    return PowerFacts(path, findings.items)
    except OSError as error:
        findings.add("power-log", f"the power log cannot be read: {why_unreadable(file, error)}")
        return PowerFacts(path, findings.items)
    if broken := next((event for event in events if event.key == UNREADABLE), None):
        findings.add("power-gap", f"an event of the power log cannot be read: {broken.value}", broken)
    if is_switch(file):
        watts, seconds = _switch_watts(events, findings), None
    elif not events:
        findings.add("power-log", f"the power log has no {_START} and no readings: {reader.why_no_events()}")
        watts = seconds = None
    else:
        watts, seconds = _node_watts(sorted(events, key=lambda event: event.time_ms), findings)
    efficiency = _efficiency(events, findings)
    return PowerFacts(
        path, findings.items, None if watts is None or findings.has_error else watts * efficiency, seconds
    )


def _watts(event: Event, findings: Findings) -> float | None:
    watts = finite(event.value)
    if watts is None:
        findings.add(
            "power-log", f"{event.key} is {shown(event.value)}, but must be a number of watts", event
        )
    elif watts < 0 and not any(item.code == "power-value" for item in findings.items):
        findings.add("power-value", f"{event.key} is {shown(watts)}, but power is not negative", event)
    return watts


def _efficiency(events: list[Event], findings: Findings) -> float:
    event = next((event for event in reversed(events) if event.key == _EFFICIENCY), None)
    efficiency = finite(event.value) if event else 1.0
    if event and (efficiency is None or not 0 < efficiency <= 1):
        code = "power-value" if (efficiency or 0) > 1 else "power-log"
        findings.add(code, f"{_EFFICIENCY} is {shown(event.value)}, but must be above 0 and at most 1", event)
    return efficiency or 1.0


def _switch_watts(events: list[Event], findings: Findings) -> float | None:
    estimate = next((event for event in events if event.key == _ESTIMATE), None)
    if estimate is None:
        findings.add(
            "power-switch", f"the switch's log has no {_ESTIMATE}, so it adds no energy", key=_ESTIMATE
        )
        return 0.0
    return _watts(estimate, findings)


def _node_watts(events: list[Event], findings: Findings) -> tuple[float | None, float | None]:
    """Each reading holds for the time since the one before. `events` are in the order of their clocks."""
    starts = [event for event in events if event.key == _START]
    if not starts:
        findings.add("power-log", f"{_START} is required, but the power log has none", key=_START)
        return None, None
    start = starts[-1]
    if starts[0].time_ms != start.time_ms:
        findings.add("power-gap", f"{_START} is logged {len(starts)} times; only the last counts", start)
    # Some published logs give the stop the time of the start.
    stops = [event for event in events if event.key == _STOP and event.time_ms > start.time_ms]
    previous, readings, energy = start.time_ms, 0, 0.0
    for event in events:
        if stops and event is stops[0]:
            break
        if event.key == _READING and event.time_ms >= start.time_ms:
            if (watts := _watts(event, findings)) is None:
                return None, None
            energy += watts * (event.time_ms - previous)
            previous, readings = event.time_ms, readings + 1
    if previous <= start.time_ms:
        findings.add("power-log", f"no {_READING} is timed between {_START} and {_STOP}", start)
        return None, None
    if not stops:
        findings.add(
            "power-gap", f"no {_STOP} is timed after the start, so the last reading ends it", key=_STOP
        )
    span = (stops[-1].time_ms if stops else previous) - start.time_ms
    _check_sampling(readings, span / 1000, findings)
    return energy / span, span / 1000


def _check_sampling(readings: int, seconds: float, findings: Findings) -> None:
    rate = readings / seconds
    if readings < _FEWEST_READINGS:
        message = f"the power log has {readings} readings, but at least {_FEWEST_READINGS} are required"
        findings.add("power-sampling", message, key=_READING)
    elif readings + 1 < seconds * 0.99:
        message = f"power is read {rate:.2f} times a second, but the rules require at least 1"
        findings.add("power-sampling", message, key=_READING, severity="note" if rate >= _USUAL_HZ else None)
