"""Sorts the runs of a dump into series: one for each benchmark, system and configuration."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from msgspec import Struct

from mlaudit._base.errors import MlauditError
from mlaudit._base.groups import group_by
from mlaudit._base.numbers import is_nan
from mlaudit._packages.package import results_around
from mlaudit._rules.benchmark import BATCH_SIZE
from mlaudit._rules.ruleset import Ruleset

from .dump import Candidate
from .traits import Mask, TraitIndex, Traits, numbers_in

BENCHMARK = "submission_benchmark"
_LABELS = ("submission_division", "submission_platform", BATCH_SIZE)


class Series(Struct):
    traits: Traits  # what its runs have in common
    candidates: list[Candidate]
    assumed: set[Candidate] = set()  # they logged too little to rule out another series


def sort_into_series(
    candidates: Sequence[Candidate], ruleset: Ruleset, ignored: Collection[str]
) -> list[Series]:
    """A run that died early has not logged all of its settings, and still has to count somewhere."""
    traits = {
        each: {key: value for key, value in _traits(each, ruleset).items() if key not in ignored}
        for each in candidates
    }
    all_series: list[Series] = []
    index = TraitIndex()
    undecided: dict[Candidate, Mask] = {}
    for candidate in sorted(candidates, key=lambda each: (not each.run.converged, -len(traits[each]))):
        fitting = index.agreeing(traits[candidate])
        if not fitting:
            index.add(len(all_series), traits[candidate])
            all_series.append(Series(traits[candidate], [candidate]))
        elif fitting.bit_count() == 1:
            (number,) = numbers_in(fitting)
            all_series[number].candidates.append(candidate)
            if candidate.run.converged:
                index.add(number, traits[candidate])
                all_series[number].traits = traits[candidate] | all_series[number].traits
        else:
            undecided[candidate] = fitting
    _assume(undecided, all_series)
    order = {candidate: place for place, candidate in enumerate(candidates)}
    for series in all_series:
        series.candidates.sort(key=order.__getitem__)
    return sorted(
        all_series, key=lambda series: (str(series.traits.get(BENCHMARK)), order[series.candidates[0]])
    )


def _traits(candidate: Candidate, ruleset: Ruleset) -> Traits:
    settings = candidate.run.settings
    traits = {key: settings[key] for key in (BENCHMARK, *_LABELS) if key in settings}
    if benchmark := ruleset.find_benchmark(settings.get(BENCHMARK)):
        traits |= {**benchmark.hyperparameters_among(settings), BENCHMARK: benchmark.name}
    traits.pop("seed", None)
    folder = candidate.log.parent
    if (results := results_around(folder)) and folder != results:
        traits["system"] = folder.relative_to(results).parts[0]
    if ruleset.modes.get(folder.parent.name) == "throughput":
        raise MlauditError("a throughput result counts all of its runs, so there is nothing to select")
    return {key: value for key, value in traits.items() if not is_nan(value)}


def _assume(undecided: Mapping[Candidate, Mask], all_series: Sequence[Series]) -> None:
    """Each of these runs fits several series. Those of its own folder come first."""
    in_folder: defaultdict[Path, Mask] = defaultdict(int)
    for number, series in enumerate(all_series):
        for candidate in series.candidates:
            in_folder[candidate.log.parent] |= 1 << number

    def choice_of(candidate: Candidate) -> Mask:
        neighbours = undecided[candidate] & in_folder[candidate.log.parent]
        return neighbours or undecided[candidate]

    for fitting, alike in group_by(undecided, choice_of).items():
        for candidate, series in _likeliest(alike, [all_series[number] for number in numbers_in(fitting)]):
            series.assumed.add(candidate)
    for series in all_series:
        series.candidates += series.assumed


def _likeliest(undecided: list[Candidate], fitting: list[Series]) -> Iterator[tuple[Candidate, Series]]:
    """A failure counts against each series that was under way at its time. Else the nearest has the run."""
    starts = sorted((each.start_ms, number) for number, own in enumerate(fitting) for each in own.candidates)
    last_start = {number: start_ms for start_ms, number in starts}
    under_way: set[int] = set()
    passed = 0
    for candidate in sorted(undecided, key=lambda each: each.start_ms):
        now = candidate.start_ms
        begun = bisect_right(starts, now, key=lambda start: start[0])
        under_way.update(number for _, number in starts[passed:begun])
        under_way = {number for number in under_way if last_start[number] >= now}
        passed = begun
        if under_way and not candidate.run.converged:
            yield from ((candidate, fitting[number]) for number in under_way)
        else:
            _, nearest = min(starts[max(begun - 1, 0) : begun + 1], key=lambda start: abs(start[0] - now))
            yield candidate, fitting[nearest]
