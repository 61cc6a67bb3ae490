"""Finds and reads entries: `<task>/train/<name>.json` with its table, and `<task>/inference/<name>.json`."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from mlaudit._base.cost import ITEMS_PRICED, training_cost
from mlaudit._base.files import relative_name
from mlaudit._base.groups import unique
from mlaudit._base.json_files import JsonObject
from mlaudit._base.numbers import as_non_negative
from mlaudit._base.words import closest_name, format_number, format_value, suggest
from mlaudit._families.layout import Layout, PassedOver
from mlaudit._model.faults import Circumstance, Fault, Faults, Subject
from mlaudit._model.report import MOST_EVALUATIONS, Evaluation, Inference, Result, Run, System
from mlaudit._rules.ruleset import Ruleset
from mlaudit._rules.target import Target

from .names import ENTRY_SUFFIXES, LOG_FORMAT
from .table import TableRow, read_table

DESCRIBING_FIELDS = ("author", "framework", "hardware", "model")
_KINDS = ("train", "inference")
_PLACES = "<task>/train/<name>.json and <task>/inference/<name>.json"
_REACH_THE_TARGET = "an entry must reach the target"


def find_entries(target: Path) -> Layout:
    layout = Layout(sought="entries", advice=f"they are {_PLACES}", log_format=LOG_FORMAT)
    files = []
    if target.is_dir():
        files = sorted(file for file in target.rglob("[!.]*") if file.suffix in ENTRY_SUFFIXES)
    elif target.suffix in ENTRY_SUFFIXES:
        files = [target.with_suffix(".json")]
    layout.stated_results += [
        _EntryFile(file) for file in files if file.suffix == ".json" and file.parent.name in _KINDS
    ]
    if layout.stated_results:
        layout.passed_over += _passed_over(files)
    return layout


def _passed_over(files: Sequence[Path]) -> Iterator[PassedOver]:
    for file in files:
        if file.parent.name == "train" and not file.with_suffix(".json").exists():
            message = f"{file.name} has no entry {file.stem}.json beside it"
            yield PassedOver(file, message, "add the entry, or remove the table")
    for folder in unique(file.parent for file in files if file.parent.name not in _KINDS):
        if kind := closest_name(folder.name.lower(), _KINDS, 0.75):
            message = f"the files in {folder.name} are not checked: entries are {_PLACES}"
            yield PassedOver(folder, message, f"rename {folder.name} to {kind}")


class _EntryFile(Struct, frozen=True):
    file: Path

    @property
    def files(self) -> list[Path]:
        return [self.file, self.file.with_suffix(".tsv")]

    def read(self, ruleset: Ruleset, root: Path) -> tuple[Result, list[Fault]]:
        path = relative_name(self.file, root)
        faults = Faults(Subject("result", path, result=path))
        description = faults.read_json(self.file, "system-unreadable")
        if description:
            author = str(description.fields.get("author", ""))
            faults = faults.about(Subject("result", path, organisation=author or None, result=path))
        system = _system(self.file.stem, description, faults)
        task = self.file.parent.parent.name
        benchmark = ruleset.find_benchmark(task)
        result = Result(
            path=path,
            ruleset=ruleset.name,
            benchmark=benchmark.name if benchmark else None,
            division="open",
            valid=False,  # until the policy decides
            kind="time" if self.file.parent.name == "train" else "inference",
            system=system,
            system_folder=system.name,
        )
        if benchmark is None:
            hint = suggest(task, list(ruleset.benchmarks))
            faults.add("unknown-benchmark", f"{task} is not a task of {ruleset.name}; {hint}")
        elif result.kind == "time":
            table = self.file.with_suffix(".tsv")
            run = _training_run(table, relative_name(table, root), benchmark.target(), faults)
            usd = training_cost(run.minutes, system.cost_per_hour)
            result = replace(
                result,
                minutes=run.minutes,
                score=run.minutes,
                usd=usd,
                quality=run.quality,
                runs=(run,),
                amount=run.amount,
            )
        elif description:
            inference = _inference(description, faults)
            quality = _inference_quality(description, benchmark.target(), faults)
            result = replace(result, inference=inference, quality=quality)
        return result, faults.items


def _system(name: str, description: JsonObject | None, faults: Faults) -> System:
    """An entry describes a system of its own."""
    if description is None:
        return System(name=name, path=faults.subject.path, organisation="")
    fields = description.fields
    for field in DESCRIBING_FIELDS:
        if field not in fields:
            faults.add("entry-incomplete", f"the entry does not give its {field}", key=field)
    under_mlperf_names = {"submitter": fields.get("author"), "system_name": fields.get("hardware")}
    return System(
        name=name,
        path=faults.subject.path,
        organisation=faults.subject.organisation or "",
        cost_per_hour=_figure(description, "costPerHour", faults),
        description={field: value for field, value in under_mlperf_names.items() if value} | fields,
    )


def _figure(description: JsonObject, field: str, faults: Faults) -> float | None:
    value = description.fields.get(field)
    number = as_non_negative(value)
    if value is not None and number is None:
        message = f"{field} is {format_value(value)}, but must be a number, and not negative"
        faults.add("wrong-type", message, key=field, line=description.line_of(field))
    return number


def _is_percentage_for_fraction(quality: float, target: Target) -> bool:
    """Some published entries give one in place of the other."""
    return target.range is not None and target.range[1] == 1 and 1 < quality <= 100


def _inference(description: JsonObject, faults: Faults) -> Inference:
    latency = _figure(description, "latency", faults)
    cost = _figure(description, "cost", faults)
    if description.fields.get("latency") is None and description.fields.get("cost") is None:
        message = "an inference entry gives latency or cost, but this one has neither"
        faults.add("missing-event", message, help=_how_to_add("latency", description))
    return Inference(mean_ms=latency, usd_per_10000=None if cost is None else cost * ITEMS_PRICED)


def _how_to_add(field: str, description: JsonObject) -> str:
    near = closest_name(field, [other for other in description.fields if other != field], 0.7)
    return (
        f"add the field {field}; if {near} holds that figure, rename it" if near else f"add the field {field}"
    )


def _inference_quality(description: JsonObject, target: Target, faults: Faults) -> float | None:
    if target.key not in description.fields:
        message = f"the entry does not give its {target.key}"
        faults.add("missing-event", message, key=target.key, help=_how_to_add(target.key, description))
        return None
    value = description.fields[target.key]
    line = description.line_of(target.key)
    stated = f"{target.key} is {format_value(value)}"
    quality = as_non_negative(value)
    if quality is None:
        faults.add("wrong-type", f"{stated}, but must be a number", key=target.key, line=line)
        return None
    if _is_percentage_for_fraction(quality, target):
        quality /= 100
    if not target.is_met(quality):
        message = f"{stated}, but the target is {target.worded()}"
        faults.add("target-missed", message, key=target.key, line=line, help=_REACH_THE_TARGET)
    return quality


def _training_run(table: Path, path: str, target: Target, faults: Faults) -> Run:
    rows, flaw = read_table(table, target.key)
    scale = 100 if any(_is_percentage_for_fraction(row.quality, target) for row in rows) else 1
    curve = [Evaluation(row.hours * 60, row.epoch, row.quality / scale) for row in rows]
    thinned = tuple(curve[:: len(curve) // MOST_EVALUATIONS + 1])
    reached = next((index for index, point in enumerate(curve) if target.is_met(point.quality)), None)
    if flaw:
        # What follows the row that meets the target does not alter the time.
        circumstance = None if reached is None else Circumstance.TIME_STANDS
        message = f"{table.name}: {flaw.problem}"
        faults.add(
            "entry-table", message, path=path, line=flaw.line, help=flaw.fix, circumstance=circumstance
        )
    elif reached is None:
        best = max(rows, key=lambda row: row.quality)
        message = (
            f"the best {target.key} is {format_number(best.quality)}, but the target is {target.worded()}"
        )
        faults.add("target-missed", message, path=path, line=best.line, help=_REACH_THE_TARGET)
    if reached is None:
        return Run(file=table.name, valid=False, evaluations=thinned)
    _check_hours_add_up(rows[:reached], rows[reached], path, faults)
    point = curve[reached]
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


def _check_hours_add_up(earlier: Sequence[TableRow], last: TableRow, path: str, faults: Faults) -> None:
    for row in earlier:
        if row.hours > last.hours:
            fall = f"from {format_number(row.hours)} to {format_number(last.hours)}"
            message = f"hours falls {fall}, but should add up"
            faults.add(
                "entry-table", message, path=path, line=last.line, circumstance=Circumstance.TIME_STANDS
            )
            return
