"""Folds the same fault in the runs of a result into one entry."""

from collections import Counter
from collections.abc import Iterable

from mlaudit._base.groups import group_by
from mlaudit._rules.codes import SEVERITIES, Severity

from .report import Finding


def group_repeats(findings: Iterable[Finding]) -> list[list[Finding]]:
    """Errors come first. The first finding of a group stands for the others."""
    groups = group_by(findings, lambda each: (each.severity, each.code, each.key, each.about, each.help))
    return sorted(groups.values(), key=lambda group: SEVERITIES.index(group[0].severity))


def count_by_severity(groups: Iterable[list[Finding]]) -> dict[Severity, int]:
    """For every severity, the gravest first."""
    counts = Counter(group[0].severity for group in groups)
    return {severity: counts[severity] for severity in SEVERITIES}
