"""A comparison as the JSON that schemas/comparison.schema.json describes."""

from typing import Any

from msgspec.structs import asdict

from mlaudit._output.changes import strict_json
from mlaudit._output.report_json import record_data, time_data

from .model import Comparison, ComparisonReport, Side
from .words import headline, unaccounted


def comparisons_json(report: ComparisonReport) -> str:
    data = {
        "schema": 1,
        "passed": report.passed,
        "fail_above": report.fail_above,
        "comparisons": [_comparison(each, report) for each in report.comparisons],
        "only_old": report.only_old,
        "only_new": report.only_new,
        "notices": list(unaccounted(report)),
        "caveat": report.caveat,
    }
    return strict_json(data) + "\n"


def _comparison(comparison: Comparison, report: ComparisonReport) -> dict[str, Any]:
    sides = {"old": _side(comparison.old), "new": _side(comparison.new)}
    outcome = {"passed": not report.fails(comparison), "summary": headline(comparison)}
    return asdict(comparison) | sides | outcome


def _side(side: Side) -> dict[str, Any]:
    runs = [
        {"file": run.file, "minutes": run.minutes, "amount": run.amount, **time_data(run), **record_data(run)}
        for run in side.runs
    ]
    left_out = [
        {"file": each.run.file, "reason": each.reason, **record_data(each.run)} for each in side.left_out
    ]
    return asdict(side) | {"runs": runs, "left_out": left_out}
