"""Scores, and the checks across the runs of a result."""

import json

import pytest

import mlaudit
from generated import (
    RULESET,
    aborted,
    at_one_pace,
    changed,
    codes,
    start_ms,
    valid_events,
    without,
    write_package,
)

TOO_FAST = [1536]
REFERENCE_MEAN = 9536 / 3  # at a batch of 8


def runs(**options):
    return lambda index: valid_events(index=index, **options)


def spread(index, **options):
    return at_one_pace(index, 10 + index, **options)


def test_the_fastest_and_the_slowest_run_are_dropped(check_package):
    report = check_package(spread, cost_per_hour="6")
    (result,) = report.results
    assert (report.findings, result.minutes, result.score, result.usd) == (
        (),
        14.5,
        14.5,
        pytest.approx(1.45),
    )
    assert [run.kept for run in result.runs] == [False, *[True] * 8, False]


@pytest.mark.parametrize(
    "spoil",
    [
        aborted,
        lambda events: events[:-1],
        lambda events: changed(events, "lora_rank", value=1),
        lambda events: "",
    ],
)
def test_one_failed_run_is_the_slowest_and_only_a_warning(spoil, check_package):
    report = check_package(lambda index: spoil(spread(0)) if index == 0 else spread(index))
    assert (report.passed, report.results[0].score) == (True, 15.5)
    (finding,) = report.findings
    assert "the score drops this run" in finding.message


def test_two_failed_runs_leave_no_score(check_package):
    report = check_package(lambda index: aborted(spread(index)) if index < 2 else spread(index))
    assert (codes(report, "error"), report.results[0].score) == ({"not-converged"}, None)


@pytest.mark.parametrize(("failed", "minutes"), [(0, 29.5), (4, 33.5), (5, None)])
def test_a_benchmark_may_drop_more(failed, minutes, check_package):
    def run(index):
        events = valid_events("training-3.0", "unet3d", "open", index=index, minutes=10 + index)
        return aborted(events) if index < failed else events

    assert (
        check_package(run, ruleset="training-3.0", benchmark="unet3d", division="open").results[0].minutes
        == minutes
    )


def test_the_first_runs_that_converged_count_by_number(check_package):
    def run(index):
        start, outcome = 1541710800 + index * 10_000, json.dumps({"success": index % 4 > 0})
        stop = f"{start + 60 * (index + 1)} (a:1) run_stop: {outcome}"
        return f":::MLPv0.5.0 ncf {start} (a:1) run_start\n:::MLPv0.5.0 ncf {stop}\n"

    wanted = [index + 1 for index in range(100) if index % 4][:50][1:-1]
    assert check_package(run, ruleset="training-0.5", benchmark="ncf").results[0].minutes == sum(wanted) / 48


@pytest.mark.parametrize(("count", "provisional"), [(1, 10), (4, 11.5), (11, 15)])
def test_a_wrong_number_of_runs_gives_only_a_provisional_time(count, provisional, check_package):
    report = check_package(spread, count=count)
    result = report.results[0]
    assert (codes(report), result.score, result.minutes, result.provisional_minutes) == (
        {"run-count"},
        None,
        None,
        provisional,
    )


def test_throughput_runs_from_the_first_start_to_the_last_stop(check_package):
    def run(index):
        events = valid_events("hpc-3.0", "oc20", index=0, seed=index, minutes=10 + index)
        return (
            aborted(events)
            if index == 6
            else [{**each, "time_ms": each["time_ms"] + index * 60_000} for each in events]
        )

    report = check_package(run, ruleset="hpc-3.0", benchmark="oc20", folder="weak/oc20", count=7)
    result = report.results[0]
    assert (report.passed, result.kind, result.models, result.minutes) == (True, "throughput", 6, 20)


def test_faster_convergence_within_the_limit_scales_the_score(check_package):
    (result,) = check_package(runs(amounts=range(1536, 3073, 384))).results
    assert (result.valid, result.minutes, result.score) == (
        True,
        10,
        pytest.approx(10 * REFERENCE_MEAN / 3072),
    )


def test_no_factor_is_computed_for_early_rounds_or_open_results(check_package):
    early = runs(ruleset="training-2.0", benchmark="rnnt", amounts=[1, 2])
    report = check_package(early, ruleset="training-2.0", benchmark="rnnt")
    assert (report.passed, codes(report), report.results[0].score) == (True, {"convergence-too-fast"}, 10)
    (result,) = check_package(runs(division="open", amounts=TOO_FAST), org="Other", division="open").results
    assert (result.valid, result.score, result.convergence) == (True, 10, None)


