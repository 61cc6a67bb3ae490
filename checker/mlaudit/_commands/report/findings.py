"""Findings by organisation and code, each with an id to link to."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from mlaudit._base.groups import group_by
from mlaudit._commands.summary import id_from
from mlaudit._model.grouping import Level, count_by_level, level_of
from mlaudit._model.report import Finding
from mlaudit._output.triage import NO_ORGANISATION
from mlaudit._rules.codes import CODES


class LinkedFault(NamedTuple):
    id: str
    findings: list[Finding]  # the same fault in the runs of one result


class CodeFindings(NamedTuple):
    level: Level
    code: str
    meaning: str
    faults: list[LinkedFault]


class OrganisationFindings(NamedTuple):
    name: str
    tally: Mapping[Level, int]
    codes: list[CodeFindings]


def by_organisation(groups: list[list[Finding]]) -> list[OrganisationFindings]:
    """In the order of `groups`, so that whoever has the gravest finding comes first."""
    owners = group_by(_linked(groups), lambda fault: fault.findings[0].organisation or NO_ORGANISATION)
    return [
        OrganisationFindings(name, count_by_level(fault.findings for fault in own), _by_code(own))
        for name, own in owners.items()
    ]


def _linked(groups: list[list[Finding]]) -> list[LinkedFault]:
    """An id outlasts a waiver, and a change of the fault's line or values."""
    uses: Counter[tuple[str | None, ...]] = Counter()
    faults = []
    for group in groups:
        names = (group[0].about, group[0].code, group[0].key)
        faults.append(LinkedFault(id_from("f", [*names, str(uses[names])]), group))
        uses[names] += 1
    return faults


def _by_code(faults: list[LinkedFault]) -> list[CodeFindings]:
    by_kind = group_by(faults, lambda fault: (level_of(fault.findings[0]), fault.findings[0].code))
    return [CodeFindings(level, code, CODES[code].meaning, own) for (level, code), own in by_kind.items()]
