"""The statistics of compare, summary and sweep, against scipy and in simulation."""

import functools
import math
import random

import pytest
from scipy import stats

import simulated
from mlaudit._base.intervals import difference, sample_of, sample_of_logarithms
from mlaudit.toolkit import mean_of_ratios

TRIALS = 1500
truth = functools.cache(simulated.truth)


def times(seed, count, spread):
    chance = random.Random(seed)
    return [10 * chance.lognormvariate(0, spread) for _ in range(count)]


def logarithms(values):
    return list(map(math.log, values))


@pytest.mark.parametrize("level", [0.95, 0.99])
@pytest.mark.parametrize(("old_runs", "new_runs"), [(3, 3), (3, 10), (5, 5), (40, 7), (2, 2), (1, 5)])
def test_the_interval_is_welchs_or_for_under_three_runs_students(old_runs, new_runs, level):
    old, new = times(1, old_runs, 0.02), times(2, new_runs, 0.1)
    test = stats.ttest_ind(logarithms(new), logarithms(old), equal_var=min(old_runs, new_runs) < 3)
    low, high = test.confidence_interval(level)
    ratio = difference(sample_of_logarithms(old), sample_of_logarithms(new)).ratio(level)
    assert logarithms(ratio.interval) == pytest.approx([low, high], abs=1e-9)


def test_ratios_within_pairs_have_students_interval():
    ratios = [1.04, 1.11, 0.98, 1.07]
    expected = stats.ttest_1samp(logarithms(ratios), 0).confidence_interval()
    assert logarithms(mean_of_ratios(ratios).interval) == pytest.approx(list(expected), abs=1e-6)
    assert mean_of_ratios(ratios).is_noise
    assert not mean_of_ratios([1.04, 1.05, 1.06]).is_noise
    assert mean_of_ratios([2]) == (2, None)


@pytest.mark.parametrize("size", [0.03, 0.08, 0.2])
def test_the_runs_that_are_advised_show_a_change_four_times_in_five(size):
    spread = 0.08
    runs = difference(*[sample_of([0, 0, 0], spread**2)] * 2).runs_to_show(size, 0.99)
    freedom, shift = 2 * (runs - 1), size / (spread * math.sqrt(2 / runs))
    assert 0.78 < stats.nct.sf(stats.t.ppf(0.995, freedom), freedom, shift) < 0.88


@pytest.mark.parametrize("runs", simulated.RUN_COUNTS)
@pytest.mark.parametrize("new", [simulated.UNCHANGED, simulated.SLOWER_AND_UNEVEN], ids=["alike", "uneven"])
def test_the_intervals_hold_their_stated_rates(new, runs):
    rates = simulated.rates(new, runs, truth(new), TRIALS)
    assert 0.93 < rates["total"] < 0.98
    for part in ("throughput", "evaluation", "convergence", "other"):
        assert rates[part] > 0.975, part
    assert rates["throughput"] < 0.999
    if new == simulated.UNCHANGED:
        assert rates["any cause"] < 0.05


def test_five_runs_show_slower_steps_that_the_total_hides():
    rates = simulated.rates(simulated.SLOWER_STEPS, 5, truth(simulated.SLOWER_STEPS), TRIALS)
    assert rates["slower pace"] > 0.95
    assert rates["slower total"] < 0.2