@pytest.mark.parametrize(
    ("text", "score", "found"),
    [
        ('{"scaling_factor": 1.25}', 12.5, set()),
        ('\ufeff{"scaling_factor": 1.5}', 15, set()),
        ('{"scaling_factor": 0.5}', 10, {"scaling-unreadable"}),
        ('{"scaling_factor": 0.999}', 10, {"scaling-unreadable"}),
        ('{"scaling_factor": "2"}', 10, {"scaling-unreadable"}),
        ("", 10, {"scaling-unreadable"}),
    ],
)
def test_a_stored_factor_wins(text, score, found, check_package):
    report = check_package(files={"scaling.json": text})
    assert (report.results[0].score, codes(report)) == (score, found)


@pytest.mark.parametrize(
    ("run", "code", "flag"),
    [
        (runs(amounts=TOO_FAST), "convergence-too-fast", "rcp-bypass"),
        (runs(global_batch_size=384), "no-reference-point", "rcp-bypass"),
        (runs(amounts=[0]), "convergence-unknown", "rcp-bypass"),
        (runs(seed=7), "seed-repeated", "seed-checker-bypass"),
        (runs(seed="abc"), "seed-invalid", "seed-checker-bypass"),
        (lambda index: without(spread(index), "seed"), "seed-missing", "seed-checker-bypass"),
    ],
)
def test_an_error_and_its_bypass(run, code, flag, check_package):
    assert codes(check_package(run), "error") == {code}
    by_option = check_package(run, options={flag.replace("-", "_"): True})
    by_file = check_package(run, files={"../package_checker_params": f"\ufeff--{flag}\r\n"})
    for report in (by_option, by_file):
        assert report.passed
        assert "bypassed by" in next(finding.message for finding in report.findings if finding.code == code)
    assert not check_package(run, options={"werror": True}).results[0].valid


def test_a_bypass_covers_only_its_own_folder(tmp_path):
    write_package(tmp_path, runs(amounts=TOO_FAST), files={"package_checker_params": "rcp-bypas\nrcp_bypass"})
    package = write_package(
        tmp_path, lambda index: valid_events(index=index + 20, amounts=TOO_FAST), system="other"
    )
    report = mlaudit.check(package, RULESET)
    assert [result.valid for result in report.results] == [True, False]
    assert "unknown-flag" in codes(report)


def test_early_logs_count_training_in_train_samples(check_package):
    def check(amounts, **options):
        run = runs(ruleset="training-1.0", benchmark="bert", amounts=amounts, train_samples=2_500_000)
        return (
            check_package(run, ruleset="training-1.0", benchmark="bert", options=options)
            .results[0]
            .convergence.mean
        )

    assert check([1, 2]) == check([150_000], rcp_bert_train_samples=True) == 2_500_000
    assert check([150_000]) == 150_000


def one_differs(**options):
    return lambda index: valid_events(index=index, **(options if index == 3 else {}))


@pytest.mark.parametrize(
    ("severity", "code", "run", "fields"),
    [
        ("error", "batch-size-differs", one_differs(global_batch_size=16), {}),
        ("warning", "hyperparameter-differs", one_differs(opt_base_learning_rate=2), {}),
        ("error", "division-mismatch", one_differs(division="open"), {}),
        ("warning", "closed-run-in-open", spread, {"division": "open"}),
        ("error", "benchmark-mismatch", one_differs(benchmark="llama31_8b"), {}),
        ("error", "duplicate-run", lambda index: spread(max(index, 1)), {}),
        ("error", "duplicate-run", lambda index: spread(max(index, 1), seed=index), {}),
        ("warning", "other-organisation", one_differs(submission_org="Rival Inc."), {}),
        ("note", "placeholder-organisation", one_differs(submission_org="SUBMISSION_ORG_PLACEHOLDER"), {}),
        (
            "warning",
            "seed-reused",
            lambda index: changed(
                spread(index, seed=7), "seed", metadata={"file": "<stdin>", "lineno": index}
            ),
            {},
        ),
    ],
)
def test_a_result_that_contradicts_itself(severity, code, run, fields, check_package):
    report = check_package(run, **fields)
    assert {(finding.severity, finding.code) for finding in report.findings} == {(severity, code)}
    assert report.results[0].minutes is not None


def test_overlapping_runs_and_a_longer_company_name_are_normal(check_package):
    def run(index):
        events = valid_events(index=index, minutes=100, submission_org="Example-Org Ltd.")
        return [
            {**each, "time_ms": each["time_ms"] - start_ms(index) + start_ms(0) + index} for each in events
        ]

    assert check_package(run).findings == ()
