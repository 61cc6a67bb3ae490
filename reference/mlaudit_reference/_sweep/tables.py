"""A sweep's tables. No cell needs escaping: a user's values are numbers or choices by now."""

from __future__ import annotations

import csv
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from mlaudit.toolkit import Ratio, Terminal, replace_file

from .grid import Grid, Point, settings_of
from .measures import MEASURES, SPEEDS, Measure, combinations, speed_up
from .store import Trial, Trials

_RATE = "opt_base_learning_rate"


class Table(NamedTuple):
    caption: str
    headers: list[str]
    rows: list[list[str]]


def tabulate(grid: Grid, trials: Trials) -> list[Table]:
    tables = (
        _figures(grid, trials),
        _speed_ups(grid, trials),
        *(_combinations(grid, trials, measure) for measure in SPEEDS),
        _given_up(grid, trials),
        Table(
            "Combinations that cannot run",
            [*grid.keys, "reason"],
            [[*map(str, point), reason] for point, reason in grid.impossible.items()],
        ),
    )
    return [table for table in tables if table.rows]


def print_tables(tables: Sequence[Table], terminal: Terminal) -> None:
    for table in tables:
        terminal.line((table.caption, "bold"))
        terminal.table(table.headers, table.rows)
        terminal.line()


def write_markdown(tables: Sequence[Table], path: Path) -> None:
    parts = []
    for table in tables:
        rows = (table.headers, ["---"] * len(table.headers), *table.rows)
        parts.append(f"{table.caption}:\n\n" + "".join(f"| {' | '.join(row)} |\n" for row in rows))
    with replace_file(path) as scratch:
        scratch.write_text("\n".join(parts), encoding="utf-8")


def write_runs(grid: Grid, trials: Trials, path: Path) -> None:
    keys = list(dict.fromkeys([*grid.keys, *settings_of(grid.baseline_job)]))
    with replace_file(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow([*keys, "seed", "converged", "samples_per_second", "samples", "seconds", "log"])
        for point, job in grid.jobs.items():
            settings = [settings_of(job)[key] for key in keys]
            for seed, trial in sorted(trials[point].items()):
                figures = [round(measure.observed(trial), 3) for measure in MEASURES]
                writer.writerow(
                    [*settings, seed, str(trial.converged).lower(), *figures, trial.log.as_posix()]
                )


def _figures(grid: Grid, trials: Trials) -> Table:
    rates = {point: job._binding.get(_RATE) for point, job in grid.jobs.items()}
    rate_follows = _RATE not in grid.keys and len(set(rates.values())) > 1
    rows = []
    for point in grid.jobs:
        runs = list(trials[point].values())
        rows.append(
            [
                *map(str, point),
                *([f"{rates[point]:.3g}"] if rate_follows else []),
                f"{sum(trial.converged for trial in runs)} of {len(runs)}",
                *(_with_range(measure, runs) for measure in MEASURES),
            ]
        )
    return Table(
        f"{grid.benchmark}: geometric mean (lowest to highest run)",
        [
            *grid.keys,
            *(["learning rate"] if rate_follows else []),
            "converged",
            *(measure.heading for measure in MEASURES),
        ],
        rows,
    )


def _speed_ups(grid: Grid, trials: Trials) -> Table:
    return Table(
        f"Speed-up over {grid.label(grid.baseline)} (95% interval)",
        [*grid.keys, *(f"in {measure.name}" for measure in SPEEDS)],
        [
            [*map(str, point), *(_with_interval(speed_up(grid, trials, point, each)) for each in SPEEDS)]
            for point in grid.jobs
            if point != grid.baseline
        ],
    )


def _combinations(grid: Grid, trials: Trials, measure: Measure) -> Table:
    return Table(
        f"Changes together: speed-up in {measure.name} (95% interval)",
        [*grid.keys, "product of each alone", "measured", "measured / product"],
        [
            [
                *map(str, each.point),
                " x ".join(map(_bare, each.separate)) + (f" = {_bare(each.product)}" if each.product else ""),
                _bare(each.measured),
                _with_interval(each.measured_over_product),
            ]
            for each in combinations(grid, trials, measure)
        ],
    )


def _given_up(grid: Grid, trials: Trials) -> Table:
    def row(point: Point, failed: dict[int, Trial]) -> list[str]:
        seeds = ", ".join(map(str, sorted(failed)))
        return [*map(str, point), seeds, _number(max(trial.samples for trial in failed.values()))]

    return Table(
        "Runs that never converged",
        [*grid.keys, "seeds", "gave up after (samples)"],
        [
            row(point, failed)
            for point in grid.jobs
            if (failed := {seed: trial for seed, trial in trials[point].items() if not trial.converged})
        ],
    )


def _with_range(measure: Measure, runs: Sequence[Trial]) -> str:
    known = [measure.observed(trial) for trial in runs if measure.known(trial)]
    if not known:
        return "never" if runs else "not run"
    if (mean := measure.mean(runs)) is None:
        return f"{_number(min(known))} to never"
    return _number(mean) + (f" ({_number(min(known))} to {_number(max(known))})" if len(runs) > 1 else "")


def _with_interval(ratio: Ratio | None) -> str:
    if ratio is None or ratio.interval is None:
        return _bare(ratio)
    low, high = ratio.interval
    return f"{_bare(ratio)} ({low:.2f} to {high:.2f}{', noise' if ratio.is_noise else ''})"


def _bare(ratio: Ratio | None) -> str:
    return f"{ratio.value:.2f}" if ratio else "unknown"


def _number(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:.1f}" if value >= 10 else f"{value:.2f}"
