"""Checks and scores an entry, which describes its own system and states its own figures."""

from msgspec.structs import replace

from mlaudit._base.cost import ITEMS_PRICED
from mlaudit._base.json_files import JsonObject
from mlaudit._base.numbers import as_non_negative
from mlaudit._base.words import closest_name, format_value, suggest
from mlaudit._check.run.facts import Expectation
from mlaudit._check.run.record import check_record
from mlaudit._check.run.series import REACH_THE_TARGET
from mlaudit._model.faults import Fault, Faults, Subject
from mlaudit._model.report import Inference, Result, System
from mlaudit._packages.layout import EntryFiles
from mlaudit._packages.scope import Scope
from mlaudit._rules.benchmark import Benchmark
from mlaudit._rules.target import Target
from mlaudit._scoring import method_of

from .scaling import Scaling
from .score import mean_if_complete, with_score

DESCRIBING_FIELDS = ("author", "framework", "hardware", "model")


def judge_entry(entry: EntryFiles, scope: Scope) -> tuple[Result, list[Fault]]:
    ruleset = scope.ruleset
    path = scope.relative(entry.file)
    faults = Faults(Subject("result", path, result=path))
    description = faults.read_json(entry.file, "system-unreadable")
    if description:
        author = str(description.fields.get("author", ""))
        faults = faults.about(Subject("result", path, organisation=author or None, result=path))
    system = _system(entry.file.stem, description, faults)
    benchmark = ruleset.find_benchmark(entry.task)
    result = Result(
        path=path,
        ruleset=ruleset.name,
        benchmark=benchmark.name if benchmark else None,
        division="open",
        valid=False,  # until the policy decides
        kind="time" if entry.is_training else "inference",
        system=system,
        system_folder=system.name,
    )
    if benchmark is None:
        hint = suggest(entry.task, list(ruleset.benchmarks))
        faults.add("unknown-benchmark", f"{entry.task} is not a task of {ruleset.name}; {hint}")
    elif entry.is_training:
        result = _with_training(result, entry, benchmark, scope, faults)
    elif description:
        inference = _inference(description, faults)
        quality = _inference_quality(description, benchmark.target(), faults)
        result = replace(result, inference=inference, quality=quality)
    return result, faults.items


def _with_training(
    result: Result, entry: EntryFiles, benchmark: Benchmark, scope: Scope, faults: Faults
) -> Result:
    subject = replace(faults.subject, path=scope.relative(entry.record))
    facts = check_record(entry.record, subject, scope.ruleset, Expectation(benchmark=benchmark.name))
    faults.items += facts.faults
    result = replace(result, runs=(facts.run,))
    result = with_score(result, method_of(scope.ruleset), benchmark, Scaling(), faults)
    return replace(result, amount=mean_if_complete([run.amount for run in result.runs if run.kept]))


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
    quality /= target.scale_of(quality)
    if not target.is_met(quality):
        message = f"{stated}, but the target is {target.worded()}"
        faults.add("target-missed", message, key=target.key, line=line, help=REACH_THE_TARGET)
    return quality
