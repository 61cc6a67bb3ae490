"""Folds the same fault in the runs of a result into one entry, and puts the gravest first."""

from collections import Counter
from collections.abc import Iterable
from typing import Literal, TypeAlias

from mlaudit._base.groups import group_by
from mlaudit._rules.gravity import HARMLESS, place_of

from .report import Finding, Report

# A severity, but for the notes that are waived findings, which stay in sight.
Level: TypeAlias = Literal["error", "warning", "waived", "note"]
LEVELS: tuple[Level, ...] = ("error", "warning", "waived", "note")  # the gravest first


def level_of(finding: Finding) -> Level:
    return finding.severity if finding.waived is None else "waived"


def is_in_dropped_run(finding: Finding) -> bool:
    return finding.lowered is not None and finding.lowered.cause == "dropped-run"


def gravity(finding: Finding) -> tuple[int, bool, int]:
    """To sort by. Errors all have to be mended, so they keep the order of their files and lines."""
    is_harmless = is_in_dropped_run(finding) or finding.code in HARMLESS
    place = 0 if finding.severity == "error" else place_of(finding.code)
    return LEVELS.index(level_of(finding)), is_harmless, place


def group_repeats(findings: Iterable[Finding]) -> list[list[Finding]]:
    """The gravest come first. The first finding of a group stands for the others."""
    groups = group_by(findings, lambda each: (level_of(each), each.code, each.key, each.about, each.help))
    return sorted(groups.values(), key=lambda group: gravity(group[0]))


def count_by_level(groups: Iterable[list[Finding]]) -> dict[Level, int]:
    """For every level, the gravest first."""
    counts = Counter(level_of(group[0]) for group in groups)
    return {level: counts[level] for level in LEVELS}


def count_warnings(report: Report) -> dict[str, int]:
    """For each result by its path, with those of its system."""
    groups = group_repeats(finding for finding in report.findings if finding.severity == "warning")
    counts = Counter(group[0].about for group in groups)
    return {result.path: sum(counts[path] for path in result.rests_on) for result in report.results}
