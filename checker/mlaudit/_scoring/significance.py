"""Whether the mean of some runs' qualities is better than a target, or than another mean, beyond chance."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from mlaudit._base.intervals import MOST_RUNS, difference, sample_of
from mlaudit._model.report import Significance
from mlaudit._rules.spec import OnMeanSpec
from mlaudit._rules.target import Target

_ROUNDING = 1e-12  # of a mean, as a share of it. 3.278 is 0.002 below 3.28, whatever floats make of that


def sign_of(target: Target) -> int:
    """Times a quality, it gives a figure that is better when higher."""
    return 1 if target.thresholds()[0].better == "higher" else -1


class _Lead(NamedTuple):
    """How far a mean is on the better side of its target."""

    size: float
    deviation: float  # of one run
    rounding: float

    def p_value(self, runs: int) -> float:
        """Rounded values may all be equal. A t-test would take that for certainty, so signs decide then."""
        if not self.deviation:
            return 0.5**runs if self.size > self.rounding else 1.0
        return _chance_above(self.size * math.sqrt(runs) / self.deviation, runs - 1)

    def is_enough(self, runs: int, test: OnMeanSpec) -> bool:
        if test.p is None:
            return self.size + self.rounding >= (test.margin or 0) / math.sqrt(runs)
        return self.p_value(runs) < test.p


def _lead_of(qualities: Sequence[float], target: Target) -> _Lead:
    mean, variance, _ = sample_of(qualities)
    goal = _goal_of(target)
    deviation = math.sqrt(variance) if len(set(qualities)) > 1 else 0
    return _Lead(sign_of(target) * (mean - goal), deviation, _ROUNDING * abs(goal))


def _goal_of(target: Target) -> float:
    return target.thresholds()[0].value or 0


def passes(qualities: Sequence[float], target: Target, test: OnMeanSpec) -> bool:
    return target.is_met(fmean(qualities)) and _lead_of(qualities, target).is_enough(len(qualities), test)


def significance_of(qualities: Sequence[float], target: Target, test: OnMeanSpec) -> Significance:
    mean, runs = fmean(qualities), len(qualities)
    lead = _lead_of(qualities, target)
    passed = passes(qualities, target, test)
    more_runs = None
    if target.is_met(mean) and not passed:
        enough = (more for more in range(1, MOST_RUNS + 1) if lead.is_enough(runs + more, test))
        shows_no_spread = test.p is not None and runs == 1
        more_runs = 1 if shows_no_spread else next(enough, None)
    needed = _lead_needed(test, lead.deviation, runs)
    return Significance(
        mean=mean,
        p=lead.p_value(runs) if test.p is not None and runs > 1 else None,
        passed=passed,
        needed=None if needed is None else _goal_of(target) + sign_of(target) * needed,
        more_runs=more_runs,
    )


def is_better(merits: Sequence[float], others: Sequence[float], test: OnMeanSpec) -> bool:
    """Whether the first have the higher mean, by the same test for two samples."""
    gap = difference(sample_of(others), sample_of(merits))
    if gap.mean <= 0:
        return False
    if test.p is None:
        return gap.mean >= (test.margin or 0) * math.sqrt(1 / len(merits) + 1 / len(others))
    if not gap.variance:
        return 1 / math.comb(len(merits) + len(others), len(merits)) < test.p  # the chance of that order
    return _chance_above(gap.mean / math.sqrt(gap.variance), gap.freedom) < test.p


def _chance_above(t: float, freedom: float) -> float:
    from scipy.special import stdtr  # it takes 0.2 s, which other checks do not need

    return float(stdtr(freedom, -t))


def _lead_needed(test: OnMeanSpec, deviation: float, runs: int) -> float | None:
    if test.p is None:
        return (test.margin or 0) / math.sqrt(runs)
    if not deviation:
        return None
    from scipy.special import stdtrit

    return -float(stdtrit(runs - 1, test.p)) * deviation / math.sqrt(runs)
