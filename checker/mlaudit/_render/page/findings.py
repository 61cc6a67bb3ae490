"""Findings by organisation and code."""

from collections.abc import Mapping
from typing import NamedTuple

from mlaudit._base.groups import group_by
from mlaudit._model.grouping import count_by_severity
from mlaudit._model.report import Finding, Report
from mlaudit._rules.codes import CODES, SEVERITIES, Severity


class CodeFindings(NamedTuple):
    severity: str
    code: str
    meaning: str
    faults: list[list[Finding]]  # each is the same fault in the runs of one result


class OrganisationFindings(NamedTuple):
    name: str
    tally: Mapping[Severity, int]
    codes: list[CodeFindings]


def by_organisation(faults: list[list[Finding]], report: Report) -> list[OrganisationFindings]:
    """Those with errors come first, and then those with warnings."""
    found = [
        OrganisationFindings(name, count_by_severity(own), _by_code(own))
        for name, own in group_by(faults, lambda fault: fault[0].organisation or report.root.name).items()
    ]
    return sorted(found, key=lambda each: (SEVERITIES.index(each.codes[0].severity), each.name.lower()))


def _by_code(faults: list[list[Finding]]) -> list[CodeFindings]:
    groups = group_by(faults, lambda fault: (fault[0].severity, fault[0].code))
    codes = [
        CodeFindings(severity, code, CODES[code].meaning, own) for (severity, code), own in groups.items()
    ]
    return sorted(codes, key=lambda each: (SEVERITIES.index(each.severity), each.code))
