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

from .fingerprint import clock_of, same_runs

_MOST_FILES_NAMED = 100  # the most runs that a published result has


def find_copies(runs: Sequence[Run]) -> dict[int, int]:
    """The index of each run that is a copy of an earlier one, with the index of that one."""
    sets = [indexes for indexes in same_runs(runs) if not _may_be_repeats([runs[index] for index in indexes])]
    return {copy: original for original, *copies in sets for copy in copies}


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
    """Each result is paired with the first that has one of its runs, so that findings stay few."""
    in_packages = [result for result in results if result.system]
    pairs_of_files: dict[tuple[str, str], list[str]] = defaultdict(list)
    for rivals in group_by(in_packages, lambda result: (result.benchmark, result.kind)).values():
        owned = [(result.path, run) for result in rivals for run in result.runs]
        for first, *others in same_runs([run for _, run in owned]):
            first_path, first_run = owned[first]
            for path, run in (owned[index] for index in others):
                if path != first_path:
                    pairs_of_files[path, first_path].append(_as_there(run, first_run))
                    pairs_of_files[first_path, path].append(_as_there(first_run, run))
    by_path = {result.path: result for result in in_packages}
    faults = []
    for (path, other_path), files in pairs_of_files.items():
        named = join_words(files, most=_MOST_FILES_NAMED)
        message = f"{format_count(len(files), 'run')} in common with {other_path}: {named}"
        faults.append(Faults(subject_of(by_path[path])).add("shared-runs", message))
    return faults


def _as_there(run: Run, other: Run) -> str:
    return run.file if run.file == other.file else f"{run.file} ({other.file} there)"
