"""Turns reference runs into convergence points and reference times."""

import json
from collections import defaultdict
from typing import NamedTuple

from ._errors import MlauditError
from ._model import Report, Run
from ._result.consistency import identity
from ._result.convergence import BATCH_SIZE, amount_of
from ._rules.reference import ReferenceEntry
from ._rules.ruleset import Benchmark, Ruleset
from ._statistics import mean, trimmed
from ._values import counted, finite


class Point(NamedTuple):
    """The reference runs of one benchmark at one batch size."""

    benchmark: Benchmark
    batch_size: int
    amounts: list[float]
    minutes: float


def measured_points(report: Report, ruleset: Ruleset) -> tuple[list[Point], list[str]]:
    """The points, and a remark for each log that was left out. Too few runs for a point is an error."""
    groups: dict[tuple[str, int], dict[object, tuple[float, float]]] = defaultdict(dict)
    left_out = []
    for result in report.results:
        for run in result.runs:
            name = result.path if result.kind == "log" else f"{result.path}/{run.file}".removeprefix("./")
            benchmark = ruleset._find(run.settings.get("submission_benchmark", result.benchmark))
            amount = amount_of(run, benchmark) if benchmark else None
            batch_size = finite(run.settings.get(BATCH_SIZE))
            if problem := _unusable(run, result.division):
                left_out.append(f"{name} {problem}")
            elif (
                not (benchmark and amount and batch_size and run.minutes) or min(amount, batch_size - 0.5) < 0
            ):
                left_out.append(f"{name} has no {BATCH_SIZE}, or no amount of training")
            elif identity(run) in groups[benchmark.name, round(batch_size)]:
                left_out.append(f"{name} is a copy of another run")
            else:
                groups[benchmark.name, round(batch_size)][identity(run) or name] = amount, run.minutes
    points, short = [], []
    for (name, batch_size), runs in sorted(groups.items()):
        benchmark = ruleset.benchmark(name)
        if len(runs) < 2 * benchmark.runs:
            short.append(
                f"{name} at {BATCH_SIZE} {batch_size} has {counted(len(runs), 'valid run')}, "
                f"but needs {2 * benchmark.runs}"
            )
            continue
        amounts, minutes = zip(*runs.values(), strict=True)
        points.append(Point(benchmark, batch_size, sorted(amounts), mean(trimmed(minutes, benchmark.drop))))
    if short or not points:
        raise MlauditError("\n".join([*(short or ["no run is valid and closed"]), *left_out[:10]]))
    return points, left_out


def _unusable(run: Run, division: str | None) -> str | None:
    if run.settings.get("submission_division", division) != "closed":
        return "is not a closed run"
    return None if run.valid else "is not a valid run; `mlaudit check` says why"


def reference_entries(points: list[Point]) -> dict[str, ReferenceEntry]:
    """A benchmark's reference time is that of its fastest batch size."""
    entries = {}
    for name in dict.fromkeys(point.benchmark.name for point in points):
        own = [point for point in points if point.benchmark.name == name]
        minutes = float(f"{min(point.minutes for point in own):.6g}")
        entries[name] = ReferenceEntry(minutes, {point.batch_size: point.amounts for point in own})
    return entries


def _plain(amount: float) -> float:
    return int(amount) if amount == int(amount) else amount


def reference_text(entries: dict[str, ReferenceEntry], source: str) -> str:
    """JSON with one line for each point, so that a change reads well in a diff."""
    blocks = []
    for name, entry in sorted(entries.items()):
        lines = [
            f'   "{size}": {json.dumps(list(map(_plain, amounts)))}' for size, amounts in entry.points.items()
        ]
        blocks.append(
            f'  {json.dumps(name)}: {{"minutes": {json.dumps(entry.minutes)}, "points": {{\n'
            + ",\n".join(lines)
            + "\n  }}"
        )
    return (
        f'{{\n "format": 1,\n "source": {json.dumps(source)},\n "benchmarks": {{\n'
        + ",\n".join(blocks)
        + "\n }\n}\n"
    )
