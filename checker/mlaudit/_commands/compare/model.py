"""What `compare` returns. These frozen types are public."""

import math
from typing import Literal, TypeAlias

from msgspec import Struct

from mlaudit._model.changes import Change
from mlaudit._model.report import Report, Run, TimeSplit
from mlaudit._rules.spec import Unit

TimePart: TypeAlias = Literal["throughput", "evaluation", "convergence", "other"]
# `noise` may hide a change that matters, and `same` does not. `unknown` cannot be judged.
Verdict: TypeAlias = Literal["slower", "faster", "same", "noise", "unknown"]


class Effect(Struct, frozen=True, kw_only=True):
    """What a part's change does to the whole time, with the other parts held equal."""

    part: TimePart
    factor: float  #: the parts' factors multiply to the ratio of the times
    interval: tuple[float, float] | None
    verdict: Verdict
    more_runs: int | None = None  #: on the side with fewer, that would decide it where it is noise

    @property
    def is_change(self) -> bool:
        return self.verdict in ("slower", "faster")


class LeftOut(Struct, frozen=True):
    """A run that does not count in a comparison."""

    run: Run
    reason: Literal["failed", "unsound-clock", "copy", "unpaired"]


class Side(Struct, frozen=True, kw_only=True):
    """The runs of one result, or of one folder."""

    path: str
    ruleset: str
    division: str | None
    system: str  #: its organisation and folder, or without them its path
    hardware: str  #: such as `8 x NVIDIA H100`; empty without a system
    score: float | None
    scaling_factor: float | None  #: that the score includes
    runs: tuple[Run, ...]  #: those that were compared
    left_out: tuple[LeftOut, ...]
    minutes: float | None  #: this and the next three are geometric means
    time: TimeSplit  #: its parts add up to `minutes`
    amount: float | None  #: of training until they converged
    evaluations: float | None  #: that they made on the clock


class Claim(Struct, frozen=True, kw_only=True):
    """Whether a contest's entry takes the record."""

    is_record: bool
    is_valid: bool
    is_faster: bool  #: beyond chance
    objections: tuple[str, ...]  #: none if it is a record


class Comparison(Struct, frozen=True, kw_only=True):
    """One result of the old side against its counterpart on the new."""

    benchmark: str | None
    old: Side
    new: Side
    ratio: float | None  #: the new time over the old; None where a side has no run that converged
    interval: tuple[float, float] | None
    verdict: Verdict
    cause: TimePart | None  #: the largest change that the runs can tell from chance
    effects: tuple[Effect, ...]
    established: float  #: the product of the changes that they can tell from chance
    fails_more: bool  #: the new runs miss the target more often than a score allows, unlike the old
    settings: tuple[Change, ...]
    system: tuple[Change, ...]
    remarks: tuple[str, ...]
    unit: Unit = (
        "minutes"  #: of what is compared: steps where a run has no clock, or the unit of a target on the mean
    )
    tracked: tuple[Change, ...] = ()  #: the medians of figures such as step time and memory
    record: Claim | None = None  #: in a contest, where the old side is the standing record
    is_identical: bool = False  #: both sides are the same runs

    @property
    def slowdown(self) -> float:
        """What the gate judges: the factor of the slower parts together, or the total's if that is more."""
        of_parts = math.prod(effect.factor for effect in self.effects if effect.verdict == "slower")
        return max(of_parts, self.ratio if self.ratio and self.verdict == "slower" else 1.0)

    def is_slower_by(self, percent: float) -> bool:
        return self.fails_more or self.slowdown > 1 + percent / 100


class ComparisonReport(Struct, frozen=True, kw_only=True):
    """What `compare` returns."""

    comparisons: tuple[Comparison, ...]
    only_old: tuple[str, ...]  #: the paths of the results that have no counterpart
    only_new: tuple[str, ...]
    fail_above: float | None
    margin: float  #: in percent: a smaller change counts as none
    old: Report
    new: Report

    @property
    def caveat(self) -> str | None:
        """What the records cannot prove, if a side is not audited."""
        return self.old.caveat or self.new.caveat

    def fails(self, comparison: Comparison) -> bool:
        return self.fail_above is not None and comparison.is_slower_by(self.fail_above)

    @property
    def passed(self) -> bool:
        has_lost_a_result = self.fail_above is not None and bool(self.only_old)
        return not has_lost_a_result and not any(map(self.fails, self.comparisons))
