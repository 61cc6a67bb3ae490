"""Sorts the runs of a dump into series: one for each benchmark, system and configuration."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from msgspec import Struct

from mlaudit._base.errors import MlauditError
from mlaudit._base.numbers import is_nan
from mlaudit._families.mlperf.packages import results_around
from mlaudit._rules.benchmark import BATCH_SIZE
from mlaudit._rules.ruleset import Ruleset

from .dump import Candidate

BENCHMARK = "submission_benchmark"
_LABELS = ("submission_division", "submission_platform", BATCH_SIZE)


class Series(Struct):
    traits: dict[str, Any]  # what its runs have in common
    candidates: list[Candidate]
    assumed: list[Candidate] = []  # they logged too little to rule out another series


def sort_into_series(
    candidates: Sequence[Candidate], ruleset: Ruleset, ignored: Collection[str]
) -> list[Series]:
    """A run that died early has not logged all of its settings, and still has to count somewhere."""
    traits = {
        each: {key: value for key, value in _traits(each, ruleset).items() if key not in ignored}
        for each in candidates
    }
    all_series: list[Series] = []
    for candidate in sorted(candidates, key=lambda each: (not each.run.converged, -len(traits[each]))):
        fitting = [series for series in all_series if _agree(series.traits, traits[candidate])]
        if not fitting:
            all_series.append(Series(traits[candidate], [candidate]))
        elif len(fitting) == 1:
            fitting[0].candidates.append(candidate)
            if candidate.run.converged:
                fitting[0].traits = traits[candidate] | fitting[0].traits
        else:
            for series in _likeliest(candidate, fitting):
                series.candidates.append(candidate)
                series.assumed.append(candidate)
    order = {candidate: index for index, candidate in enumerate(candidates)}
    for series in all_series:
        series.candidates.sort(key=order.__getitem__)
    return sorted(
        all_series, key=lambda series: (str(series.traits.get(BENCHMARK)), order[series.candidates[0]])
    )


def _traits(candidate: Candidate, ruleset: Ruleset) -> dict[str, Any]:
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


def _agree(one: Mapping[str, Any], other: Mapping[str, Any]) -> bool:
    return all(one[key] == other[key] for key in one.keys() & other.keys())


def _likeliest(candidate: Candidate, fitting: list[Series]) -> list[Series]:
    """Those of its own folder first. A failure counts against each series that was under way at its time."""
    neighbours = [
        series
        for series in fitting
        if any(each.log.parent == candidate.log.parent for each in series.candidates)
    ]
    fitting = neighbours or fitting
    under_way = [series for series in fitting if _is_under_way(series, candidate.start_ms)]
    if under_way and not candidate.run.converged:
        return under_way
    return [min(fitting, key=lambda series: _distance_ms(series, candidate.start_ms))]


def _is_under_way(series: Series, time_ms: float) -> bool:
    starts = [each.start_ms for each in series.candidates]
    return min(starts) <= time_ms <= max(starts)


def _distance_ms(series: Series, time_ms: float) -> float:
    return min(abs(each.start_ms - time_ms) for each in series.candidates)
