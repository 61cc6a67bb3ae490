"""`mlaudit estimate`, on histories that follow a known law."""

import math
import random
from statistics import fmean

import pytest

from invented_history import LORA, row, scaling
from mlaudit._commands.estimate.estimate import Estimator
from mlaudit._commands.estimate.grounds import Grounds
from mlaudit._history.row import Row, timed
from mlaudit._history.table import read_history

TWO_MODELS = [*scaling("H100", 24), *scaling("B200", 12)]


@pytest.fixture
def estimate(answer):
    def run(model, size, *flags, rows=TWO_MODELS, benchmark=LORA):
        return answer(
            "estimate", benchmark, "--accelerator", model, "--accelerators", size, *flags, rows=rows
        )

    return run


def width(found):
    return found["high"] / found["low"]


def test_a_size_between_known_ones(estimate):
    found = estimate("h100", 32)
    assert found["minutes"] == pytest.approx(24 * 0.25**0.9, rel=0.02)
    assert found["low"] < found["minutes"] < found["high"] < 1.3 * found["minutes"]
    assert (found["round"], found["verified"], found["cautions"], found["measured"]) == (
        "training-5.1",
        False,
        [],
        [],
    )
    heaviest = [(each["accelerator"], each["accelerators"]) for each in found["rests_on"][:2]]
    assert sorted(heaviest) == [("NVIDIA H100", 16), ("NVIDIA H100", 64)]


def test_the_range_widens_beyond_the_known_sizes(estimate):
    near, far = estimate("H100", 256), estimate("H100", 2048)
    assert width(estimate("H100", 32)) < width(near) < width(far)
    assert near["low"] < 24 * (8 / 256) ** 0.9 < near["high"]
    assert far["cautions"] == ["nobody has run it on more than 128 accelerators"]


def test_where_one_model_stops_scaling_so_does_another(estimate):
    rows = [*scaling("B200", 12), row("B200", 512, 0.9), *scaling("H100", 24)]
    assert estimate("H100", 512, rows=rows)["minutes"] == pytest.approx(1.8, rel=0.12)


def test_a_model_that_ran_only_other_benchmarks(estimate):
    rows = scaling("H100", 24)
    for benchmark, minutes in (("rgat", 10), ("retinanet", 36), ("dlrm_dcnv2", 4)):
        rows += [
            *scaling("H100", minutes, benchmark=benchmark),
            *scaling("MI300X", 3 * minutes, benchmark=benchmark),
        ]
    found = estimate("MI300X", 8, rows=rows)
    assert found["minutes"] == pytest.approx(72, rel=0.08)
    assert width(found) > 1.3 * width(estimate("H100", 8, rows=rows))
    assert found["cautions"][0].startswith(f"AMD MI300X has not run {LORA}")


def test_the_fit_expects_the_latest_rounds_software(estimate):
    rows = [*scaling("H100", 30, round="4.1"), *scaling("H100", 20, sizes=(8, 16, 64))]
    assert estimate("H100", 96, rows=rows)["minutes"] == pytest.approx(20 / 12**0.9, rel=0.1)
    assert estimate("H100", 96, "--round", "4.1", rows=rows)["minutes"] == pytest.approx(
        30 / 12**0.9, rel=0.1
    )


def test_a_measured_system_gets_its_own_time_though_the_fit_differs(estimate):
    rows = [*scaling("H100", 30, round="4.1"), *scaling("H100", 20, sizes=(8, 16, 64))]
    found = estimate("H100", 128, rows=rows)
    assert (found["is_measured"], found["minutes"]) == (True, pytest.approx(30 / 16**0.9, rel=1e-5))
    assert found["low"] < found["fitted"]["minutes"] == pytest.approx(20 / 16**0.9, rel=0.1)
    assert [(each["round"], each["weight"]) for each in found["rests_on"]] == [("training-4.1", 1)]
    assert "last ran it in training-4.1" in found["cautions"][0]
    untuned = estimate("H100", 32, rows=[*TWO_MODELS, row("H100", 32, 30)])
    assert (untuned["minutes"], "may be untuned" in untuned["cautions"][0]) == (30, True)
    assert [estimate("H100", 8, *flags, rows=rows)["minutes"] for flags in ([], ["--round", "4.1"])] == [
        20,
        30,
    ]


@pytest.mark.parametrize(
    ("model", "deadline", "minutes", "is_met"), [("GB300", 6, 5.971, True), ("H100", 27.5, 27.87, False)]
)
def test_the_verdict_on_a_published_system_rests_on_its_results(estimate, model, deadline, minutes, is_met):
    found = estimate(model, 8, "--deadline", deadline, rows=None)
    assert (found["minutes"], found["within_limits"]) == (pytest.approx(minutes, rel=1e-3), is_met)


def test_the_next_round_gains_what_this_history_gained(estimate):
    assert estimate("H100", 8)["next_round"] is None  # one round shows no gain
    rounds = enumerate(["4.0", "4.1", "5.0", "5.1"])
    rows = [each for age, name in rounds for each in scaling("H100", 40 * 0.8**age, round=name)]
    for size in (8, 32):
        found = estimate("H100", size, rows=rows)
        assert found["next_round"]["minutes"] == pytest.approx(0.8 * found["minutes"], rel=1e-4)
    assert found["next_round"]["low"] < 0.95 * found["next_round"]["minutes"]  # it was never measured


