"""Which tables a summary has, and what goes into each."""

import math
from collections.abc import Iterable, Iterator, Sequence

from .._output.text import minutes_text
from .._run.clock import MINUTE_MS
from . import columns as c
from .columns import Cell, Column, Heading, Row, Table, factor_text, significant, tabulate
from .entry import Entry, ratio
from .ranking import MEASURES
from .summary import Summary, grouped, standing

# By measure: the column that is ranked, and all the figures.
_FIGURES = {
    "time": (c.MINUTES, (c.CHIPS, c.MINUTES, c.SPREAD, c.TOO_CLOSE, c.SPEED_UP)),
    "throughput": (c.MODELS_AN_HOUR, (c.CHIPS, c.MODELS, c.MINUTES, c.MODELS_AN_HOUR)),
    "latency": (c.LATENCY, (c.LATENCY, c.MEDIAN_LATENCY, c.P99_LATENCY, c.INFERENCE_COST)),
}
_DAWNBENCH_FIGURES = {
    "time": (c.CLOCK, (c.CLOCK, c.SPEED_UP, c.QUALITY)),
    "cost": (c.USD, (c.USD, c.CLOCK)),
    "latency": (c.LATENCY, (c.LATENCY, c.QUALITY)),
    "inference_cost": (c.INFERENCE_COST, (c.INFERENCE_COST, c.LATENCY)),
}
_UNRANKED_UNDER = {"time": "time", "log": "time", "throughput": "throughput", "inference": "latency"}
PROXY_NOTE = (
    "Probes time single operations. They are proxies, and a faster probe need not mean faster training."
)


def benchmark_name(entry: Entry) -> str:
    return entry.result.benchmark or "unknown benchmark"


def division_name(entry: Entry) -> str:
    return f"{entry.result.division or 'unknown'} division"


def boards(
    summary: Summary,
    entries: Sequence[Entry],
    who: Sequence[Column],
    last: Column,
    after_time: Sequence[Column] = (),
) -> Iterator[Table]:
    """A ranking by each measure that those entries of one benchmark have. `who` names the systems."""
    for name, (ranked, figures) in (_DAWNBENCH_FIGURES if summary.of_dawnbench else _FIGURES).items():
        listed = [
            entry
            for entry in entries
            if name in entry.ranks or (not entry.ranks and _UNRANKED_UNDER[entry.result.kind] == name)
        ]
        if listed:
            listed.sort(key=lambda entry: (entry.ranks.get(name, math.inf), entry.result.path))
            columns = (c.rank(name), *who, *figures, *(after_time if name == "time" else ()), last)
            yield tabulate(MEASURES[name].title, columns, listed)._replace(main=ranked.heading)


def legend(summary: Summary, tables: Iterable[Table]) -> dict[str, str]:
    """What those tables' columns mean, where a name does not say it all."""
    over = {c.SPEED_UP.heading: f"the time of {summary.speed_up_over} over this result's"}
    headings = (heading for table in tables for heading in table.headings)
    return {heading.name: meaning for heading in headings if (meaning := over.get(heading, heading.meaning))}


def side_by_side(summary: Summary, entries: Sequence[Entry], who: Sequence[Column], note: str = "") -> Table:
    time = c.CLOCK if summary.of_dawnbench else c.MINUTES
    columns = (*who, c.QUALITY, time, c.USD, c.ENERGY, c.POWER, c.UNBEATEN)
    return tabulate("quality, time, cost and energy", columns, sorted(entries, key=standing), note)


def suite_title(summary: Summary) -> str:
    scope = "a custom subset" if summary.custom else "the whole suite"
    return f"Geometric mean of speed-ups over {summary.speed_up_over}, for {scope}"


def suite_tables(summary: Summary) -> Iterator[Table]:
    weights = ", ".join(f"{name} x{weight:g}" for name, weight in summary.weights.items())
    note = f"Custom, not the suite's score. Weights: {weights}." if summary.custom else ""
    headings = [Heading("system"), Heading("availability"), Heading("geometric mean", numeric=True)]
    for division, scores in grouped(summary.suite, lambda score: division_name(score.entries[0])).items():
        rows = [
            Row([Cell(first.label), Cell(first.availability), Cell(factor_text(mean), mean)])
            for (first, *_), mean in scores
        ]
        yield Table(division, headings, rows, note, main=headings[-1])


def probe_tables(summary: Summary) -> Iterator[Table]:
    """One for each probed system, with speed-ups over the baseline if that was probed, or else the first."""
    systems = grouped(summary.entries, lambda entry: entry.system_id)
    timed = {key: _timings(summary, systems[key]) for key in summary.probes}
    baseline = summary.baseline.system_id if summary.baseline else None
    base = baseline if baseline in timed else next(iter(timed), "")
    for key, timings in timed.items():
        headings = [
            Heading("kind"),
            Heading("of"),
            Heading("time", numeric=True),
            Heading("rate", numeric=True),
        ]
        rows = [Row([Cell(kind), Cell(name), *cells]) for (kind, name), cells in timings.items()]
        if key != base:
            headings.append(Heading("speed-up", numeric=True))
            for row, (name, (time, _)) in zip(rows, timings.items(), strict=True):
                gain = ratio(timed[base][name][0].value, time.value) if name in timed[base] else None
                row.cells.append(Cell(factor_text(gain) if gain else "", gain))
        probes = summary.probes[key]
        how = ", ".join(filter(None, (probes.framework, probes.device)))
        title = systems[key][0].label + (f" (probed with {how})" if how else "")
        yield Table(
            title, headings, rows, f"Speed-up is over {systems[base][0].label}." if key != base else ""
        )


def _timings(summary: Summary, entries: Sequence[Entry]) -> dict[tuple[str, str], tuple[Cell, Cell]]:
    """The time, in ms to sort by, and the rate."""
    timings = {
        ("time to train", benchmark_name(entry)): (
            Cell(f"{minutes_text(score)} min", MINUTE_MS * score),
            Cell(""),
        )
        for entry in entries
        if entry.has_time_to_train and (score := entry.result.score) is not None
    }
    for probe in summary.probes[entries[0].system_id].measurements:
        rate = f"{significant(probe.rate)} {probe.unit}" if probe.rate else ""
        time = Cell(f"{significant(probe.median_ms)} ms", probe.median_ms)
        timings["proxy", probe.name] = time, Cell(rate, probe.rate)
    return timings
