"""Each probed system's single operations, beside its times to train."""

from collections.abc import Sequence
from typing import NamedTuple

from mlaudit._base.dates import MINUTE_MS
from mlaudit._base.groups import group_by
from mlaudit._base.numbers import safe_ratio
from mlaudit._output.document import Cell, Column, Row, Section, Table
from mlaudit._output.figures import format_factor, format_minutes, format_significant

from .entry import Entry
from .fields import SPEED_UP
from .probes import Probes
from .summary import Summary

PROXY_NOTE = (
    "Probes time single operations. They are proxies, and a faster probe need not mean faster training."
)
_COLUMNS = (Column("kind"), Column("of"), Column("time", numeric=True), Column("rate", numeric=True))


class _Timing(NamedTuple):
    ms: float
    time: str
    rate: Cell = Cell("")


class _ProbedSystem(NamedTuple):
    label: str
    probes: Probes
    timings: dict[tuple[str, str], _Timing]  # by kind and name


def probes_section(summary: Summary) -> Section:
    """A table for each probed system, with speed-ups over the baseline if that was probed, or the first."""
    entries = group_by(summary.entries, lambda entry: entry.system_id)
    systems = {system_id: _probed(entries[system_id], probes) for system_id, probes in summary.probes.items()}
    base = next(iter(systems), "")
    if summary.baseline and summary.baseline.system_id in systems:
        base = summary.baseline.system_id
    tables = [_table(system, systems[base]) for system in systems.values()]
    return Section("Probes beside time to train", tables, PROXY_NOTE)


def _probed(entries: Sequence[Entry], probes: Probes) -> _ProbedSystem:
    timings = {}
    for entry in entries:
        score = entry.result.score
        if entry.is_scored and score is not None and entry.result.unit == "minutes":
            timings["time to train", entry.benchmark_name] = _Timing(
                MINUTE_MS * score, f"{format_minutes(score)} min"
            )
    for probe in probes.measurements:
        time = f"{format_significant(probe.median_ms)} ms"
        rate = f"{format_significant(probe.rate)} {probe.unit}" if probe.rate else ""
        timings["proxy", probe.name] = _Timing(probe.median_ms, time, Cell(rate, probe.rate))
    return _ProbedSystem(entries[0].label, probes, timings)


def _table(system: _ProbedSystem, base: _ProbedSystem) -> Table:
    how = ", ".join(part for part in (system.probes.framework, system.probes.device) if part)
    title = f"{system.label} (probed with {how})" if how else system.label
    rows = []
    for (kind, name), timing in system.timings.items():
        cells = [Cell(kind), Cell(name), Cell(timing.time, timing.ms), timing.rate]
        if system is not base:
            cells.append(_speed_up(timing, base.timings.get((kind, name))))
        rows.append(Row(cells))
    if system is base:
        return Table(_COLUMNS, rows, title)
    return Table([*_COLUMNS, SPEED_UP.column], rows, title, f"Speed-up is over {base.label}.")


def _speed_up(timing: _Timing, base: _Timing | None) -> Cell:
    gain = safe_ratio(base.ms, timing.ms) if base else None
    return Cell(format_factor(gain) if gain else "", gain)
