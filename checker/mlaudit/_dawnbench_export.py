"""Writes one run as DAWNBench entries that `_dawnbench` reads back with the run's own time."""

import contextlib
import json
import re
import time
from collections.abc import Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

from ._cost import ITEMS_PRICED, inference_cost
from ._errors import MlauditError
from ._files import replacing
from ._model import Evaluation, Quality, Result, Run, System
from ._rules.ruleset import Benchmark
from ._rules.target import Target
from ._run.clock import is_date
from ._values import computed, finite, listed


class Row(NamedTuple):
    epoch: float
    hours: float
    quality: float  # on the task's scale


class Table(NamedTuple):
    rows: list[Row]
    factor: float  # from the run's scale of quality to the task's
    left_out: int  # earlier evaluations that meet the task's target


def training_table(
    result: Result, benchmark: Benchmark, task: Benchmark, metric: str | None, *, whole_curve: bool
) -> Table:
    """Ends with the evaluation that met the run's target, timed at run_stop."""
    (run,) = result.runs
    own, wanted = benchmark.target(result.division or "open"), task.target()
    _check_metric(benchmark, own, task, metric)
    if run.minutes is None or run.quality is None:
        raise MlauditError(f"{run.file} has no time or no quality to export")
    points = []
    for point in run.evaluations:
        if point.quality == run.quality:
            break
        if point.minutes is not None and 0 <= point.minutes <= run.minutes:
            points.append(point)
    points.append(Evaluation(run.minutes, run.amount, run.quality))
    values = [_value(point.quality, metric) for point in points]
    exponent = _percent_exponent(wanted._range, values) - _percent_exponent(own._range, values)
    rows = [
        Row(_epoch(point, number, run, benchmark), (point.minutes or 0) / 60, _shifted(value, exponent))
        for number, (point, value) in enumerate(zip(points, values, strict=True), 1)
    ]
    *earlier, last = rows
    if not wanted.is_met(last.quality) or last.quality > (wanted._range or [0, last.quality])[1]:
        raise MlauditError(
            f"the run's quality of {computed(values[-1])} is a {wanted.key} of {computed(last.quality)}, "
            f"but {task.name} requires {wanted.worded()}; an entry must reach its task's target"
        )
    earlier = sorted((row for row in earlier if row.quality >= 0), key=lambda row: row.hours)
    kept = [row for row in earlier if whole_curve or not wanted.is_met(row.quality)]
    return Table([*kept, last], 10.0**exponent, len(earlier) - len(kept))


def _check_metric(benchmark: Benchmark, own: Target, task: Benchmark, metric: str | None) -> None:
    better = {threshold.metric: threshold.better for threshold in own.thresholds()}
    if metric not in better:
        names = listed(filter(None, better), "or")
        advice = f"name one with --metric: {names}" if names else "leave out --metric"
        raise MlauditError(f"{benchmark.name} has {'several metrics' if names else 'one metric'}; {advice}")
    if better[metric] != "higher":
        raise MlauditError(
            f"a lower quality is better in {benchmark.name}, so it cannot stand for the "
            f"{task.target().key} of {task.name}"
        )


def _value(quality: Quality, metric: str | None) -> float:
    """Negative where there is none."""
    value = finite(quality.get(metric or "") if isinstance(quality, Mapping) else quality)
    return -1 if value is None else value


def _percent_exponent(stated_range: list[float] | None, values: list[float]) -> int:
    """2 for percentages and 0 for fractions."""
    return 2 if (stated_range[1] if stated_range else max(values)) > 1 else 0


def _shifted(value: float, exponent: int) -> float:
    """In decimal, so that a quality exactly on the target stays on it."""
    return float(Decimal(repr(value)).scaleb(exponent))


def _epoch(point: Evaluation, number: int, run: Run, benchmark: Benchmark) -> float:
    """Where the log does not give the size of an epoch, the evaluations are counted."""
    size = 1 if "epoch" in benchmark.axis else finite(run.settings.get("train_samples"))
    return round(point.amount / size, 6) if size and point.amount is not None else number


def descriptions(
    result: Result, system: System | None, task: Benchmark, table: Table, given: Mapping[str, Any]
) -> dict[str, dict[str, Any]]:
    """The entries by their kind. `given` overrides what the system's description and the log say."""
    (run,) = result.runs
    logged, described = run.settings, system.description if system else {}
    found = {
        "version": "v1.0",
        "author": described.get("submitter") or logged.get("submission_org"),
        "framework": described.get("framework") or logged.get("framework"),
        "model": result.benchmark,
        "hardware": described.get("system_name") or logged.get("submission_platform"),
        "commitHash": logged.get("code_commit"),
        "timestamp": _date(run.start_ms),
    }
    shared = {key: value for key, value in found.items() if value and isinstance(value, str)}
    fields = _known({**shared, "costPerHour": system and system.cost_per_hour, **_known(given)})
    misc = {"benchmark": result.benchmark, "log": run.file, "qualityFactor": table.factor}
    entries = {"train": {**fields, "misc": {**misc, "evaluationsLeftOut": table.left_out}}}
    price = fields.pop("costPerHour", None)
    if (latency := finite(logged.get("inference_latency_mean_ms"))) and latency > 0:
        batch_cost = finite(logged.get(f"inference_cost_{ITEMS_PRICED}_usd"))
        cost = (
            batch_cost and batch_cost / ITEMS_PRICED if price is None else inference_cost(latency, price, 1)
        )
        measured = {"latency": latency, "cost": cost, task.target().key: table.rows[-1].quality}
        entries["inference"] = {**fields, **_known(measured), "misc": misc}
    return entries


def _known(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value is not None}


def _date(time_ms: float | None) -> str | None:
    return time.strftime("%Y-%m-%d", time.gmtime(time_ms / 1000)) if time_ms and is_date(time_ms) else None


def entry_name(*parts: object) -> str:
    return "_".join(re.sub(r"[^\w-]+", "-", str(part)).strip("-")[:40] for part in parts if part)


def write_entries(
    folder: Path, task: Benchmark, name: str, entries: Mapping[str, Mapping[str, Any]], table: Table
) -> list[Path]:
    texts = {
        folder / task.name / kind / f"{name}.json": json.dumps(entry, indent=4) + "\n"
        for kind, entry in entries.items()
    }
    lines = [("epoch", "hours", task.target().key), *(map(repr, row) for row in table.rows)]
    texts[folder / task.name / "train" / f"{name}.tsv"] = "".join("\t".join(line) + "\n" for line in lines)
    with contextlib.ExitStack() as stack:
        for file, text in texts.items():
            file.parent.mkdir(parents=True, exist_ok=True)
            stack.enter_context(replacing(file)).write_text(text, encoding="utf-8")
    return sorted(texts)
