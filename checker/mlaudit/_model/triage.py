"""A round's findings as a committee takes them up: by code and by organisation."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from mlaudit._base.errors import MlauditError
from mlaudit._base.groups import group_by, unique
from mlaudit._base.words import respelt_name, suggest
from mlaudit._rules.codes import CODES

from .grouping import Level, is_in_dropped_run, level_of
from .report import Finding, Report, Result


class Selection(NamedTuple):
    """Which findings are shown. It has no say in the verdict."""

    codes: Collection[str] = ()  # none is all
    skipped_codes: Collection[str] = ()
    organisations: Collection[str] = ()  # likewise
    skipped_organisations: Collection[str] = ()

    def has(self, finding: Finding) -> bool:
        is_of_code = _is_chosen(finding.code, self.codes, self.skipped_codes)
        return is_of_code and self.has_organisation(finding.organisation)

    def has_organisation(self, name: str | None) -> bool:
        return _is_chosen(name, self.organisations, self.skipped_organisations)

    def results_of(self, report: Report) -> list[Result]:
        """Of the chosen organisations; where codes are chosen, only those that have one."""
        results = [result for result in report.results if self.has_organisation(result.organisation)]
        if not self.codes:
            return results
        concerned = {finding.about for finding in report.findings if self.has(finding)}
        return [result for result in results if not concerned.isdisjoint(result.rests_on)]


EVERYTHING = Selection()


def _is_chosen(name: str | None, chosen: Collection[str], skipped: Collection[str]) -> bool:
    return name not in skipped and (not chosen or name in chosen)


def known_codes(given: Iterable[str]) -> list[str]:
    """Each may be several, with commas between them."""
    codes = [code.strip() for each in given for code in each.split(",")]
    for code in codes:
        if code not in CODES:
            raise MlauditError(f"there is no finding code {code}; {suggest(code, sorted(CODES))}")
    return codes


def known_organisations(given: Iterable[str], report: Report) -> list[str]:
    """As the report spells them. A name may have a comma in it, so each is tried whole first."""
    known = organisations_of(report)
    names = []
    for each in given:
        listed = [each] if respelt_name(each, known) else each.split(",")
        for name in listed:
            found = name if name in known else respelt_name(name, known)
            if found is None:
                hint = suggest(name, known) if known else "these logs are in no package"
                raise MlauditError(f"no organisation is named {name}; {hint}")
            names.append(found)
    return names


def organisations_of(report: Report) -> list[str]:
    owned: list[Result | Finding] = [*report.results, *report.findings]
    return sorted(unique(each.organisation for each in owned if each.organisation), key=str.lower)


class Kind(NamedTuple):
    """What a row of the triage is about."""

    level: Level
    code: str
    rule: str | None  # the key of a written rule, as each of those is a matter of its own
    in_dropped_runs: bool


def kind_of(finding: Finding) -> Kind:
    rule = finding.key if finding.code == "written-rule" else None
    return Kind(level_of(finding), finding.code, rule, is_in_dropped_run(finding))


class TriageRow(NamedTuple):
    """One habit of one submitter is one entry, in however many places it shows."""

    kind: Kind
    entries: list[tuple[str, int]]  # an organisation and its findings, the most first; nobody's name is empty


def triage(groups: Sequence[list[Finding]]) -> list[TriageRow]:
    """In the order of `groups`, each of which counts once."""
    by_kind = group_by((group[0] for group in groups), kind_of)
    return [
        TriageRow(kind, Counter(first.organisation or "" for first in own).most_common())
        for kind, own in by_kind.items()
    ]
