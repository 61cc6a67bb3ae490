"""The runs of a result agree with each other, with other results and with the package around them."""

import json
import random

import pytest

import mlaudit
from generated import (
    BENCHMARK,
    RULESET,
    codes,
    start_ms,
    valid_events,
    write_log,
    write_package,
)
from timelines import launched, slow_clock, training


def with_qualities(events, change):
    """`change` is given the number of each evaluation, and its quality."""
    numbers = iter(range(len(events)))
    return [
        {**each, "value": change(next(numbers), each["value"])} if each["key"] == "eval_accuracy" else each
        for each in events
    ]


def as_run_0(index, change=lambda number, quality: quality, **chosen):
    """With the qualities of run 0, but its own clock and seed."""
    qualities = [each["value"] for each in training(0) if each["key"] == "eval_accuracy"]
    events = slow_clock(training(index, **chosen), 1 - index / 1000)
    return with_qualities(events, lambda number, _: change(number, qualities[number]))


def of_code(report, code):
    return [finding for finding in report.findings if finding.code == code]


@pytest.mark.parametrize(
    ("change", "severity", "words"),
    [
        (lambda number, quality: quality, "error", "the same quality at each evaluation, which"),
        (lambda number, quality: quality - 0.001 * (number == 5), "error", "but the last"),
        (lambda number, quality: round(quality, 5), "warning", "to five digits"),
    ],
)
def test_a_copy_is_found_by_its_qualities_and_every_file_is_told(change, severity, words, check_package):
    report = check_package(lambda index: as_run_0(index, change) if index in (4, 7) else training(index))
    findings = of_code(report, "duplicate-run")
    assert [(each.severity, each.path[-12:]) for each in findings] == [
        (severity, f"result_{index}.txt") for index in (0, 4, 7)
    ]
    assert findings[0].message.startswith("result_0.txt, result_4.txt and result_7.txt")
    assert words in findings[0].message


def test_copies_without_a_run_stop_are_not_said_to_have_the_same_clock(check_package):
    def runs(index):
        if index in (0, 4):
            return [each for each in as_run_0(index) if each["key"] != "run_stop"]
        return training(index)

    first, _ = of_code(check_package(runs), "duplicate-run")
    assert "have the same quality at each evaluation" in first.message


def test_open_runs_with_one_seed_may_repeat_each_other(check_package):
    report = check_package(lambda index: as_run_0(index, division="open", seed=1), division="open")
    assert (report.passed, codes(report)) == (True, {"duplicate-run"})


@pytest.mark.parametrize("qualities", [[0.95, 0.94, 0.92], [170 / 173, 159 / 173]], ids=["round", "counted"])
def test_few_coarse_qualities_may_be_the_same_by_chance(qualities, check_package):
    def runs(index):
        events = training(index, amounts=range(3456 - 384 * (len(qualities) - 1), 3457, 384))
        return with_qualities(events, lambda number, _: qualities[number])

    assert of_code(check_package(runs), "duplicate-run") == []


@pytest.mark.parametrize(("speed_step", "is_copy"), [(0, True), (0.001, False)])
def test_one_quality_makes_a_copy_only_with_the_same_duration(speed_step, is_copy, check_package):
    def runs(index):
        events = slow_clock(training(index, amounts=[3456]), 1 - speed_step * index)
        return with_qualities(events, lambda *_: 0.9213457)

    assert bool(of_code(check_package(runs), "duplicate-run")) == is_copy


def test_both_results_are_told_of_the_runs_that_they_share(tmp_path):
    write_package(tmp_path, training)
    write_package(tmp_path, lambda index: as_run_0(15) if index == 5 else training(10 + index), org="Rival")
    ours, theirs = of_code(mlaudit.check(tmp_path, RULESET), "shared-runs")
    assert (ours.organisation, theirs.organisation) == ("ExampleOrg", "Rival")
    assert ours.message == f"1 run in common with {theirs.path}: result_0.txt (result_5.txt there)"
    assert theirs.message == f"1 run in common with {ours.path}: result_5.txt (result_0.txt there)"


def test_runs_have_one_pace(check_package):
    report = check_package(lambda index: slow_clock(training(index), 0.7 if index in (2, 3) else 1))
    (finding,) = report.findings
    assert finding.message.startswith(
        "result_2.txt and result_3.txt train 1.43 times as fast as 8 other runs"
    )
    chance = random.Random(0)
    assert check_package(lambda index: slow_clock(training(index), chance.uniform(0.85, 1))).findings == ()


