"""What to submit from a dump: for each series of runs, its median window or how many runs it lacks."""

from collections.abc import Collection, Mapping
from typing import Any

from msgspec import Struct

from mlaudit._base.errors import MlauditError
from mlaudit._base.groups import group_by, unique
from mlaudit._base.words import format_value
from mlaudit._check.result.copies import find_copies
from mlaudit._rules.benchmark import Benchmark
from mlaudit._scoring import method_of

from .dump import Candidate, Dump
from .files import LeftOut
from .series import BENCHMARK, Series, sort_into_series
from .traits import keys_that_differ
from .windows import Window, median_of, runs_needed, windows_of


class Choice(Struct, frozen=True, kw_only=True):
    """Among the runs of one series."""

    benchmark: Benchmark
    size: int  # of a window
    settings: dict[str, Any]  # those that tell it from the benchmark's other series
    candidates: list[Candidate]  # by start
    assumed: set[Candidate]  # those that may be of another series
    windows: list[Window]
    median: Window | None
    needed: int

    @property
    def chosen(self) -> list[Candidate]:
        return self.runs_of(self.median) if self.median else []

    def runs_of(self, window: Window) -> list[Candidate]:
        return self.candidates[window.first : window.first + self.size]


class Selection(Struct, frozen=True):
    dump: Dump
    choices: list[Choice]
    left_out: list[LeftOut]

    @property
    def by_benchmark(self) -> dict[str, list[Choice]]:
        return group_by(self.choices, lambda choice: choice.benchmark.name)

    @property
    def is_complete(self) -> bool:
        """Whether every benchmark has a result to submit."""
        return all(any(choice.median for choice in own) for own in self.by_benchmark.values())


def select(dump: Dump, wanted: Mapping[str, Any], ignored: Collection[str]) -> Selection:
    """Only a series with all `wanted` settings is taken. Runs may differ in the `ignored` ones."""
    ruleset = dump.report.rules
    taken: list[tuple[Benchmark, Series]] = []
    passed_over: dict[Candidate, str] = {}
    for series in sort_into_series(dump.candidates, ruleset, set(ignored) - {BENCHMARK}):
        named = series.traits.get(BENCHMARK)
        benchmark = ruleset.find_benchmark(named)
        unlike = [key for key, value in wanted.items() if not _is_same(series.traits.get(key), value)]
        if benchmark and not unlike:
            taken.append((benchmark, series))
            continue
        if named is None:
            reason = "it names no benchmark, and fits none of the other runs"
        elif benchmark is None:
            reason = f"{ruleset.name} has no benchmark {format_value(named)}"
        else:
            reason = f"its {unlike[0]} is {format_value(series.traits.get(unlike[0]))}"
        passed_over |= dict.fromkeys(series.candidates, reason)
    if not taken:
        raise MlauditError(f"no run is left to select from: {'; '.join(unique(passed_over.values()))}")
    counted = {candidate for _, series in taken for candidate in series.candidates}
    left_out = [LeftOut(each.log, why, each.line) for each, why in passed_over.items() if each not in counted]
    telling = {
        name: keys_that_differ(series.traits for _, series in rivals)
        for name, rivals in group_by(taken, lambda each: each[0].name).items()
    }
    choices = [_choose(benchmark, series, telling[benchmark.name], dump) for benchmark, series in taken]
    return Selection(dump, choices, sorted([*dump.left_out, *left_out], key=lambda each: each.path))


def _is_same(logged: object, typed: object) -> bool:
    """A name that was typed may have been read as a number."""
    return logged == typed or logged == str(typed)


def _choose(benchmark: Benchmark, series: Series, telling_keys: set[str], dump: Dump) -> Choice:
    runs = [candidate.run for candidate in series.candidates]
    if copies := find_copies(runs):
        one, other = (series.candidates[index].name(dump.root) for index in next(iter(copies.items())))
        raise MlauditError(
            f"{one} is the same run as {other}, at another time; a copy would shift the median"
        )
    method = method_of(dump.report.rules)
    wanted = method.runs_wanted(benchmark)
    if wanted.or_more:
        raise MlauditError(
            f"a result of {benchmark.name} counts all of its runs, so there is nothing to select"
        )
    windows = windows_of(method, benchmark, runs)
    return Choice(
        benchmark=benchmark,
        size=wanted.count,
        settings={key: series.traits[key] for key in sorted(telling_keys & series.traits.keys())},
        candidates=series.candidates,
        assumed=series.assumed,
        windows=windows,
        median=median_of(windows),
        needed=runs_needed(method, benchmark, runs),
    )
