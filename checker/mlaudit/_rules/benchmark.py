"""One benchmark of a ruleset. Its formulas are compiled when they are first used."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from msgspec import Struct

from mlaudit._base.numbers import as_finite

from .curve import ReferenceCurve
from .event_rule import EventRules, compile_events
from .formula import Formula, Settings
from .reference import ReferenceEntry
from .schedule import Schedule, compile_schedule
from .spec import (
    RECORDED_AXIS,
    SAMPLES_AXIS,
    Amount,
    BenchmarkSpec,
    Elapsed,
    Fallback,
    OnMeanSpec,
    RulesetSpec,
)
from .target import Target, closed_target, open_target

BATCH_SIZE = "global_batch_size"


class Benchmark(Struct, frozen=True, eq=False, dict=True):
    """One benchmark of a ruleset."""

    name: str
    title: str
    aliases: tuple[str, ...]
    formerly: tuple[str, ...]  #: its names in earlier rounds
    runs: int
    other_run_counts: tuple[int, ...]
    drop: int  #: at each end
    first_converged: int | None  #: how many runs are scored, where not all are
    axis: str  #: the metadata field that counts its training
    fallback: Fallback | None
    slack_withdrawn: str | None  #: the section of the written rules that no longer grants the slack
    throughput_over: str | None  #: the time that a logged throughput is over, where that is known
    elapsed: Elapsed | None
    reference_minutes: float | None  #: the reference implementation's time, where the ruleset has one
    on_mean: OnMeanSpec | None  #: where the target is on the mean of the runs, and not on each
    _spec: BenchmarkSpec
    _suite: RulesetSpec
    _reference_points: Mapping[int, Sequence[float]]

    def __repr__(self) -> str:
        return f"<Benchmark {self.name}>"

    def target(self, division: str = "closed") -> Target:
        return self._closed_target if division == "closed" else self._open_target

    def fixed_values(self, division: str = "closed") -> dict[str, Any]:
        """The keys that the rules fix at one value, with that value."""
        return {
            key: rule.limits.equals
            for key, rule in self.events(division).items()
            if rule.limits.equals is not None and not rule.when
        }

    @cached_property
    def reference_curve(self) -> ReferenceCurve | None:
        """The reference's convergence by batch size, where the ruleset has points."""
        if not self._reference_points:
            return None
        return ReferenceCurve(
            self._reference_points,
            self.runs,
            self.drop,
            self._spec.convergence.slack,
            trimmed_deviation=self._suite.deviation == "trimmed",
        )

    @cached_property
    def schedule(self) -> Schedule | None:
        return compile_schedule(self._spec.schedule, self._spec.values)

    def formula(self, amount: Amount) -> Formula:
        """With this benchmark's named values."""
        return Formula(amount, self._spec.values)

    def samples_per_unit(self, axis: str, amount: float, settings: Settings) -> float | None:
        """For a run that counts so much training in that field. None where the rules do not say."""
        if axis == SAMPLES_AXIS:
            return 1
        if axis != self.axis or self._samples is None:
            return None
        samples = as_finite(self._samples(settings))
        if not samples or samples < 0:
            return None
        if self.fallback and amount < self.fallback.below:
            return None if self.fallback.key else samples * self.fallback.times
        return samples

    def samples_in(self, amount: float | None, settings: Settings) -> float | None:
        """So much training along its own axis, in samples."""
        per_unit = None if amount is None else self.samples_per_unit(self.axis, amount, settings)
        return None if amount is None or per_unit is None else amount * per_unit

    def events(self, division: str | None) -> EventRules:
        if division not in self._events:
            self._events[division] = compile_events(self._suite, self._spec, division, self._spec.values)
        return self._events[division]

    def hyperparameters_among(self, settings: Settings) -> dict[str, Any]:
        """The closed rules say which keys those are, for open runs too. So are unruled optimiser keys."""
        rules = self.events("closed")
        return {
            key: value
            for key, value in settings.items()
            if (rules[key].is_hyperparameter if key in rules else key.startswith("opt_"))
        }

    @cached_property
    def _samples(self) -> Formula | None:
        samples = self._spec.pace.samples
        return None if samples is None else self.formula(samples)

    @cached_property
    def _events(self) -> dict[str | None, EventRules]:
        return {}

    @cached_property
    def _closed_target(self) -> Target:
        return closed_target(self._spec, self._suite.precision)

    @cached_property
    def _open_target(self) -> Target:
        return open_target(self._spec, self._closed_target, self._suite.precision)


def build_benchmark(
    name: str, spec: BenchmarkSpec, suite: RulesetSpec, reference: ReferenceEntry
) -> Benchmark:
    return Benchmark(
        name=name,
        title=spec.title,
        aliases=spec.aliases,
        formerly=spec.formerly,
        runs=spec.runs,
        other_run_counts=spec.other_run_counts,
        drop=spec.dropped_at_each_end,
        first_converged=spec.first_converged,
        axis=RECORDED_AXIS if suite.records else spec.convergence.axis,
        fallback=spec.convergence.fallback,
        slack_withdrawn=spec.convergence.slack_withdrawn,
        throughput_over=spec.pace.throughput,
        elapsed=spec.elapsed,
        reference_minutes=reference.minutes,
        on_mean=spec.on_mean,
        _spec=spec,
        _suite=suite,
        _reference_points=reference.points,
    )
