"""Findings by organisation and code."""

from collections import Counter
from pathlib import PurePosixPath
from typing import NamedTuple

from .._codes import CODES
from .._model import Finding, Report
from .._output.grouping import SEVERITIES
from .._summary.summary import grouped


class CodeFindings(NamedTuple):
    severity: str
    code: str
    meaning: str
    faults: list[list[Finding]]  # each is the same fault in the runs of one result


class OrganisationFindings(NamedTuple):
    name: str
    tally: Counter[str]
    codes: list[CodeFindings]


def by_organisation(faults: list[list[Finding]], report: Report) -> list[OrganisationFindings]:
    """Those with errors come first, and then those with warnings."""
    owners = _owners(report)

    def owner(fault: list[Finding]) -> str:
        path = PurePosixPath(fault[0].path)
        known = (owners[place] for place in (path, *path.parents) if place in owners)
        return next(known, "") or (path.parts[0] if owners and path.parts else report.root.name)

    found = []
    for name, own in grouped(faults, owner).items():
        by_code = grouped(own, lambda fault: (SEVERITIES.index(fault[0].severity), fault[0].code))
        codes = [
            CodeFindings(SEVERITIES[order], code, CODES[code].meaning, items)
            for (order, code), items in sorted(by_code.items())
        ]
        found.append(OrganisationFindings(name, Counter(fault[0].severity for fault in own), codes))
    return sorted(found, key=lambda each: (SEVERITIES.index(each.codes[0].severity), each.name.lower()))


def _owners(report: Report) -> dict[PurePosixPath, str]:
    """The organisation of each result, system file and package."""
    owners: dict[PurePosixPath, str] = {}
    for result in report.results:
        if result.system:
            name, file = result.system.organisation, PurePosixPath(result.system.path)
            package = next((folder for folder in file.parents if folder.name == name), None)
            if package is None and report.root.name == name:
                package = PurePosixPath()
            owners |= dict.fromkeys(filter(None, (package, file, PurePosixPath(result.path))), name)
    return owners
