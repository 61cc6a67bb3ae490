"""A sweep's tables. No cell needs escaping: a user's values are numbers or choices by now."""

import csv
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from mlaudit.toolkit import Ratio, Terminal, replace_file

from .._define.files import write_whole
from .._define.optimisation import BASE_RATE
from .grid import Grid, settings_of
from .measures import MEASURES, SPEEDS, Measure, combinations, speed_up
from .store import Trial, Trials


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
    write_whole(path, "\n".join(parts).encode())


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
    rates = {point: job._binding.get(BASE_RATE) for point, job in grid.jobs.items()}
    rate_follows = BASE_RATE not in grid.keys and len(set(rates.values())) > 1
    headers = list(grid.keys)
    if rate_follows:
        headers.append("learning rate")
    headers += ["converged", *(measure.heading for measure in MEASURES)]
    rows = []
    for point, rate in rates.items():
        runs = list(trials[point].values())
        row = list(map(str, point))
        if rate_follows:
            row.append("unknown" if rate is None else f"{rate:.3g}")
        row.append(f"{sum(trial.converged for trial in runs)} of {len(runs)}")
        rows.append(row + [_with_range(measure, runs) for measure in MEASURES])
    return Table(f"{grid.benchmark}: geometric mean (lowest to highest run)", headers, rows)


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
    rows = []
    for each in combinations(grid, trials, measure):
        product = " x ".join(map(_format_ratio, each.separate))
        if each.product:
            product += f" = {_format_ratio(each.product)}"
        quotient = _with_interval(each.measured_over_product)
        rows.append([*map(str, each.point), product, _format_ratio(each.measured), quotient])
    headers = [*grid.keys, "product of each alone", "measured", "measured / product"]
    return Table(f"Changes together: speed-up in {measure.name} (95% interval)", headers, rows)


def _given_up(grid: Grid, trials: Trials) -> Table:
    rows = []
    for point in grid.jobs:
        failed = {seed: trial.samples for seed, trial in trials[point].items() if not trial.converged}
        if failed:
            seeds = ", ".join(map(str, sorted(failed)))
            rows.append([*map(str, point), seeds, _format_number(max(failed.values()))])
    return Table("Runs that never converged", [*grid.keys, "seeds", "gave up after (samples)"], rows)


def _with_range(measure: Measure, runs: Sequence[Trial]) -> str:
    known = [measure.observed(trial) for trial in runs if measure.known(trial)]
    if not known:
        return "never" if runs else "not run"
    if (mean := measure.mean(runs)) is None:
        return f"{_format_number(min(known))} to never"
    if len(runs) == 1:
        return _format_number(mean)
    return f"{_format_number(mean)} ({_format_number(min(known))} to {_format_number(max(known))})"


def _with_interval(ratio: Ratio | None) -> str:
    if ratio is None or ratio.interval is None:
        return _format_ratio(ratio)
    low, high = ratio.interval
    return f"{_format_ratio(ratio)} ({low:.2f} to {high:.2f}{', noise' if ratio.is_noise else ''})"


def _format_ratio(ratio: Ratio | None) -> str:
    return f"{ratio.value:.2f}" if ratio else "unknown"


def _format_number(value: float) -> str:
    if value >= 100:
        return f"{value:.0f}"
    return f"{value:.1f}" if value >= 10 else f"{value:.2f}"
