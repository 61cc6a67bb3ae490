"""Findings by organisation and code, each with an id to link to."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from mlaudit._base.groups import group_by
from mlaudit._model.grouping import Level, count_by_level, level_of
from mlaudit._model.report import Finding
from mlaudit._output.findings import NO_ORGANISATION
from mlaudit._output.ids import id_from


class LinkedFault(NamedTuple):
    id: str
    findings: list[Finding]  # the same fault in the runs of one result


class OrganisationFindings(NamedTuple):
    name: str
    tally: Mapping[Level, int]
    by_code: Mapping[tuple[Level, str], list[LinkedFault]]


def by_organisation(groups: list[list[Finding]]) -> Iterator[OrganisationFindings]:
    """In the order of `groups`, so that whoever has the gravest finding comes first."""
    owners = group_by(_linked(groups), lambda fault: fault.findings[0].organisation or NO_ORGANISATION)
    for name, own in owners.items():
        by_code = group_by(own, lambda fault: (level_of(fault.findings[0]), fault.findings[0].code))
        yield OrganisationFindings(name, count_by_level(fault.findings for fault in own), by_code)


def _linked(groups: list[list[Finding]]) -> Iterator[LinkedFault]:
    """An id outlasts a waiver, and a change of the fault's line or values."""
    uses: Counter[tuple[str | None, ...]] = Counter()
    for group in groups:
        names = (group[0].about, group[0].code, group[0].key)
        yield LinkedFault(id_from("f", [*names, str(uses[names])]), group)
        uses[names] += 1
