"""Each probed system's single operations, beside its times to train."""

from collections.abc import Sequence
from typing import NamedTuple

from mlaudit._base.dates import MINUTE_MS
from mlaudit._base.groups import group_by
from mlaudit._base.numbers import safe_ratio
from mlaudit._output.figures import format_factor, format_minutes, format_significant

from .entry import Entry
from .probes import Probes
from .summary import Summary
from .table import Cell, Heading, Row, Table
from .tables import benchmark_name

PROXY_NOTE = (
    "Probes time single operations. They are proxies, and a faster probe need not mean faster training."
)
_HEADINGS = (Heading("kind"), Heading("of"), Heading("time", numeric=True), Heading("rate", numeric=True))


class _Timing(NamedTuple):
    time: Cell  # whose value is in ms
    rate: Cell


class _ProbedSystem(NamedTuple):
    label: str
    probes: Probes
    timings: dict[tuple[str, str], _Timing]  # by kind and name


def probe_tables(summary: Summary) -> list[Table]:
    """One for each probed system, with speed-ups over the baseline if that was probed, or else the first."""
    entries = group_by(summary.entries, lambda entry: entry.system_id)
    systems = {system_id: _probed(entries[system_id], probes) for system_id, probes in summary.probes.items()}
    if not systems:
        return []
    if summary.baseline and summary.baseline.system_id in systems:
        base = systems[summary.baseline.system_id]
    else:
        base = next(iter(systems.values()))
    return [_table(system, base) for system in systems.values()]


def _probed(entries: Sequence[Entry], probes: Probes) -> _ProbedSystem:
    timings = {}
    for entry in entries:
        score = entry.result.score
        if entry.has_time_to_train and score is not None:
            time = Cell(f"{format_minutes(score)} min", MINUTE_MS * score)
            timings["time to train", benchmark_name(entry)] = _Timing(time, Cell(""))
    for probe in probes.measurements:
        time = Cell(f"{format_significant(probe.median_ms)} ms", probe.median_ms)
        rate = f"{format_significant(probe.rate)} {probe.unit}" if probe.rate else ""
        timings["proxy", probe.name] = _Timing(time, Cell(rate, probe.rate))
    return _ProbedSystem(entries[0].label, probes, timings)


def _table(system: _ProbedSystem, base: _ProbedSystem) -> Table:
    how = ", ".join(part for part in (system.probes.framework, system.probes.device) if part)
    title = f"{system.label} (probed with {how})" if how else system.label
    rows = []
    for (kind, name), timing in system.timings.items():
        cells = [Cell(kind), Cell(name), timing.time, timing.rate]
        if system is not base:
            cells.append(_speed_up(timing, base.timings.get((kind, name))))
        rows.append(Row(cells))
    if system is base:
        return Table(title, list(_HEADINGS), rows)
    return Table(
        title, [*_HEADINGS, Heading("speed-up", numeric=True)], rows, f"Speed-up is over {base.label}."
    )


def _speed_up(timing: _Timing, base: _Timing | None) -> Cell:
    gain = safe_ratio(base.time.value, timing.time.value) if base else None
    return Cell(format_factor(gain) if gain else "", gain)
