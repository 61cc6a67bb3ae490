"""A plan, for a person and for a script."""

import json
import math
from collections.abc import Iterator
from pathlib import Path

import yaml
from msgspec.structs import asdict, replace

from mlaudit._base.words import format_amount, format_count, format_number, format_value
from mlaudit._model.report import Finding
from mlaudit._output.document import Block, Line, Note, table_of
from mlaudit._output.findings import finding_lines, note_line
from mlaudit._output.report_json import finding_data
from mlaudit._output.spans import Span
from mlaudit._rules.benchmark import BATCH_SIZE
from mlaudit._scoring import method_of

from .config_files import COMMAND_LINE, Configuration
from .evaluations import EvaluationPlan, Training
from .planning import ConvergencePlan, Plan

_MOST_ENDINGS = 8


def plan_json(plan: Plan, configuration: Configuration) -> str:
    evaluations = convergence = None
    if plan.evaluations:
        evaluations = {
            "first": asdict(plan.evaluations.first),
            "every": asdict(plan.evaluations.every),
            "at_multiples": plan.evaluations.at_multiples,
            "points": [asdict(point) for point in plan.evaluations.points],
        }
    if plan.convergence:
        convergence = {**asdict(plan.convergence), "largest_factor": _largest_factor(plan.convergence)}
    data = {
        "schema": 1,
        "ruleset": plan.rules.name,
        "benchmark": plan.benchmark.name,
        "division": plan.division,
        "batch_size": plan.batch_size,
        "passed": plan.passed,
        "findings": [finding_data(_placed(finding, configuration)) for finding in plan.findings],
        "remarks": configuration.remarks,
        "required": plan.required,
        "not_found": plan.not_found,
        "to_choose": plan.to_choose,
        "to_log": plan.to_log,
        "runs": method_of(plan.rules).runs_wanted(plan.benchmark).count,
        "target": plan.target,
        "axis": plan.benchmark.axis,
        "evaluations": evaluations,
        "convergence": convergence,
    }
    return json.dumps(data)


def _placed(finding: Finding, configuration: Configuration) -> Finding:
    """Where the user gave the value."""
    setting = configuration.settings.get(finding.key or BATCH_SIZE)
    if setting is None:
        return replace(finding, path=COMMAND_LINE)
    message = (
        finding.message if setting.name in finding.message else f"{finding.message} (from {setting.name})"
    )
    return replace(finding, path=setting.source, line=setting.line, message=message)


def _largest_factor(convergence: ConvergencePlan) -> float | None:
    return convergence.factor_at(convergence.lowest_mean) if convergence.lowest_mean else None


def plan_view(plan: Plan, configuration: Configuration) -> Iterator[Block]:
    size = "" if plan.batch_size is None else f", at batch size {format_number(plan.batch_size)}"
    yield Line((f"{plan.benchmark.name} under {plan.rules.name}", "bold"), f", {plan.division}{size}")
    wanted = method_of(plan.rules).runs_wanted(plan.benchmark)
    runs = format_count(wanted.count, "run") + (" or more" if wanted.or_more else "")
    yield Line(f"A result is {runs}, each to {plan.target}.")
    yield Line()
    yield from _values(plan, configuration)
    if plan.evaluations:
        yield from _evaluations(plan.evaluations, plan.benchmark.axis)
    if plan.convergence:
        yield from _convergence(plan.convergence, plan.benchmark.axis)
    if plan.evaluations and plan.convergence:
        yield from _endings(plan.evaluations, plan.convergence, plan.benchmark.axis)
    for finding in plan.findings:
        yield from finding_lines([_placed(finding, configuration)], Path())
    for remark in configuration.remarks:
        yield note_line(remark)
    yield _verdict(plan, configuration)


def _values(plan: Plan, configuration: Configuration) -> Iterator[Block]:
    """As YAML, which `--config` reads back."""
    yours = {
        key: setting for key, setting in sorted(configuration.settings.items()) if key not in plan.required
    }
    if plan.required:
        yield Note("# Fixed or derived by the rules")
        for key, value in plan.required.items():
            yield Line(_as_yaml(key, value))
    yield Note("# Yours to choose")
    for key, setting in yours.items():
        origin = "" if setting.name == key else f"  # from {setting.name}"
        yield Line(_as_yaml(key, setting.value), (origin, "dim"))
    for key, allowed in plan.to_choose.items():
        yield Note(f"# {key}: {allowed}")
    if plan.to_log:
        yield Note("# The log must also state")
    for key, allowed in plan.to_log.items():
        yield Note(f"# {key}: {allowed}")
    yield Line()


