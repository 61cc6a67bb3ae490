"""Sets the results of a report against one another."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from .._errors import MlauditError
from .._model import Report
from .._rules.ruleset import DIVISIONS, Ruleset
from .._values import listed
from .entry import AVAILABILITIES, Entry, entries_of
from .probes import Probes, read_probes
from .ranking import MEASURES, mark_unbeaten, rank
from .speed_up import SuiteScore, baseline_entries, parse_subset, set_speed_ups, suite_score
from .spread import mark_too_close

_Item = TypeVar("_Item")
_Key = TypeVar("_Key", bound=Hashable)


@dataclass(frozen=True, kw_only=True)
class Summary:
    report: Report
    ruleset: Ruleset
    entries: list[Entry]  # by division, availability, benchmark and rank
    baseline: Entry | None  # one of its results
    weights: Mapping[str, float]
    custom: bool  # the user chose the weights
    suite: list[SuiteScore]  # by division, the best first
    probes: Mapping[str, Probes]  # by system id
    notices: list[str]

    @property
    def of_dawnbench(self) -> bool:
        """Its entries have neither divisions nor repeated runs, and its times read h:mm:ss."""
        return self.ruleset._log_format == "dawnbench"

    @property
    def speed_up_over(self) -> str:
        return self.baseline.label if self.baseline else "the reference"


def summarise(
    report: Report,
    ruleset: Ruleset,
    *,
    baseline: str | None = None,
    subset: str | None = None,
    benchmark: str | None = None,
) -> Summary:
    entries = entries_of(report, ruleset)
    base = baseline_entries(baseline, entries) if baseline is not None else []
    set_speed_ups(entries, base)
    for rivals in grouped(entries, contest).values():
        rank(rivals)
        timed = sorted((entry for entry in rivals if entry.has_time_to_train), key=standing)
        mark_too_close(timed)
        mark_unbeaten(timed)
    entries.sort(key=lambda entry: (*_section_order(entry), entry.result.benchmark or "", *standing(entry)))

    custom = subset is not None
    weights = dict.fromkeys(ruleset.benchmarks, 1.0) if subset is None else parse_subset(subset, ruleset)
    systems = grouped(entries, lambda entry: (entry.system_id, entry.result.division))
    suite = [score for own in systems.values() if (score := suite_score(own, weights))]
    suite.sort(key=lambda score: (division_order(score.entries[0]), -score.geometric_mean))
    notices = [] if suite else _why_no_suite(entries, weights, custom=custom, has_baseline=bool(base))
    if benchmark is not None:
        entries = _only(entries, ruleset.benchmark(benchmark).name)
        suite, notices = (suite, notices) if custom else ([], [])
    probes = {}
    for system_id, (entry, *_) in grouped(entries, lambda entry: entry.system_id).items():
        try:
            if stored := read_probes(entry):
                probes[system_id] = stored
        except ValueError as error:
            notices.append(f"The probes of {entry.label} are left out, since they cannot be read: {error}.")
    return Summary(
        report=report,
        ruleset=ruleset,
        entries=entries,
        baseline=base[0] if base else None,
        weights=weights,
        custom=custom,
        suite=suite,
        probes=probes,
        notices=notices,
    )


def grouped(items: Iterable[_Item], key: Callable[[_Item], _Key]) -> dict[_Key, list[_Item]]:
    groups: dict[_Key, list[_Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def contest(entry: Entry) -> tuple[str, str]:
    """Results are compared within one benchmark and division."""
    return entry.result.benchmark or "", entry.result.division or ""


def standing(entry: Entry) -> tuple[int, int, str]:
    """By its first measure, with the unranked last."""
    places = [(index, entry.ranks[name]) for index, name in enumerate(MEASURES) if name in entry.ranks]
    return (*(places[0] if places else (len(MEASURES), 0)), entry.result.path)


def division_order(entry: Entry) -> int:
    return (*DIVISIONS, None).index(entry.result.division if entry.result.division in DIVISIONS else None)


def _section_order(entry: Entry) -> tuple[int, int, str]:
    known, availability = list(AVAILABILITIES), entry.availability
    return (
        division_order(entry),
        known.index(availability) if availability in known else len(known),
        availability,
    )


def _only(entries: list[Entry], benchmark: str) -> list[Entry]:
    if chosen := [entry for entry in entries if entry.result.benchmark == benchmark]:
        return chosen
    raise MlauditError(f"--benchmark: there is no result of {benchmark}")


def _why_no_suite(
    entries: list[Entry], weights: Mapping[str, float], *, custom: bool, has_baseline: bool
) -> list[str]:
    measured = {entry.result.benchmark for entry in entries if entry.speed_up}
    if not measured and not custom:
        return []
    lacking = [name for name in weights if name not in measured]
    if not measured and not has_baseline:
        reason = "no valid result has a reference time; name a system to compare with, with --baseline"
    elif lacking:
        reason = f"there is no speed-up for {listed(lacking, most=4)}"
    else:
        reason = f"no system has a valid result for every benchmark of the {'subset' if custom else 'suite'}"
    return [f"No geometric mean: {reason}.{'' if custom else ' --subset chooses fewer benchmarks.'}"]
