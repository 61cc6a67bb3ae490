"""Says of each part whether the runs can tell its change from chance."""

import math
from typing import NamedTuple

from msgspec.structs import replace

from mlaudit._base.intervals import USUAL_LEVEL, Difference, Ratio, difference, paired_difference, sample_of

from .groups import Group
from .model import Effect, TimePart, Verdict
from .shares import Shares, pace_so_far, shares_of_parts, shares_of_steps

# Of each part. With four of them, fewer than one comparison in twenty names a cause by chance.
PART_LEVEL = 0.99

_NEGLIGIBLE = 0.001  # of the time, such as the rounding of a clock
_CHANCE_OF_FAILURES = 0.05
# Between runs, as shares of the whole time. Nine in ten results of MLPerf Training 5.0 and 5.1 vary less.
USUAL_SPREAD = {"total": 0.1, "convergence": 0.1, "throughput": 0.02, "evaluation": 0.005, "other": 0.005}


class Judging(NamedTuple):
    margin: float  # the share of the time from which a change matters
    is_paired: bool


def ratio_of_times(old: Group, new: Group, judging: Judging) -> Ratio:
    times = Shares([math.log(run.minutes or 0) for run in (*old.converged, *new.converged)])
    return _difference("total", times, len(old.converged), judging).ratio()


def effects_on_time(old: Group, new: Group, judging: Judging) -> list[Effect]:
    shares = shares_of_parts([*old.converged, *new.converged])
    if new.has_target_on_mean:  # the steps are set beforehand, and do not agree by chance
        shares = {part: Shares(each.of_runs) for part, each in shares.items()}
    effects = [_effect(part, each, len(old.converged), judging) for part, each in shares.items()]
    return [
        _allowing_for_failures(each, old, new) if each.part == "convergence" else each for each in effects
    ]


def effect_on_steps(old: Group, new: Group, judging: Judging) -> Effect:
    """Without a clock, convergence is all that there is, and so has the total's interval."""
    shares = shares_of_steps([*old.converged, *new.converged])
    return _effect("convergence", shares, len(old.converged), judging, USUAL_LEVEL)


def verdict_of_method(old: Group, new: Group) -> Verdict | None:
    """Where the spread of the runs' figures does not show what is chance, and the scoring method can."""
    if new.rules is None or not old.converged or not new.converged:
        return None
    is_faster = new.method.is_ahead(new.rules, new.result, old.result)
    if is_faster is None:
        return None
    if is_faster:
        return "faster"
    if new.method.is_ahead(new.rules, old.result, new.result):
        return "slower"
    return "same" if old.result.score == new.result.score else "noise"


def effect_of_pace_alone(old: Group, new: Group, judging: Judging) -> list[Effect]:
    """Runs that did not converge still show their pace."""
    before, after = (
        [pace for run in (*group.converged, *group.failed) if (pace := pace_so_far(run)) is not None]
        for group in (old, new)
    )
    if not before or not after:
        return []
    return [_effect("throughput", Shares([*before, *after]), len(before), judging._replace(is_paired=False))]


def verdict_on(ratio: Ratio, margin: float) -> Verdict:
    if ratio.interval is None:
        return "unknown"
    if not ratio.is_noise and abs(ratio.value - 1) >= _NEGLIGIBLE:
        return "slower" if ratio.value > 1 else "faster"
    low, high = ratio.interval
    return "same" if 1 - margin <= low and high <= 1 + margin else "noise"


def fails_more(old: Group, new: Group) -> bool:
    """The new side has more misses than a score allows. The old has not, or has clearly fewer."""
    if not new.misses_too_often:
        return False
    if not old.misses_too_often or (old.converged and not new.converged):
        return True
    from scipy.stats import fisher_exact  # it takes 0.5 s, and few comparisons come this far

    counts = [[len(side.failed), len(side.converged)] for side in (new, old)]
    return bool(fisher_exact(counts, alternative="greater").pvalue < _CHANCE_OF_FAILURES)


def _difference(part: str, shares: Shares, old_runs: int, judging: Judging) -> Difference:
    old, new = shares.of_runs[:old_runs], shares.of_runs[old_runs:]
    if judging.is_paired:
        measured = _paired_difference(old, new, shares.least_variance)
    else:
        measured = difference(sample_of(old, shares.least_variance), sample_of(new, shares.least_variance))
    return measured.assuming(USUAL_SPREAD[part], len(old), len(new))


def _paired_difference(old: list[float], new: list[float], least_variance: float) -> Difference:
    gaps = [after - before for before, after in zip(old, new, strict=True)]
    # Training that repeats itself exactly for each seed does not agree by chance.
    is_repeated = max(map(abs, gaps)) < math.sqrt(least_variance) / 2
    return paired_difference(sample_of(gaps, 0 if is_repeated else 2 * least_variance))


def _effect(
    part: TimePart, shares: Shares, old_runs: int, judging: Judging, level: float = PART_LEVEL
) -> Effect:
    gap = _difference(part, shares, old_runs, judging)
    ratio = gap.ratio(level)
    verdict = verdict_on(ratio, judging.margin)
    more_runs = None
    if verdict == "noise":
        needed = gap.runs_to_show(max(abs(gap.mean), math.log1p(judging.margin)), level)
        fewer = min(old_runs, len(shares.of_runs) - old_runs)
        more_runs = None if needed is None else max(needed - fewer, 1)
    return Effect(
        part=part, factor=ratio.value, interval=ratio.interval, verdict=verdict, more_runs=more_runs
    )


def _allowing_for_failures(convergence: Effect, old: Group, new: Group) -> Effect:
    """The side that lost more of its runs may have lost just those that needed the most training."""
    flatters_new = convergence.verdict == "faster" and new.failed_share > old.failed_share
    flatters_old = convergence.verdict == "slower" and old.failed_share > new.failed_share
    return replace(convergence, verdict="unknown") if flatters_new or flatters_old else convergence