def _as_yaml(key: str, value: object) -> str:
    """PyYAML's own form, since it would read a plain 1e-08 back as text."""
    in_a_list = yaml.safe_dump([value], default_flow_style=True, width=math.inf, allow_unicode=True).strip()
    return f"{key}: {in_a_list[1:-1]}"


def _evaluations(evaluations: EvaluationPlan, axis: str) -> Iterator[Block]:
    if evaluations.at_multiples:
        then = f"at the step that reaches each multiple of {format_number(evaluations.every.amount)}"
    else:
        then = f"every {_training_worded(evaluations.every)}"
    yield Line(("Evaluate", "bold"), f" first at {axis} {_training_worded(evaluations.first)}, then {then}.")
    yield Line()


def _training_worded(training: Training) -> str:
    amount = format_number(training.amount)
    if training.steps is None:
        return amount
    samples = "" if training.samples == training.amount else f"{training.samples} samples, "
    return f"{amount} ({samples}{format_count(training.steps, 'step')})"


def _convergence(convergence: ConvergencePlan, axis: str) -> Iterator[Block]:
    reference = _mean_worded(convergence.reference_mean, convergence.reference_steps)
    lowest = _mean_worded(convergence.lowest_mean, convergence.lowest_steps)
    yield Line(
        ("The reference", "bold"), f" needs a mean {axis} of {reference}; the least allowed is {lowest}."
    )
    largest = _largest_factor(convergence)
    limit = "" if largest is None else f", which is at most {largest:.4f}"
    is_scaled = "is scaled" if convergence.is_scaled else "may be scaled in review"
    yield Line(f"A result that needs less {is_scaled} by the reference's mean over its own{limit}.")
    yield Line()


def _mean_worded(amount: float, steps: int | None) -> str:
    text = format_amount(amount)
    return text if steps is None else f"{text} ({format_count(steps, 'step')})"


def _endings(evaluations: EvaluationPlan, convergence: ConvergencePlan, axis: str) -> Iterator[Block]:
    """From the last point that is too early to the first that needs no factor."""
    points = evaluations.points
    too_early = sum(point.amount < convergence.lowest_mean for point in points)
    scaled = sum(point.amount < convergence.reference_mean for point in points)
    endings = list(points[max(too_early - 1, 0) : scaled + 1])
    if len(endings) > _MOST_ENDINGS:
        endings = endings[: _MOST_ENDINGS // 2] + endings[-_MOST_ENDINGS // 2 :]
    rows: list[list[Span]] = [
        [
            format_number(point.amount),
            "" if point.steps is None else format_value(point.steps),
            _fate(point.amount, convergence),
        ]
        for point in endings
    ]
    headers = (axis, "step", "if the runs end there")
    yield table_of(headers, rows, right=headers[:2])
    yield Line()


def _fate(amount: float, convergence: ConvergencePlan) -> Span:
    if amount < convergence.lowest_mean:
        return "too fast: the convergence check fails", "red"
    if amount < convergence.reference_mean:
        return f"factor {convergence.factor_at(amount):.4f}", "yellow"
    return "the time stands"


def _verdict(plan: Plan, configuration: Configuration) -> Line:
    if not plan.passed:
        errors = sum(finding.severity == "error" for finding in plan.findings)
        return Line(
            ("FAIL", "bold red"), f": such a result would be refused, for {format_count(errors, 'error')}"
        )
    text = ": the settings that were given are legal"
    if warnings := sum(finding.severity == "warning" for finding in plan.findings):
        text += f", with {format_count(warnings, 'warning')}"
    if plan.to_choose:
        text += f"; {format_count(len(plan.to_choose), 'value')} left to choose"
    if configuration.has_files and plan.not_found:
        lacking = f"{format_count(len(plan.not_found), 'fixed value')} not found, and so not examined"
        return Line(("INCOMPLETE", "bold yellow"), f"{text}; {lacking}: {', '.join(plan.not_found)}")
    return Line(("PASS", "bold green"), text)