def test_the_next_rounds_range_holds_most_of_a_hidden_round():
    history = read_history()
    estimator = Estimator(Grounds([each for each in history if each.round != "training-5.1"], LORA), {})
    hidden = [each for each in timed(history) if (each.round, each.row.benchmark) == ("training-5.1", LORA)]
    known = [each for each in hidden if each.accelerator in estimator.grounds.by_model]
    ranges = [(each.minutes, estimator.estimate(each.accelerator, each.size).next_round) for each in known]
    assert fmean(expected.low <= minutes <= expected.high for minutes, expected in ranges) > 0.7
    assert max(expected.high / expected.low for _, expected in ranges) < 2


def test_one_untuned_entry_counts_for_little(estimate):
    found = estimate("H100", 48, rows=[*TWO_MODELS, row("H100", 32, 4 * 24 * 0.25**0.9)])
    assert found["minutes"] == pytest.approx(24 / 6**0.9, rel=0.08)


def test_open_throughput_and_unscored_results_play_no_part(estimate):
    others = [row("H100", 32, 0.1, division="open"), row("H100", 32, 0.1, models=4), row("H100", 32, "")]
    assert estimate("H100", 32, rows=[*TWO_MODELS, *others]) == estimate("H100", 32)


def test_only_the_given_history_is_used(estimate):
    slower = [{**each, "score": 1000 * each["score"]} for each in TWO_MODELS]
    assert estimate("H100", 32, rows=slower)["minutes"] == pytest.approx(
        1000 * estimate("H100", 32)["minutes"], 1e-4
    )


def test_a_name_means_its_latest_benchmark_unless_a_round_is_named(estimate):
    rows = [
        *scaling("A100", 8, round="1.1", benchmark="ssd"),
        *scaling("A100", 80, round="4.0", benchmark="ssd"),
    ]
    latest = estimate("A100", 8, rows=rows, benchmark="ssd")
    assert (latest["benchmark"], latest["minutes"]) == ("retinanet", pytest.approx(80, rel=0.04))
    first = estimate("A100", 8, "--round", "1.1", rows=rows, benchmark="ssd")
    assert (first["benchmark"], first["minutes"]) == ("ssd", pytest.approx(8, rel=0.04))


def test_a_labs_own_round_does_not_push_the_published_aside(estimate):
    found = estimate("H100", 8, rows=[*TWO_MODELS, row("H100", 8, 99, "6.1", published="false")])
    assert (found["round"], found["minutes"]) == ("training-5.1", pytest.approx(24, rel=0.04))


def test_cost_energy_and_batch_size(estimate):
    rows = [
        row("H100", 8, 24, batch_size=8, joules=24 * 60 * 8 * 800),
        row("H100", 128, 2, batch_size=32),
        row("B200", 64, 2, batch_size=16),
        row("B200", 72, 2, batch_size=18),
    ]
    found = estimate("H100", 32, "--price", "$2.50", rows=rows)
    assert found["usd"] == pytest.approx(found["minutes"] / 60 * 32 * 2.5, rel=1e-4)
    assert found["usd_high"] == pytest.approx(found["high"] / 60 * 32 * 2.5, rel=1e-4)
    assert found["joules"] == pytest.approx(found["minutes"] * 60 * 32 * 800, rel=1e-4)
    assert found["batch_size"] == 16
    assert estimate("H100", 36, rows=rows)["batch_size"] == 18
    unmetered = estimate("B200", 32, rows=rows)
    assert (unmetered["joules"], unmetered["usd"]) == (None, None)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (f"{LORA} --accelerator B20O --accelerators 8", "did you mean NVIDIA B200?"),
        (f"{LORA} --accelerator GB200 --accelerators 8", "no result on NVIDIA GB200"),
        (f"{LORA} --accelerator H100 --accelerators 4096", "4096 is too far off"),
        (
            f"{LORA} --accelerator L4 --accelerators 512",
            "no system in the history has more than 2 x NVIDIA L4",
        ),
        (f"{LORA} --accelerator TPUv3 --accelerators 8", "no result that may be compared"),
        (f"{LORA} --accelerator A30 --accelerators 8", "NVIDIA A30 has no closed result"),
        ("gpt3 --accelerator H100 --accelerators 8", "8 is too far off"),
        ("resnet --accelerator TPUv3 --accelerators 8", "try --round training-0.5"),
        ("flux1 --accelerator H100 --accelerators 8", "flux1 has no closed result"),
        ("llama2_70b_lorra --deadline 5", f"did you mean {LORA}?"),
        (f"{LORA} --accelerator H100", "give one --accelerator and --accelerators"),
        (f"{LORA} --accelerator H100 --accelerators 0", "not a whole number from 1"),
        (f"{LORA} --budget 5", "--budget needs a --price"),
        (f"{LORA} --accelerator H100 --budget 5 --price B200=5", "--price is for NVIDIA B200"),
        (f"{LORA} --deadline soon", "not a time such as"),
        (f"{LORA} --deadline 5 --price H100=nan", "not an amount above 0"),
    ],
)
def test_it_refuses_with_the_reason(command, arguments, message):
    rows = [
        *TWO_MODELS,
        row("L4", 2, 900),
        row("A30", 8, 50, "5.1", "flux1", division="open"),
        row("H100", 512, 50, "4.1", "gpt3"),
        row("H100", 8, 13, "4.0", "resnet"),
        row("TPUv3", 4, 180, "0.5", "resnet"),
    ]
    done = command("estimate", *arguments.split(), rows=rows)
    assert (done.status, done.out) == (2, "")
    assert message in done.err


