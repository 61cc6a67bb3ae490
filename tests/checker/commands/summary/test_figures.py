"""Ranks, ids, spread, speed-ups, energy, cost and the unbeaten results."""

import math
import random
import shutil
import statistics

import pytest
from scipy import stats

from generated import aborted, changed, write_log

OPEN_BELOW_THE_TARGET = "extends: toy.yaml\nbenchmarks: {parsing: {open_target: {at_most: 3}}}\n"


def test_results_are_ranked_within_their_division_and_an_invalid_one_is_not(sample, summary):
    results = summary(sample)["by_name"]
    ranks = {name: each["ranks"]["time"] for name, each in results.items() if each["benchmark"] == "sorting"}
    assert ranks == {
        "big sorting": 1,
        "small sorting": 2,
        "twin sorting": 3,
        "cheat sorting": None,
        "lab sorting": 1,
    }
    assert results["cheat sorting"]["errors"] == ["fixed-value"]


def test_an_invalid_result_that_has_a_score_takes_part_in_nothing(toy, summary):
    toy.add("honest", 10)
    toy.add("same_seed", 1, edit=lambda _, events: changed(events, "seed", value=7), cost_per_hour=1)
    results = summary(toy)["by_name"]
    fast = results["same_seed sorting"]
    assert (fast["valid"], fast["score"], fast["speed_up"], fast["unbeaten"]) == (False, 1, None, None)
    assert set(fast["ranks"].values()) == {None}
    assert results["honest sorting"]["ranks"]["time"] == 1
    assert results["honest sorting"]["unbeaten"]


def test_an_error_in_the_system_file_marks_its_results(toy, summary):
    toy.add("box", 10, framework=None)
    assert summary(toy)["results"][0]["errors"] == ["system-field"]


def test_equal_scores_share_a_rank(toy, summary):
    for system, minutes in (("a", 5), ("b", 5), ("c", 6)):
        toy.add(system, minutes)
    a, b, c = summary(toy)["results"]
    assert [each["ranks"]["time"] for each in (a, b, c)] == [1, 1, 3]
    assert (a["too_close_to"], c["too_close_to"]) == ([b["id"]], [])


def test_ids_outlast_a_withdrawal_and_do_not_depend_on_the_path_given(toy, summary):
    withdrawn = toy.add("a", 5)
    toy.add("b", 6)
    toy.add("b", 7, org="Bolt")
    before = {each["score"]: each["id"] for each in summary(toy)["results"]}
    assert len(set(before.values())) == 3
    shutil.rmtree(withdrawn)
    toy.root /= "Acme"
    assert {each["score"]: each["id"] for each in summary(toy)["results"]} == {6: before[6]}


def test_an_id_is_the_same_in_every_release(sample, summary):
    big = summary(sample)["by_name"]["big sorting"]
    assert (big["id"], big["system_id"]) == ("reueifid", "syvlqenz")


def test_packages_of_one_name_in_two_folders_stay_apart(toy, summary):
    top = toy.root
    for folder, benchmark in (("x", "sorting"), ("y", "sorting"), ("y", "parsing"), ("z", "parsing")):
        toy.root = top / folder
        toy.add("box", 5, benchmark)
    toy.root = top
    data = summary(toy)
    assert len({each["id"] for each in data["results"]}) == 4
    assert len(data["suite"]["systems"]) == 1


def test_the_spread_is_of_the_valid_runs(toy, summary):
    toy.add("box", [9, 10, 11, 12, 50], edit=lambda index, events: aborted(events) if index == 4 else events)
    (result,) = summary(toy)["results"]
    assert result["spread"] == pytest.approx(statistics.stdev([9, 10, 11, 12]))
    assert (result["fastest"], result["slowest"]) == (9, 12)


@pytest.mark.parametrize(("benchmark", "runs"), [("sorting", 5), ("parsing", 3)])
def test_too_close_agrees_with_scipy(toy, summary, benchmark, runs):
    chance = random.Random(1)
    logarithms = {}
    for index in range(8):
        middle, step = 10 + index / 2, chance.uniform(0.2, 1)
        times = [round(chance.gauss(middle, step), 3) for _ in range(runs)]
        logarithms[f"s{index}"] = list(map(math.log, times))
        toy.add(f"s{index}", times, benchmark)
    results, verdicts = summary(toy)["results"], set()
    for one in results:
        for other in (other for other in results if other is not one):
            test = stats.ttest_ind(logarithms[one["system"]], logarithms[other["system"]], equal_var=False)
            close = test.pvalue >= 0.05
            assert (other["id"] in one["too_close_to"]) == close
            verdicts.add(close)
    assert verdicts == {True, False}


def test_speed_up_over_the_reference_and_its_mean_for_whole_suites(sample, summary):
    data = summary(sample)
    assert [data["by_name"][name]["speed_up"] for name in ("big sorting", "big parsing")] == [20, 30]
    means = {each["system"]: each["geometric_mean"] for each in data["suite"]["systems"]}
    assert means == pytest.approx({"big": math.sqrt(20 * 30), "small": 6})
    assert not data["suite"]["custom"]


@pytest.mark.parametrize("name", ["small", "Acme/small"])
def test_a_baseline_takes_the_place_of_the_reference(sample, summary, name):
    data = summary(sample, "--baseline", name)
    assert data["baseline"]["system"] == "small"
    assert [data["by_name"][f"{system} sorting"]["speed_up"] for system in ("big", "small")] == [5, 1]


