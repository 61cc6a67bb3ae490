"""The scoring method whose target is on the mean."""

import json
import random
from statistics import fmean

import pytest
from scipy.stats import ttest_1samp

import mlaudit
from recorded import write_text


@pytest.fixture
def scored(tmp_path):
    """Each run is its last loss, or a map of steps to losses. A step takes 0.6 s."""

    def check(runs, on_mean="{p: 0.01}", target="at_most: 1", more="", **options):
        folder = tmp_path / f"entry-{len(list(tmp_path.iterdir()))}"
        for number, run in enumerate(runs):
            losses = {10: 2 + number / 7} | (run if isinstance(run, dict) else {100: run})
            rows = "".join(f"{step},{0.6 * step},{loss}\n" for step, loss in losses.items())
            write_text(folder / f"{number}.csv", f"step,_runtime,loss\n{rows}")
        write_text(folder / "hparams.yaml", "batch_size: 32\n")
        benchmark = f"{{target: {{key: loss, {target}}}, on_mean: {on_mean}{more}}}"
        rules = write_text(tmp_path / "rules.yaml", f"records: {{}}\nbenchmarks:\n  toy: {benchmark}")
        report = mlaudit.check(folder, rules, **options)
        return report.results[0], report.findings

    return check


def test_single_runs_may_miss_the_target(scored):
    result, findings = scored([0.9, 0.91, 0.92, 0.89, 0.9, 1.01])
    assert (result.valid, result.score, result.unit, findings) == (True, 1, "minutes", ())
    assert [(run.valid, run.converged) for run in result.runs] == [(True, True)] * 5 + [(True, False)]


@pytest.mark.parametrize("seed", range(12))
def test_p_is_scipys_on_either_side(scored, seed):
    chance = random.Random(seed)
    values = [round(chance.gauss(1, 0.05), 4) for _ in range(chance.randint(2, 12))]
    target, side = (("at_most: 1.02", "less"), ("at_least: 0.98", "greater"))[seed % 2]
    result, _ = scored(values, "{p: 0.1}", target)
    p = ttest_1samp(values, float(target.split()[1]), alternative=side).pvalue
    assert (result.significance.p, result.significance.mean) == pytest.approx((p, fmean(values)))
    assert result.valid == result.significance.passed == (p < 0.1)


def test_a_mean_that_may_be_chance_keeps_its_score_and_is_told_what_it_lacks(scored):
    result, (finding,) = scored([0.96, 0.98, 1.0])
    assert (result.valid, result.score, finding.code) == (False, 1, "not-significant")
    # With a deviation of 0.02, t is the root of the runs. Eight need 2.998, and nine 2.896.
    assert finding.help.startswith("about 6 more runs")
    assert finding.message == (
        "the mean loss of 3 runs is 0.98, which is at most 1, but p is 0.11, and has to be below 0.01; "
        "with 3 runs it has to be 0.06 lower, at 0.91958"
    )


def test_no_number_of_runs_helps_a_mean_on_the_wrong_side(scored):
    result, (finding,) = scored([1.01, 1.03])
    assert (finding.code, result.significance.more_runs) == ("mean-missed", None)
    assert "is 1.02, which misses the target of at most 1 by 0.02" in finding.message


def test_one_run_cannot_pass_a_t_test(scored):
    result, (finding,) = scored([0.1], "{p: 0.49}")
    assert (result.valid, result.significance.p, finding.help) == (False, None, "add at least 1 more run")


@pytest.mark.parametrize(("runs", "passed"), [(2, False), (6, False), (7, True)])
def test_equal_values_are_no_certainty(scored, runs, passed):
    result, _ = scored([0.99] * runs)
    assert (result.significance.p, result.valid) == (0.5**runs, passed)


@pytest.mark.parametrize(
    ("values", "more_runs"), [([3.276], None), ([3.278] * 4, None), ([3.2761], 1), ([3.279] * 4, 12)]
)
def test_the_margin_shrinks_with_the_root_of_the_runs(scored, values, more_runs):
    result, _ = scored(values, "{margin: 0.004}", "at_most: 3.28")
    assert (result.valid, result.significance.more_runs) == (more_runs is None, more_runs)


def test_the_first_step_that_all_runs_have_and_that_passes_is_the_score(scored):
    runs = [{50: 0.95, 60: 0.5, 70: 0.9, 80: 0.7}, {50: 0.97, 70: 0.8, 80: 0.6, 90: 5}]
    result, findings = scored(runs, "{margin: 0.1, at: first-step, unit: steps}")
    assert (result.score, result.minutes, findings) == (70, None, ())
    assert [(run.amount, run.quality) for run in result.runs] == [(70, 0.9), (70, 0.8)]


def test_without_a_step_that_passes_there_is_no_score(scored):
    result, (finding,) = scored([{50: 0.99, 60: 0.95, 70: 0.97}], "{margin: 0.1, at: first-step}")
    assert (result.score, result.significance.passed) == (None, False)
    assert "is 0.95 at best, at step 60" in finding.message


