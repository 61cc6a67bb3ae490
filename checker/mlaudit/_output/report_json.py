"""A report as the JSON that schemas/report.schema.json describes."""

import json
from typing import Any

from msgspec.structs import asdict

from mlaudit._model.report import Finding, Report, Result, Run
from mlaudit._model.triage import EVERYTHING, Selection

from .decisions import decisions_data

_RESULT_FIELDS = (
    "minutes",
    "score",
    "unit",
    "scaling_factor",
    "joules",
    "joules_estimated",
    "usd",
    "models",
    "quality",
)
_RUN_FIELDS = (
    "file",
    "valid",
    "minutes",
    "converged",
    "kept",
    "amount",
    "quality",
    "joules",
    "joules_estimated",
)
_FINDING_FIELDS = (
    "code",
    "severity",
    "path",
    "line",
    "message",
    "help",
    "key",
    "logged_at",
    "result",
    "organisation",
    "waived",
    "waiver_link",
    "waived_by",
)


def report_json(report: Report, selection: Selection = EVERYTHING) -> str:
    findings = [finding_data(finding) for finding in report.findings if selection.has(finding)]
    data = {
        "schema": 1,
        "ruleset": report.ruleset,
        "ruleset_reason": report.ruleset_reason,
        "parts": [asdict(part) for part in report.parts],
        "systems": [system.path for system in report.systems],
        "passed": report.passed,
        "results": [_result(result) for result in report.results],
        "findings": findings,
        "findings_left_out": len(report.findings) - len(findings),
        "caveat": report.caveat,
    }
    return json.dumps(data, allow_nan=False, check_circular=False) + "\n"


def finding_data(finding: Finding) -> dict[str, Any]:
    return _fields(finding, _FINDING_FIELDS)


def _result(result: Result) -> dict[str, Any]:
    return {
        **_fields(result, ("path", "ruleset", "benchmark", "division", "kind", "valid")),
        "organisation": result.organisation,
        "system": result.system.name if result.system else None,
        **_fields(result, _RESULT_FIELDS),
        "convergence": asdict(result.convergence) if result.convergence else None,
        "significance": significance_data(result),
        "inference": asdict(result.inference) if result.inference else None,
        "runs": [_fields(run, _RUN_FIELDS) | time_data(run) | record_data(run) for run in result.runs],
        "amount": result.amount,
        "time": asdict(result.time),
        **_fields(result, ("scaling_is_stored", "waived", "bypassed", "standing", "code")),
        "decisions": decisions_data(result),
    }


def significance_data(result: Result) -> dict[str, Any] | None:
    return asdict(result.significance) if result.significance else None


def time_data(run: Run) -> dict[str, Any]:
    return {"time": asdict(run.time), "delays": [asdict(delay) for delay in run.delays]}


def record_data(run: Run) -> dict[str, Any]:
    """Empty for an audited log."""
    if run.record is None:
        return {}
    return {"minutes": run.minutes, "steps": run.amount, "quality": run.quality, "record": run.record}


def _fields(record: object, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: getattr(record, name) for name in names}