def test_no_reference_time_stands_in_where_the_baseline_has_no_result(sample, summary):
    data = summary(sample, "--baseline", "twin")
    assert data["by_name"]["big parsing"]["speed_up"] is None
    assert not data["suite"]["systems"]
    assert "no speed-up for parsing" in data["notices"][0]


def test_a_baseline_must_name_one_system(toy, command):
    toy.add("box", 5)
    toy.add("box", 6, org="Bolt")
    done = command("summary", *toy.arguments(), "--baseline", "box")
    assert done.status == 2
    assert "Acme/box" in done.err
    assert "Bolt/box" in done.err


def test_a_subset_is_weighted_and_labelled_as_custom(sample, summary, command):
    suite = summary(sample, "--subset", "sorting=3, parsing")["suite"]
    assert (suite["custom"], suite["weights"]) == (True, {"sorting": 3, "parsing": 1})
    assert suite["systems"][0]["geometric_mean"] == pytest.approx((20**3 * 30) ** 0.25)
    out = command("summary", *sample.arguments(), "--subset", "sorting").out
    assert "for a custom subset" in out
    assert "whole suite" not in out


@pytest.mark.parametrize(
    ("flag", "value", "message"),
    [
        ("--baseline", "smal", "did you mean small?"),
        ("--baseline", "cheat", "no valid time to train"),
        ("--subset", "sortin", "did you mean sorting?"),
        ("--subset", "sorting=0", "above 0"),
        ("--subset", "sorting=nan", "above 0"),
        ("--subset", "sorting=two", "above 0"),
        ("--subset", "sorting,sorting=2", "named twice"),
        ("--subset", "", "is not BENCHMARK"),
        ("--benchmark", "parsin", "did you mean parsing?"),
    ],
)
def test_a_wrong_choice_is_explained(sample, command, flag, value, message):
    done = command("summary", *sample.arguments(), flag, value)
    assert done.status == 2
    assert message in done.err


def test_energy_power_cost_and_inference(sample, summary):
    big = summary(sample)["by_name"]["big sorting"]
    assert (big["joules"], big["watts"], big["usd"]) == pytest.approx((4000 * 120, 4000, 4))
    assert big["inference"] == pytest.approx(
        {"mean_ms": 3.6, "median_ms": 3, "p99_ms": 9, "usd_per_10000": 1.2}
    )


def test_a_scaling_factor_lengthens_the_spread_and_leaves_the_power(toy, summary):
    (toy.add("box", [1, 2, 3, 4, 5], watts=100) / "scaling.json").write_text('{"scaling_factor": 2}')
    (result,) = summary(toy)["results"]
    assert (result["score"], result["slowest"], result["watts"]) == pytest.approx((6, 10, 100))


@pytest.mark.parametrize(
    ("benchmark", "key", "good", "better"),
    [("sorting", "eval_accuracy", 0.91, 0.99), ("parsing", "eval_loss", 1.9, 1)],
)
def test_the_unbeaten_results(toy, summary, benchmark, key, good, better):
    def add(system, minutes, quality=good, **fields):
        def edit(_, events):
            last = [each for each in events if each["key"] == key][-1]
            return [{**each, "value": quality} if each is last else each for each in events]

        toy.add(system, minutes, benchmark, edit=edit, **fields)

    add("fast", 1, cost_per_hour=600)
    add("cheap", 3, cost_per_hour=6)
    add("dear", 4, cost_per_hour=6)
    add("accurate", 5, better)
    add("unpriced", 2)
    add("frugal", 2, watts=100)
    add("wasteful", 2, watts=200)
    add("small", 9, accelerators_per_node=4)
    unbeaten = {each["system"] for each in summary(toy)["results"] if each["unbeaten"]}
    assert unbeaten == {"fast", "cheap", "frugal", "small"}


def test_quality_counts_only_where_it_is_short_of_the_closed_target(toy, summary):
    toy.rules = str(write_log(toy.root.with_name("open.yaml"), OPEN_BELOW_THE_TARGET))
    for system, minutes, quality in (
        ("short", 1, 2.5),
        ("met", 2, 1.9),
        ("better", 3, 1),
        ("shorter", 2, 2.7),
    ):

        def edit(_, events, quality=quality):
            return changed(events, "eval_loss", value=quality)

        toy.add(system, minutes, "parsing", edit=edit, division="open")
    assert {each["system"] for each in summary(toy)["results"] if each["unbeaten"]} == {"short", "met"}


def test_only_the_nearest_ranks_are_named_as_too_close(toy, summary):
    for number in range(54):
        toy.add(f"box{number:02}", [9 + number / 1000, 10, 11], "parsing")
    assert [len(each["too_close_to"]) for each in summary(toy)["results"]][:5] == [50, 51, 52, 53, 53]


def test_folders_of_logs_outside_a_package_make_a_suite(toy, summary, tmp_path):
    for benchmark in ("sorting", "parsing"):
        shutil.copytree(toy.add("box", 10, benchmark), tmp_path / "logs" / benchmark)
    toy.root = tmp_path / "logs"
    (system,) = summary(toy)["suite"]["systems"]
    assert (system["system"], system["geometric_mean"]) == ("logs", pytest.approx(6))


@pytest.mark.parametrize(
    "probes",
    ["fast", [], {"format": 2, "measurements": []}, {"format": 1, "measurements": [{"median_ms": 0}]}],
)
def test_probes_that_cannot_be_read_are_left_out_with_a_notice(toy, summary, probes):
    toy.add("box", 10, probes=probes)
    data = summary(toy)
    assert not data["probes"]
    assert "The probes of Acme/box are left out" in data["notices"][-1]