def test_runs_without_a_common_step_have_no_score(scored, tmp_path):
    result, (finding,) = scored([{10: "nan", 50: 0.5}, {60: 0.5}], "{margin: 0, at: first-step}")
    assert (result.valid, result.significance, finding.code) == (False, None, "no-score")


def test_a_long_curve_is_scored_whole_and_thinned_afterwards(scored):
    run = {step: 2 if step < 4321 else 0.5 for step in range(11, 9000)}
    result, _ = scored([run], "{margin: 0, at: first-step, unit: steps}")
    assert result.score == 4321
    assert len(result.runs[0].evaluations) <= 2000


def test_samples_are_counted_by_the_recorded_batch_size(scored):
    result, _ = scored([0.5], "{margin: 0, unit: samples}", more=", pace: {samples: batch_size}")
    assert (result.score, result.unit) == (3200, "samples")
    result, (finding,) = scored([0.5], "{margin: 0, unit: samples}", more=", pace: {samples: batch}")
    assert (result.valid, result.score, finding.code) == (False, None, "no-score")


def test_a_run_that_diverges_is_not_scored_by_its_last_good_value(scored):
    result, (finding,) = scored([{100: 0.5}, {100: 0.51}, {100: 0.52, 110: "nan"}])
    assert (result.valid, result.score, finding.code, finding.line) == (False, None, "not-a-number", 4)


def test_runs_that_each_stop_when_they_are_good_are_refused(scored):
    result, (finding,) = scored([{100: 0.5}, {100: 0.51}, {90: 0.52}])
    assert (result.valid, finding.code) == (False, "mixed-runs")
    assert finding.message.endswith("100 in 2 runs such as 0.csv and 90 in 2.csv")


def test_damage_after_a_good_value_is_an_error(scored):
    result, findings = scored([{100: 0.5, 110: "1.x"}], "{margin: 0}")
    assert [(each.severity, each.code) for each in findings] == [("error", "damaged-record")]
    assert not result.valid


def test_too_few_runs_have_no_score(scored):
    result, (finding,) = scored([0.5, 0.51], "{margin: 0}", more=", runs: 3")
    assert (result.score, finding.code) == (None, "run-count")


@pytest.mark.parametrize(("values", "valid"), [([0.99], True), ([1.01], False)])
def test_the_test_can_be_waived_without_the_target(scored, tmp_path, values, valid):
    waivers = {
        "format": 1,
        "waivers": [{"code": "not-significant", "result": ".", "reason": "Same mathematics"}],
    }
    result, _ = scored(values, waivers=write_text(tmp_path / "waivers.yaml", json.dumps(waivers)))
    assert (result.valid, result.significance.passed) == (valid, False)


TEXT = "records:\n  pattern: '(?P<loss>x)'\n"
TOY = "benchmarks:\n  toy: {target: {key: loss, at_most: 1}%s}\n"


@pytest.mark.parametrize(
    ("rules", "problem"),
    [
        ("records: {}\n" + TOY % ", on_mean: {}", "needs either p"),
        ("records: {}\n" + TOY % ", on_mean: {p: 0.01, margin: 1}", "needs either p"),
        ("records: {}\n" + TOY % ", on_mean: {p: 0.95}", "0.5"),
        ("records: {}\n" + TOY % ", on_mean: {p: 0.01, unit: samples}", "needs the samples in a step"),
        ("records: {}\n" + TOY % ", runs: 5, drop: 1, on_mean: {p: 0.01}", "counts every run"),
        (TOY % ", runs: 1, on_mean: {p: 0.01}", "needs records"),
        ("records: {}\nscoring: on-mean\n" + TOY % "", "needs on_mean"),
        ("records: {}\nscoring: mean\n" + TOY % ", on_mean: {p: 0.01}", "has no effect"),
        ("records: {results: entries}\n" + TOY % "", "such as entries/"),
        ("records: {forbid: {a: {pattern: x}}}\n" + TOY % "", "needs a pattern for the evaluations"),
        (TEXT + "  forbid: {a: {pattern: (}}\n" + TOY % "", r":3: .*is not a regular expression"),
        (TEXT + "  forbid: {a: {pattern: x, times: 2}}\n" + TOY % "", "forbids every match"),
        (TEXT + "  require: {a: {pattern: x, in: script}}\n" + TOY % "", "needs script"),
        (TEXT + "  require: {a: {pattern: x, since: 2026-01-01}}\n" + TOY % "", "needs date"),
        (TEXT + "  date: {pattern: x, format: '%H:%M'}\n" + TOY % "", "needs the year"),
        (TEXT + "  date: {pattern: x, format: '%Y%Y'}\n" + TOY % "", "needs the year"),
    ],
)
def test_a_mistake_in_a_contests_rules_is_named(tmp_path, rules, problem):
    with pytest.raises(mlaudit.RuleFileError, match=problem):
        mlaudit.load_ruleset(write_text(tmp_path / "rules.yaml", rules))