def with_ranks(index, count):
    events = valid_events(index=index)
    return [events[0], *[events[1]] * count, *events[2:]]


@pytest.mark.parametrize(
    ("runs", "nodes", "words"),
    [
        ({"submission_platform": "4xbox"}, 4, None),
        ({"submission_platform": "8xA5000"}, 1, None),
        ({"submission_platform": "4xbox"}, 2, '"4xbox", but systems/box.json has 2 nodes and 16'),
        ({"submission_platform": "box_n4"}, 2, '"box_n4", but'),
        ({"number_of_nodes": 2, "accelerators_per_node": 8}, 1, "number_of_nodes is 2 and"),
        ({"tensor_parallelism": 4, "pipeline_parallelism": 2}, 1, None),
        ({"tensor_parallelism": 4, "context_parallelism": 4}, 1, "context_parallelism is 4"),
        (lambda index: with_ranks(index, 16), 2, None),
        (lambda index: with_ranks(index, 16), 1, "16 processes"),
        (
            lambda i: launched(valid_events(index=i), start_ms(i), start_ms(i) + 600_000, rank="15: "),
            1,
            "16 pro",
        ),
    ],
)
def test_the_system_has_the_size_that_its_logs_say(runs, nodes, words, check_package):
    write = runs if callable(runs) else lambda index: valid_events(index=index, **runs)
    report = check_package(write, number_of_nodes=nodes)
    assert codes(report) == ({"system-size"} if words else set())
    assert all(words in finding.message for finding in report.findings)


@pytest.mark.parametrize(
    ("platform", "severities"), [("1xDGX H200", set()), ("1xGB200", {"warning"}), ("1xA100", {"note"})]
)
def test_a_platform_may_not_name_a_greater_accelerator(platform, severities, check_package):
    report = check_package(
        lambda index: valid_events(index=index, minutes=25, submission_platform=platform),
        accelerator_model_name="H200",
    )
    assert {finding.severity for finding in report.findings} == severities


@pytest.mark.parametrize(
    ("org", "submitter", "is_named"),
    [
        ("Example_Org", "Example Org, Inc.", False),
        ("A+B+Cde", "Cde + A + B", False),
        ("smc-power", "Some Metal Cloud", False),
        ("ExampleOrg", "Rival", True),
    ],
)
def test_the_description_names_the_submitter(org, submitter, is_named, check_package):
    assert bool(of_code(check_package(org=org, submitter=submitter), "system-submitter")) == is_named


@pytest.mark.parametrize(
    ("fields", "severities"),
    [
        ({"accelerator_model_name": " N/A"}, ["warning"]),
        ({"accelerator_model_name": "", "accelerators_per_node": 0}, ["note"]),  # no launch settings
        ({"cooling": "", "host_networking": ""}, ["note"]),
        ({"host_processor_core_count": "", "host_processor_vcpu_count": "N/A"}, ["warning"]),
        ({"host_processor_core_count": 0, "host_processor_vcpu_count": ""}, ["warning"]),
        ({"host_processor_core_count": "", "host_processor_vcpu_count": "224"}, []),
        ({"host_processor_core_count": "56", "host_processor_vcpu_count": ""}, []),
        ({"host_processor_core_count": "", "host_processor_vcpu_count": "", "status": "Preview"}, []),
        ({"host_networking_topology": "N/A", "hw_notes": "", "accelerator_frequency": ""}, []),
    ],
)
def test_a_description_answers_where_the_rules_want_it_to(fields, severities, check_package):
    assert [finding.severity for finding in check_package(**fields).findings] == severities


@pytest.mark.parametrize(
    ("logged", "words"),
    [
        ("/workspace/config_box.sh", None),
        ("C:\\code\\config_box.sh", None),
        ("config_bux.sh", "config_box.sh"),
    ],
)
def test_a_configuration_is_looked_for_by_its_name(logged, words, tmp_path):
    package = write_package(tmp_path, lambda index: valid_events(index=index, config_filename=logged))
    write_log(package / "benchmarks" / BENCHMARK / "implementations/box/config_box.sh", "GBS=8\nLR=1\n")
    report = mlaudit.check(package / "results/box", RULESET)
    assert codes(report) == ({"config-missing"} if words else set())
    assert all(words in finding.message for finding in report.findings)


