"""Folds the same fault in the runs of a result into one entry."""

from collections.abc import Iterable

from .._model import Finding, Severity

SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")


def fault_groups(findings: Iterable[Finding]) -> list[list[Finding]]:
    """Errors come first. The first finding of a group stands for the others."""
    groups: dict[object, list[Finding]] = {}
    for finding in findings:
        fault = finding.severity, finding.code, finding.key, finding.result or finding.path, finding.help
        groups.setdefault(fault, []).append(finding)
    return sorted(groups.values(), key=lambda group: SEVERITIES.index(group[0].severity))
