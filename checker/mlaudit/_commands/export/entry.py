"""Writes one run as entries that are read back with the run's own time."""

import contextlib
import json
import re
from collections.abc import Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

from mlaudit._base.cost import ITEMS_PRICED, inference_cost
from mlaudit._base.dates import format_date
from mlaudit._base.errors import MlauditError
from mlaudit._base.files import replace_file
from mlaudit._base.json_files import read_optional_fields
from mlaudit._base.numbers import as_finite
from mlaudit._base.words import format_number, join_words
from mlaudit._model.report import Evaluation, Result, Run, System
from mlaudit._rules.benchmark import Benchmark
from mlaudit._rules.loading import bundled_ruleset
from mlaudit._rules.ruleset import Ruleset
from mlaudit._rules.target import Quality, Target, metric_of

_TASKS = "dawnbench-1.0"
_NO_QUALITY = -1


class ExportedRow(NamedTuple):
    epoch: float
    hours: float
    quality: float  # on the task's scale


class ExportedTable(NamedTuple):
    rows: list[ExportedRow]
    factor: float  # from the run's scale of quality to the task's
    left_out: int  # earlier evaluations that meet the task's target


def tasks() -> Ruleset:
    return bundled_ruleset(_TASKS)


def training_table(
    result: Result, benchmark: Benchmark, task: Benchmark, metric: str | None, *, whole_curve: bool
) -> ExportedTable:
    """Ends with the evaluation that met the run's target, timed at run_stop."""
    (run,) = result.runs
    own = benchmark.target(result.division or "open")
    wanted = task.target()
    _check_metric(benchmark, own, task, metric)
    points = _points_on_the_clock(run)
    values = [_value(point.quality, metric) for point in points]
    exponent = _percent_exponent(wanted, values) - _percent_exponent(own, values)
    rows = [
        ExportedRow(
            _epoch(point, number, run, benchmark), (point.minutes or 0) / 60, _shifted(value, exponent)
        )
        for number, (point, value) in enumerate(zip(points, values, strict=True), 1)
    ]
    *earlier, last = rows
    is_off_the_scale = wanted.range is not None and last.quality > wanted.range[1]
    if is_off_the_scale or not wanted.is_met(last.quality):
        raise MlauditError(
            f"the run's quality of {format_number(values[-1])} is a {wanted.key} of "
            f"{format_number(last.quality)}, but {task.name} requires {wanted.worded()}; "
            "an entry must reach its task's target"
        )
    earlier = sorted((row for row in earlier if row.quality >= 0), key=lambda row: row.hours)
    kept = [row for row in earlier if whole_curve or not wanted.is_met(row.quality)]
    return ExportedTable([*kept, last], factor=10.0**exponent, left_out=len(earlier) - len(kept))


def _points_on_the_clock(run: Run) -> list[Evaluation]:
    if run.minutes is None or run.quality is None:
        raise MlauditError(f"{run.file} has no time or no quality to export")
    points = []
    for point in run.evaluations:
        if point.quality == run.quality:
            break
        if point.minutes is not None and 0 <= point.minutes <= run.minutes:
            points.append(point)
    return [*points, Evaluation(run.minutes, run.amount, run.quality)]


def _check_metric(benchmark: Benchmark, own: Target, task: Benchmark, metric: str | None) -> None:
    better = {threshold.metric: threshold.better for threshold in own.thresholds()}
    if metric not in better and own.metric_names:
        names = join_words(own.metric_names, "or")
        raise MlauditError(f"{benchmark.name} has several metrics; name one with --metric: {names}")
    if metric not in better:
        raise MlauditError(f"{benchmark.name} has one metric; leave out --metric")
    if better[metric] != "higher":
        raise MlauditError(
            f"a lower quality is better in {benchmark.name}, so it cannot stand for the "
            f"{task.target().key} of {task.name}"
        )


def _value(quality: Quality, metric: str | None) -> float:
    value = metric_of(quality, metric)
    return _NO_QUALITY if value is None else value


def _percent_exponent(target: Target, values: list[float]) -> int:
    """2 for percentages and 0 for fractions."""
    highest = target.range[1] if target.range else max(values)
    return 2 if highest > 1 else 0