@pytest.mark.parametrize(
    ("logged", "severity"), [("NVIDIA", "note"), ("Nvidia Corp.", "note"), ("AMD", "warning")]
)
def test_the_accelerators_maker_as_the_organisation_is_a_note(logged, severity, check_package):
    report = check_package(
        lambda index: valid_events(index=index, submission_org=logged), accelerator_model_name="B200-SXM"
    )
    assert {each.severity for each in of_code(report, "other-organisation")} == {severity}


def test_a_throughput_result_finds_its_time_result_on_any_system(tmp_path):
    hpc = {"ruleset": "hpc-3.0", "benchmark": "deepcam"}
    package = write_package(tmp_path, folder="weak/deepcam", **hpc)
    assert of_code(mlaudit.check(package, "hpc-3.0"), "throughput-alone")
    write_package(tmp_path, folder="strong/deepcam", system="other", **hpc)
    assert not of_code(mlaudit.check(package / "results/box", "hpc-3.0"), "throughput-alone")


def test_only_a_package_is_warned_of_runs_after_its_round(check_package, check_log, tmp_path):
    late = valid_events("training-5.1")
    assert [(each.severity, each.code) for each in check_log(late, "training-5.0").findings] == [
        ("note", "dated-after-round")
    ]
    assert check_log(late, write_log(tmp_path / "ours.yaml", "extends: training-5.0\n")).findings == ()
    assert check_package(lambda index: valid_events("training-5.0", index=index)).findings == ()


@pytest.mark.parametrize(
    ("ruleset", "seed", "is_refused"),
    [
        ("training-4.1", 0.5, True),
        ("training-4.1", True, True),
        ("training-4.1", 7.0, False),
        ("training-4.1", "7", False),
        ("training-4.0", 0.5, False),
    ],
)
def test_a_seed_is_whole_from_4_1(ruleset, seed, is_refused, check_package):
    def runs(index):
        return valid_events(ruleset, index=index, seed=seed if index == 3 else 100 + index)

    assert codes(check_package(runs, ruleset=ruleset)) == ({"seed-invalid"} if is_refused else set())


@pytest.mark.parametrize(("stored", "found"), [(1.035, set()), (1.034, set()), (1.03, {"scaling-differs"})])
def test_a_stored_factor_may_be_rounded(stored, found, check_package):
    report = check_package(
        lambda index: valid_events(index=index, amounts=range(1536, 3073, 384)),
        files={"scaling.json": json.dumps({"scaling_factor": stored})},
    )
    assert report.results[0].convergence.factor == pytest.approx(1.03472, abs=1e-5)
    assert codes(report, "warning", "note") == found


def test_unet3d_in_epochs_has_the_factor_that_it_has_in_samples(check_package):
    def factor(per_epoch):
        amounts = [epoch * per_epoch for epoch in range(1000, 1601, 20)]
        report = check_package(
            lambda index: valid_events("training-3.1", "unet3d", index=index, amounts=amounts),
            ruleset="training-3.1",
            benchmark="unet3d",
        )
        return report.results[0].convergence.factor

    assert 1 < factor(1) == factor(168) < 2


@pytest.mark.parametrize("unit", [1 / 384, 8192], ids=["intervals", "tokens"])
def test_a_factor_that_shows_other_units_is_never_applied(unit, check_package):
    amounts = [amount * unit for amount in range(1536, 3457, 384)]
    report = check_package(lambda index: valid_events(index=index, amounts=amounts))
    assert (codes(report, "error"), report.results[0].score) == ({"convergence-unknown"}, 10)


def test_custom_points_far_from_the_batch_size_are_named(check_package, tmp_path):
    points = {"format": 1, "benchmarks": {BENCHMARK: {"points": {"128": [3000, 3100] * 10}}}}
    report = check_package(options={"custom_rcps": write_log(tmp_path / "points.json", json.dumps(points))})
    (finding,) = report.findings
    assert (finding.severity, finding.code) == ("warning", "far-from-reference")
    assert "global_batch_size 8: its smallest is 128" in finding.message


@pytest.mark.parametrize(("ruleset", "found"), [("training-5.0", set()), ("training-5.1", {"written-rule"})])
def test_the_allowance_of_405b_was_written_for_one_round(ruleset, found, check_package):
    benchmark = mlaudit.load_ruleset(ruleset).benchmark("llama31_405b")
    amounts = [benchmark.reference_curve.points[0].lowest_mean + 1]
    report = check_package(
        lambda index: valid_events(ruleset, benchmark.name, index=index, amounts=amounts),
        ruleset=ruleset,
        benchmark=benchmark.name,
    )
    assert codes(report) - {"evaluation-schedule"} == found
