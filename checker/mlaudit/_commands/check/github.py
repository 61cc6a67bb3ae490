"""A report as GitHub Actions annotations."""

import os
from pathlib import Path

from mlaudit._model.grouping import group_repeats, level_of
from mlaudit._model.report import Finding, Report
from mlaudit._model.triage import EVERYTHING, Selection
from mlaudit._output.findings import advice, location
from mlaudit._output.report_text import left_out_worded, ruleset_choices, verdict
from mlaudit._output.runners import without_commands, workflow_command
from mlaudit._output.spans import escape_controls, plain_text


def github_annotations(report: Report, selection: Selection = EVERYTHING) -> str:
    """No notes. GitHub shows only the first few, so each fault comes once before any repeats."""
    groups = group_repeats(filter(selection.has, report.findings))
    ordered = [group[0] for group in groups] + [finding for group in groups for finding in group[1:]]
    lines = [_annotation(report, finding) for finding in ordered if level_of(finding) != "note"]
    closing = [plain_text(*line) for line in ruleset_choices(report)]
    if left_out := left_out_worded(report, selection):
        closing.append(left_out)
    if report.caveat:
        closing.append(report.caveat)
    closing.append(plain_text(*verdict(report)))
    lines += map(without_commands, closing)
    return "".join(f"{escape_controls(line)}\n" for line in lines)


def _annotation(report: Report, finding: Finding) -> str:
    lines = [finding.message, advice(finding)]
    if report.is_archive:  # whose members GitHub cannot point at
        properties = {"file": _from_checkout(report.root)}
        lines.append(f"at {location(Path(), finding)}")
    else:
        properties = {"file": _from_checkout(report.root / finding.path), "line": str(finding.line or "")}
    kind = finding.severity if finding.waived is None else "notice"
    return workflow_command(kind, lines, properties | {"title": finding.code})


def _from_checkout(path: Path) -> str:
    """GitHub starts at the top of the workspace, whatever the step's working directory."""
    path = Path(os.path.normpath(path))
    for top in (os.environ.get("GITHUB_WORKSPACE"), os.getcwd()):
        if top and path.is_relative_to(top):
            return path.relative_to(top).as_posix()
    return path.as_posix()
