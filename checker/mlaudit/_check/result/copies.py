"""Reports runs that are copies of each other, within a result and across results. Both sides are told."""

from collections import defaultdict
from collections.abc import Sequence

from mlaudit._base.groups import group_by
from mlaudit._base.words import format_count, join_words
from mlaudit._check.policy import is_error
from mlaudit._check.run.facts import RunFacts
from mlaudit._model.faults import Circumstance, Fault, Faults, subject_of
from mlaudit._model.report import Result, Run
from mlaudit._rules.ruleset import Ruleset

from .fingerprint import clock_of, curve_of, same_runs

_MOST_FILES_NAMED = 100  # the most runs that a published result has
_MOST_RECORDS_NAMED = 3


def find_copies(runs: Sequence[Run]) -> dict[int, int]:
    """The index of each run that is a copy of an earlier one, with the index of that one."""
    sets = [indexes for indexes in same_runs(runs) if not _may_be_repeats([runs[index] for index in indexes])]
    return {copy: original for original, *copies in sets for copy in copies}


def repeats_among(runs: Sequence[Run]) -> set[int]:
    """The indexes of all but the fullest of each set of runs that are alike."""
    repeats = set()
    for indexes in same_runs(runs):
        fullest = max(indexes, key=lambda index: len(runs[index].evaluations))
        repeats |= set(indexes) - {fullest}
    return repeats


def check_duplicates(runs: Sequence[RunFacts], ruleset: Ruleset, faults: Faults) -> list[RunFacts]:
    """Returns the runs without those that are refused as copies."""
    refused = set()
    for indexes in same_runs([facts.run for facts in runs]):
        alike = [runs[index] for index in indexes]
        files = join_words((facts.run.file for facts in alike), most=_MOST_FILES_NAMED)
        likeness, circumstance = _likeness(alike)
        message = f"{files} {likeness}"
        for facts in alike:
            fault = faults.add("duplicate-run", message, path=facts.path, circumstance=circumstance)
            if is_error(fault, ruleset):
                refused.update(indexes[1:])
    return [facts for index, facts in enumerate(runs) if index not in refused]


def _likeness(alike: Sequence[RunFacts]) -> tuple[str, Circumstance | None]:
    clocks = {clock_of(facts.run) for facts in alike}
    if len(clocks) == 1 and None not in clocks:
        return "are the same run, to the millisecond", None
    fewest, *others = sorted((curve_of(facts.run).keys() for facts in alike), key=len)
    if (
        alike[0].run.record is not None
        and len(fewest) < len(others[-1])
        and all(fewest <= own for own in others)
    ):
        return "have the same quality at each evaluation of the shortest, so they are one run", None
    # The last quality alone cannot make a copy a run of its own.
    series = [[each.quality for each in facts.run.evaluations] for facts in alike]
    if any(own[:-1] != series[0][:-1] for own in series):
        return "begin with the same quality values, to five digits", Circumstance.ONLY_ALIKE
    same = "have the same quality at each evaluation"
    if any(own != series[0] for own in series):
        same += " but the last"
    if all(facts.division == "open" for facts in alike) and _may_be_repeats([facts.run for facts in alike]):
        return f"{same}, and no seeds that differ", Circumstance.MAY_BE_A_REPEAT
    return f"{same}, which separate trainings do not", None


def _may_be_repeats(alike: Sequence[Run]) -> bool:
    """Runs from one seed may train alike, but each takes a time of its own."""
    seeds = {str(run.settings.get("seed")) for run in alike}
    return len(seeds) == 1 and len({run.minutes for run in alike}) == len(alike)


def check_shared_runs(results: Sequence[Result]) -> list[Fault]:
    in_packages = [result for result in results if result.system]
    return [
        _fault_for("shared-runs", result, other.path, files, _MOST_FILES_NAMED)
        for result, other, files in runs_in_common(in_packages)
    ]


def check_copied_runs(results: Sequence[Result]) -> list[Fault]:
    """For records."""
    return [
        _fault_for("copied-runs", result, other.system_folder, files, _MOST_RECORDS_NAMED)
        for result, other, files in runs_in_common(results)
    ]


def check_copied_from_earlier(results: Sequence[Result], earlier: Sequence[Result]) -> list[Fault]:
    """For records. An entry may keep the runs that it had under the same name."""
    faults = []
    for result in results:
        others = [other for other in earlier if other.system_folder != result.system_folder]
        for one, other, files in runs_in_common([result, *others]):
            if one is result:
                name = f"the earlier entry {other.system_folder}"
                faults.append(_fault_for("copied-runs", result, name, files, _MOST_RECORDS_NAMED))
    return faults


def runs_in_common(results: Sequence[Result]) -> list[tuple[Result, Result, list[str]]]:
    """Each is paired with the first that has one of its runs, both ways, so that findings stay few."""
    shared = []
    for rivals in group_by(results, lambda result: (result.benchmark, result.kind)).values():
        owned = [(owner, run) for owner, result in enumerate(rivals) for run in result.runs]
        files: dict[tuple[int, int], list[str]] = defaultdict(list)
        for first, *others in same_runs([run for _, run in owned]):
            first_owner, first_run = owned[first]
            for owner, run in (owned[index] for index in others):
                if owner != first_owner:
                    files[owner, first_owner].append(_as_there(run, first_run))
                    files[first_owner, owner].append(_as_there(first_run, run))
        shared += [(rivals[one], rivals[other], own) for (one, other), own in files.items()]
    return shared


def _fault_for(code: str, result: Result, other: str, files: Sequence[str], most: int) -> Fault:
    message = f"{format_count(len(files), 'run')} in common with {other}: {join_words(files, most=most)}"
    return Faults(subject_of(result)).add(code, message)


def _as_there(run: Run, other: Run) -> str:
    return run.file if run.file == other.file else f"{run.file} ({other.file} there)"