def systems(choices):
    return [f"{each['accelerators']} {each['accelerator'][-4:]}" for each in choices]


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--deadline 4", ["32 B200", "64 B200", "128 B200"]),
        ("--deadline 150s --accelerator H100", ["128 H100"]),
        ("--deadline 1h --accelerators 16", ["16 B200"]),
        (
            "--deadline 8 --price H100=1 --price B200=5",
            ["32 H100", "64 H100", "128 H100", "64 B200", "128 B200"],
        ),
        ("--budget 3.8 --price H100=1 --price 5", ["8 H100", "16 H100", "32 H100"]),
        ("--deadline 8 --budget 3.8 --price H100=1", ["32 H100"]),
    ],
)
def test_the_unbeaten_systems_within_limits(answer, flags, expected):
    assert systems(answer("estimate", LORA, *flags.split(), rows=TWO_MODELS)["choices"]) == expected


def test_a_model_too_small_for_the_size_does_not_stop_the_search(answer):
    rows = [*TWO_MODELS, row("L4", 1, 900)]
    assert systems(
        answer("estimate", LORA, "--deadline", 9, "--accelerators", 128, rows=rows)["choices"]
    ) == ["128 B200"]


def test_limits_that_nothing_meets(command, answer):
    arguments = ("estimate", LORA, "--deadline", "10s", "--price", "B200=5")
    done = command(*arguments, rows=TWO_MODELS)
    assert done.status == 1
    assert "No system is expected" in done.out
    assert "left out for want of a --price: NVIDIA H100" in done.out
    found = answer(*arguments, rows=TWO_MODELS)
    assert (found["choices"], systems(found["nearest"])[0]) == ([], "128 B200")


@pytest.mark.parametrize(
    ("deadline", "status", "words"),
    [(30, 0, "met ("), (25, 0, "met, but not by the whole range"), (20, 1, "missed")],
)
def test_one_system_is_held_to_a_deadline(command, deadline, status, words):
    flags = ("--accelerator", "H100", "--accelerators", 8, "--deadline", deadline)
    done = command("estimate", LORA, *flags, rows=TWO_MODELS)
    assert done.status == status
    assert words in done.out


def test_the_text_is_labelled_as_the_guidelines_require(command):
    text = command("estimate", LORA, "--accelerator", "H100", "--accelerators", 48).out
    assert f"48 x NVIDIA H100 on {LORA}, MLPerf® Training v5.1, closed division" in text
    assert "minutes (unverified estimate; 80% range" in text
    assert "not MLPerf® results. Result not verified by MLCommons Association." in text


@pytest.mark.parametrize("seed", range(20))
def test_any_history_gives_an_ordered_finite_range(seed):
    draw = random.Random(seed)
    rows = [
        Row(
            round=draw.choice(["training-4.0", "training-5.1", "own.yaml"]),
            benchmark=draw.choice([LORA, "other"]),
            division="closed",
            accelerator=draw.choice(["NVIDIA H100", "NVIDIA H200", "X"]),
            accelerators=round(10 ** draw.uniform(0, 7)),
            score=10 ** draw.uniform(-6, 9),
        )
        for _ in range(draw.choice([1, 2, 5, 60]))
    ]
    grounds = Grounds(rows, rows[0].benchmark, rows[0].round)
    minutes = Estimator(grounds, {}).estimate(rows[0].accelerator, 2 * rows[0].accelerators).minutes
    assert 0 < minutes.low < minutes.value < minutes.high < math.inf


def test_a_history_of_more_sizes_than_are_fitted_is_followed_to_its_end(monkeypatch):
    monkeypatch.setattr("mlaudit._commands.estimate.process._MOST_SETUPS", 40)
    monkeypatch.setattr("mlaudit._commands.estimate.process._SIZES_AT_ONCE", 7)
    rows = [
        Row(**row("NVIDIA H100", size, 200 / min(size, 100) ** 0.8) | {"published": True})
        for size in range(8, 400)
    ]
    sizes = range(200, 400, 10)
    estimates = Estimator(Grounds(rows, LORA), {}).estimates("NVIDIA H100", sizes)
    assert [each.size for each in estimates] == list(sizes)
    assert [each.minutes.value for each in estimates] == pytest.approx([200 / 100**0.8] * 20, rel=0.1)
