"""Sets the results of a report against one another."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from mlaudit._base.errors import MlauditError
from mlaudit._base.groups import group_by
from mlaudit._base.words import format_count, join_words
from mlaudit._model.report import Report
from mlaudit._readers import Proof, proof_of
from mlaudit._rules.bundled import PublishedTable, published_tables
from mlaudit._rules.ruleset import Ruleset
from mlaudit._rules.spec import DIVISIONS
from mlaudit._scoring import method_of

from .entry import Entry, entries_of, place_in, system_and_division
from .layouts import OF_CONTESTS, OF_ENTRIES, OF_PACKAGES, OF_RECORDS, TableLayout
from .probes import Probes, read_probes
from .progress import mark_records
from .public_ids import GivenIds, give_public_ids
from .ranking import MEASURES, rank
from .speed_up import SuiteScore, baseline_entries, parse_subset, set_speed_ups, suite_score
from .spread import mark_too_close
from .unbeaten import mark_unbeaten

_LAYOUTS = {Proof.EVENTS: OF_PACKAGES, Proof.EVALUATIONS: OF_RECORDS, Proof.STATEMENT: OF_ENTRIES}


@dataclass(frozen=True, kw_only=True)
class Summary:
    report: Report
    layout: TableLayout
    published: PublishedTable | None  # where MLCommons has a table for the round
    entries: list[Entry]  # by division, availability, benchmark and rank; none is rejected
    baseline: Entry | None  # one of its results
    weights: Mapping[str, float]
    custom: bool  # the user chose the weights
    suite: list[SuiteScore]  # by division, the best first
    probes: Mapping[str, Probes]  # by system id
    notices: list[str]
    public_ids: GivenIds

    @property
    def title(self) -> str:
        return f"{self.report.rules.title}: results"

    @property
    def suite_title(self) -> str:
        scope = "a custom subset" if self.custom else "the whole suite"
        return f"Geometric mean of speed-ups over {self.speed_up_over}, for {scope}"

    @property
    def speed_up_over(self) -> str:
        return self.baseline.label if self.baseline else "the reference"


def summarise(
    report: Report,
    *,
    baseline: str | None = None,
    subset: str | None = None,
    benchmark: str | None = None,
    given_ids: GivenIds | None = None,
) -> Summary:
    ruleset = report.rules
    entries = [entry for entry in entries_of(report) if entry.result.standing != "rejected"]
    base = [] if baseline is None else baseline_entries(baseline, entries)
    set_speed_ups(entries, base)
    _rank_within_contests(entries, ruleset)
    entries.sort(key=lambda entry: (entry.section_order, entry.result.benchmark or "", _standing(entry)))
    public_ids = give_public_ids(entries, ruleset.name, given_ids)

    custom = subset is not None
    weights = dict.fromkeys(ruleset.benchmarks, 1.0) if subset is None else parse_subset(subset, ruleset)
    suite = []
    notices = []
    if not report.results:
        notices.append("A system description has no results to list; name its package for those.")
    if rejected := len(report.results) - len(entries):
        notices.append(f"The tables leave out {format_count(rejected, 'rejected result')}.")
    is_one_target = ruleset.records is not None and len(ruleset.benchmarks) == 1
    if custom or (benchmark is None and not is_one_target):
        suite = _suite_scores(entries, weights)
        has_speed_ups = any(entry.speed_up for entry in entries)
        if not suite and (custom or has_speed_ups):
            notices.append(_why_no_suite(entries, weights, custom=custom, has_baseline=bool(base)))
    if benchmark is not None:
        name, total = ruleset.benchmark(benchmark).name, len(entries)
        entries = _only(entries, name)
        if len(entries) < total:
            notices.append(f"Only {len(entries)} of {total} results are listed: those of {name}.")
    if report.caveat:
        notices.append(report.caveat)
    probes, about_probes = _probes_by_system(entries)
    return Summary(
        report=report,
        layout=OF_CONTESTS if ruleset.is_contest else _LAYOUTS[proof_of(ruleset)],
        published=published_tables().get(ruleset.name),
        entries=entries,
        baseline=base[0] if base else None,
        weights=weights,
        custom=custom,
        suite=suite,
        probes=probes,
        notices=notices + about_probes,
        public_ids=public_ids,
    )


def by_contest(entries: Iterable[Entry]) -> list[list[Entry]]:
    """Results are compared within one benchmark, division and unit. Each contest has its best first."""
    contests = group_by(entries, _contest)
    return [sorted(contests[key], key=_standing) for key in sorted(contests)]


def _contest(entry: Entry) -> tuple[str, str, str]:
    return entry.result.benchmark or "", entry.result.division or "", entry.result.unit


def _standing(entry: Entry) -> tuple[int, int, str]:
    """By its first measure, with the unranked last."""
    for index, measure in enumerate(MEASURES):
        if measure in entry.ranks:
            return index, entry.ranks[measure], entry.result.path
    return len(MEASURES), 0, entry.result.path


def _rank_within_contests(entries: list[Entry], ruleset: Ruleset) -> None:
    for rivals in group_by(entries, _contest).values():
        rank(rivals)
        timed = sorted((entry for entry in rivals if entry.is_scored), key=_standing)
        mark_too_close(timed, method_of(ruleset))
        if ruleset.is_contest:
            mark_records(timed)
        mark_unbeaten(timed)


def _suite_scores(entries: list[Entry], weights: Mapping[str, float]) -> list[SuiteScore]:
    systems = group_by(entries, system_and_division).values()
    scores = [score for own in systems if (score := suite_score(own, weights))]
    return sorted(
        scores, key=lambda score: (place_in(DIVISIONS, score.first.result.division), -score.geometric_mean)
    )


def _only(entries: list[Entry], benchmark: str) -> list[Entry]:
    chosen = [entry for entry in entries if entry.result.benchmark == benchmark]
    if not chosen:
        raise MlauditError(f"--benchmark: there is no result of {benchmark}")
    return chosen


def _why_no_suite(
    entries: list[Entry], weights: Mapping[str, float], *, custom: bool, has_baseline: bool
) -> str:
    measured = {entry.result.benchmark for entry in entries if entry.speed_up}
    lacking = [name for name in weights if name not in measured]
    if not measured and not has_baseline:
        reason = "no valid result has a reference time; name a system to compare with, with --baseline"
    elif lacking:
        reason = f"there is no speed-up for {join_words(lacking, most=4)}"
    elif len({entry.result.unit for entry in entries if entry.speed_up}) > 1:
        reason = "no system has a valid result in one unit for every benchmark"
    else:
        reason = f"no system has a valid result for every benchmark of the {'subset' if custom else 'suite'}"
    advice = "" if custom else " --subset chooses fewer benchmarks."
    return f"No geometric mean: {reason}.{advice}"


def _probes_by_system(entries: list[Entry]) -> tuple[dict[str, Probes], list[str]]:
    """With a notice for each system whose probes cannot be read."""
    probes = {}
    notices = []
    for system_id, (entry, *_) in group_by(entries, lambda entry: entry.system_id).items():
        try:
            if stored := read_probes(entry):
                probes[system_id] = stored
        except ValueError as error:
            notices.append(f"The probes of {entry.label} are left out, since they cannot be read: {error}.")
    return probes, notices
