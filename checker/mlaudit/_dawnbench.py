"""DAWNBench entries: a JSON description each and, for training, a table of quality against hours."""

from pathlib import Path
from typing import Any

from ._audit import Audit
from ._cost import ITEMS_PRICED, training_cost
from ._dawnbench_table import read_table
from ._files import line_of_field, read_json_object
from ._findings import Findings
from ._model import Evaluation, Finding, Inference, Result, Run, Severity, System
from ._rules.ruleset import Benchmark
from ._values import computed, non_negative, shown, suggestion

_MOST_CURVE_POINTS = 2000
_KINDS = ("train", "inference")
DESCRIBING_FIELDS = ("author", "framework", "hardware", "model")


def find_entries(path: Path) -> list[Path]:
    """Entries are `<task>/train/<name>.json` and `<task>/inference/<name>.json`."""
    candidates = path.rglob("[!.]*.json") if path.is_dir() else [path.with_suffix(".json")]
    is_entry = path.is_dir() or path.suffix in (".json", ".tsv")
    return sorted(file for file in candidates if is_entry and file.parent.name in _KINDS)


def audit_entries(entries: list[Path], audit: Audit) -> tuple[list[Result], list[Finding]]:
    results, found = [], []
    for file in entries:
        path = audit.relative(file)
        findings = Findings(audit.ruleset._severities, path, path)
        results.append(_entry(file, path, audit, findings))
        found += findings.items
    return results, found


def _entry(file: Path, path: str, audit: Audit, findings: Findings) -> Result:
    task, training = file.parent.parent.name, file.parent.name == "train"
    benchmark = audit.ruleset._find(task)
    description, text = read_json_object(file, findings, "system-unreadable") or ({}, "")
    for field in DESCRIBING_FIELDS:
        if text and field not in description:
            findings.add("entry-incomplete", f"the entry does not give its {field}", key=field)

    def figure(field: str) -> float | None:
        value = description.get(field)
        if value is not None and non_negative(value) is None:
            message = f"{field} is {shown(value)}, but must be a number, and not negative"
            findings.add("wrong-type", message, key=field, line=line_of_field(text, field))
        return non_negative(value)

    price = figure("costPerHour")
    shared_names = {"submitter": description.get("author"), "system_name": description.get("hardware")}
    described = {key: value for key, value in shared_names.items() if value} | description
    system = System(
        name=file.stem,
        path=path,
        organisation=str(description.get("author", "")),
        cost_per_hour=price,
        description=described,
    )
    fields: dict[str, Any] = {"kind": "time" if training else "inference"}
    if benchmark is None:
        hint = suggestion(task, list(audit.ruleset.benchmarks))
        findings.add("unknown-benchmark", f"{task} is not a task of {audit.ruleset.name}; {hint}")
    elif training:
        run = _training_run(
            file.with_suffix(".tsv"), audit.relative(file.with_suffix(".tsv")), benchmark, findings
        )
        minutes = run.minutes
        usd = training_cost(minutes, price)
        fields |= {
            "minutes": minutes,
            "score": minutes,
            "usd": usd,
            "quality": run.quality,
            "runs": (run,),
        }
    elif text:
        latency, cost, key = figure("latency"), figure("cost"), benchmark.target().key
        if description.get("latency") is None and description.get("cost") is None:
            findings.add(
                "missing-event", "an inference entry gives latency or cost, but this one has neither"
            )
        quality = _inference_quality(description.get(key), benchmark, line_of_field(text, key), findings)
        inference = Inference(mean_ms=latency, usd_per_10000=None if cost is None else cost * ITEMS_PRICED)
        fields |= {"inference": inference, "quality": quality}
    return Result(
        path=path,
        benchmark=benchmark.name if benchmark else None,
        division="open",
        valid=False,
        system=system,
        **fields,
    )


def _on_scale(value: float, benchmark: Benchmark) -> float:
    """Some published entries give a fraction as a percentage."""
    top = (benchmark.target()._range or [0, value])[1]
    return value / 100 if top == 1 and 1 < value <= 100 else value


def _inference_quality(
    value: object, benchmark: Benchmark, line: int | None, findings: Findings
) -> float | None:
    target, number = benchmark.target(), non_negative(value)
    if number is None:
        findings.add(
            "wrong-type", f"{target.key} is {shown(value)}, but must be a number", key=target.key, line=line
        )
        return None
    quality = _on_scale(number, benchmark)
    if not target.is_met(quality):
        message = f"{target.key} is {shown(value)}, but the target is {target.worded()}"
        findings.add(
            "target-missed", message, key=target.key, line=line, help="an entry must reach the target"
        )
    return quality


def _training_run(table: Path, path: str, benchmark: Benchmark, findings: Findings) -> Run:
    target = benchmark.target()
    rows, fault = read_table(table, target.key)
    scale = 100 if any(_on_scale(row.quality, benchmark) != row.quality for row in rows) else 1
    curve = [Evaluation(row.hours * 60, row.epoch, row.quality / scale) for row in rows]
    thinned = tuple(curve[:: len(curve) // _MOST_CURVE_POINTS + 1])
    reached = next((index for index, point in enumerate(curve) if target.is_met(point.quality)), None)
    if fault:
        # What follows the row that meets the target does not alter the time.
        severity: Severity | None = None if reached is None else "warning"
        findings.add(
            "entry-table", f"{table.name}: {fault.problem}", path=path, line=fault.line, severity=severity
        )
    if reached is None:
        if not fault:
            best = max(rows, key=lambda row: row.quality)
            message = (
                f"the best {target.key} is {computed(best.quality)}, but the target is {target.worded()}"
            )
            findings.add(
                "target-missed", message, path=path, line=best.line, help="an entry must reach the target"
            )
        return Run(file=table.name, valid=False, evaluations=thinned)
    row, point = rows[reached], curve[reached]
    if earlier := next((other for other in rows[:reached] if other.hours > row.hours), None):
        message = f"hours falls from {computed(earlier.hours)} to {computed(row.hours)}, but should add up"
        findings.add("entry-table", message, path=path, line=row.line, severity="warning")
    return Run(
        file=table.name,
        valid=True,
        converged=True,
        kept=True,
        minutes=point.minutes,
        amount=point.amount,
        quality=point.quality,
        evaluations=thinned,
    )