def _shifted(value: float, exponent: int) -> float:
    """In decimal, so that a quality exactly on the target stays on it."""
    return float(Decimal(repr(value)).scaleb(exponent))


def _epoch(point: Evaluation, number: int, run: Run, benchmark: Benchmark) -> float:
    """Where the log does not give the size of an epoch, the evaluations are counted."""
    size = 1 if "epoch" in benchmark.axis else as_finite(run.settings.get("train_samples"))
    if not size or point.amount is None:
        return number
    return round(point.amount / size, 6)


def describe_entries(
    result: Result, system: System | None, task: Benchmark, table: ExportedTable, given: Mapping[str, Any]
) -> dict[str, dict[str, Any]]:
    """The entries by their kind. `given` overrides what the system's description and the log say."""
    (run,) = result.runs
    fields = _known_fields(result, system) | _without_none(given)
    misc = {"benchmark": result.benchmark, "log": run.file, "qualityFactor": table.factor}
    entries = {"train": {**fields, "misc": {**misc, "evaluationsLeftOut": table.left_out}}}
    latency = as_finite(run.settings.get("inference_latency_mean_ms"))
    if latency is not None and latency > 0:
        price = fields.pop("costPerHour", None)
        cost = _cost_of_one_item(run, latency, price)
        measured = {"latency": latency, "cost": cost, task.target().key: table.rows[-1].quality}
        entries["inference"] = {**fields, **_without_none(measured), "misc": misc}
    return entries


def _known_fields(result: Result, system: System | None) -> dict[str, Any]:
    (run,) = result.runs
    described = system.description if system else {}
    found = {
        "version": "v1.0",
        "author": described.get("submitter") or run.settings.get("submission_org"),
        "framework": described.get("framework") or run.settings.get("framework"),
        "model": result.benchmark,
        "hardware": described.get("system_name") or run.settings.get("submission_platform"),
        "commitHash": run.settings.get("code_commit"),
        "timestamp": format_date(run.start_ms, "%Y-%m-%d"),
    }
    fields: dict[str, Any] = {key: value for key, value in found.items() if value and isinstance(value, str)}
    if system and system.cost_per_hour is not None:
        fields["costPerHour"] = system.cost_per_hour
    return fields


def _cost_of_one_item(run: Run, latency_ms: float, price: float | None) -> float | None:
    if price is not None:
        return inference_cost(latency_ms, price, items=1)
    logged = as_finite(run.settings.get(f"inference_cost_{ITEMS_PRICED}_usd"))
    return None if logged is None else logged / ITEMS_PRICED


def _without_none(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value is not None}


def entry_name(*parts: object) -> str:
    return "_".join(re.sub(r"[^\w-]+", "-", str(part)).strip("-")[:40] for part in parts if part)


def write_entries(
    folder: Path, task: Benchmark, name: str, entries: Mapping[str, Mapping[str, Any]], table: ExportedTable
) -> list[Path]:
    texts = {
        folder / task.name / kind / f"{name}.json": json.dumps(entry, indent=4) + "\n"
        for kind, entry in entries.items()
    }
    header = f"epoch\thours\t{task.target().key}\n"
    rows = [f"{row.epoch!r}\t{row.hours!r}\t{row.quality!r}\n" for row in table.rows]
    texts[folder / task.name / "train" / f"{name}.tsv"] = header + "".join(rows)
    for file in texts:
        if file.exists() and not _was_exported(file.with_suffix(".json")):
            raise MlauditError(
                f"{file} was not exported by mlaudit, and is not replaced; choose another --name"
            )
    with contextlib.ExitStack() as stack:
        for file, text in texts.items():
            file.parent.mkdir(parents=True, exist_ok=True)
            scratch = stack.enter_context(replace_file(file))
            scratch.write_text(text, encoding="utf-8")
    return sorted(texts)


def _was_exported(entry: Path) -> bool:
    misc = read_optional_fields(entry).get("misc")
    return isinstance(misc, dict) and "qualityFactor" in misc
