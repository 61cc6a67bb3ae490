"""The checks of one log: each fault gives one finding, with its line and the values found and required."""

import math

import pytest

import mlaudit
from generated import aborted, changed, codes, event, line_of, start_ms, valid_events, without

EVENTS = valid_events()
START = start_ms(0)
LARGE = ("training-5.1", "llama31_405b")


def swapped(events, first, second):
    events, one, other = list(events), line_of(events, first) - 1, line_of(events, second) - 1
    events[one], events[other] = events[other], events[one]
    return events


def early_init(minutes):
    return changed(EVENTS, "init_start", time_ms=START - minutes * 60_000)


FAULTS = [
    ("error", "fixed-value", valid_events(lora_rank=32), "lora_rank", "lora_rank is 32, but the closed division fixes it at 16"),
    ("error", "fixed-value", valid_events(lora_rank="16"), "lora_rank", '"16" (text, not a number)'),
    ("error", "fixed-value", valid_events(*LARGE, opt_gradient_clip_norm=True), "opt_gradient_clip_norm", "is true"),
    ("error", "formula-value", valid_events(*LARGE, opt_base_learning_rate=1e-4), "opt_base_learning_rate", "0.0001, but the closed division requires 8e-05"),
    ("error", "disallowed-value", changed(EVENTS, "submission_division", value="Closed"), "submission_division", '"closed" or "open"'),
    ("error", "not-a-number", valid_events(opt_base_learning_rate=math.nan), "opt_base_learning_rate", "NaN"),
    ("error", "not-a-number", valid_events(opt_base_learning_rate="NaN"), "opt_base_learning_rate", "NaN"),
    ("error", "not-a-number", changed(EVENTS, "eval_accuracy", value=math.nan), "eval_accuracy", "NaN"),
    ("error", "wrong-type", changed(EVENTS, "eval_accuracy", value="0.9"), "eval_accuracy", "must be a number"),
    ("error", "missing-event", without(EVENTS, "init_stop"), None, "init_stop is required"),
    ("error", "missing-event", without(EVENTS, "run_start"), None, "run_start is required"),
    ("error", "missing-event", without(EVENTS, "eval_accuracy"), None, "eval_accuracy is required"),
    ("error", "missing-event", without(EVENTS, "submission_benchmark"), None, "submission_benchmark"),
    ("error", "missing-event", without(EVENTS, "submission_division"), None, "submission_division"),
    ("error", "missing-event", without(valid_events(*LARGE), "global_batch_size"), None, "global_batch_size"),
    ("error", "missing-metadata", changed(EVENTS, "eval_accuracy", metadata=""), "eval_accuracy", "samples_count"),
    ("error", "missing-metadata", changed(EVENTS, "run_stop", metadata={}), "run_stop", "status"),
    ("error", "event-order", swapped(EVENTS, "init_stop", "run_start"), "init_stop", "after run_start"),
    ("error", "unknown-benchmark", changed(EVENTS, "submission_benchmark", value="llama2-lora"), "submission_benchmark", "did you mean llama2_70b_lora"),
    ("error", "target-missed", changed(EVENTS, "eval_accuracy", value=0.93), "eval_accuracy", "is 0.93, and the target is at most 0.925"),
    ("error", "target-missed", changed(EVENTS, "eval_accuracy", value=0), "eval_accuracy", "and above 0"),
    ("error", "not-converged", aborted(EVENTS), "run_stop", "did reach"),
    ("error", "stop-before-start", changed(EVENTS, "run_stop", time_ms=START - 5000), "run_stop", "5 s before"),
    ("error", "init-too-long", early_init(31), "init_stop", "31.0 minutes"),
    ("warning", "late-clock-start", changed(early_init(31), "init_stop", time_ms=START - 120_000), "run_start", "31.0 minutes"),
    ("error", "training-before-clock", changed(EVENTS, "run_start", time_ms=START + 60_000), "block_start", "60.0 s before"),
    ("warning", "written-rule", valid_events(lora_alpha=64), "lora_alpha", "64, but the written rules require 32"),
    ("warning", "written-rule", valid_events(eval_samples=100), "eval_samples", "173"),
    ("warning", "written-rule", changed(EVENTS, "cache_clear", value=False), "cache_clear", "false"),
    ("warning", "evaluation-schedule", valid_events(amounts=[384, 768]), "eval_accuracy", "put at 1536"),
    ("warning", "seed-missing", without(EVENTS, "seed"), None, "seed"),
]  # fmt: skip


@pytest.mark.parametrize(
    ("severity", "code", "events", "key", "words"), FAULTS, ids=[f"{f[1]}-{n}" for n, f in enumerate(FAULTS)]
)
def test_one_fault_gives_one_finding(severity, code, events, key, words, check_log):
    report = check_log(events)
    (finding,) = report.findings
    assert (finding.severity, finding.code, finding.line) == (severity, code, key and line_of(events, key))
    assert words in finding.message
    assert report.passed == report.results[0].valid == (severity != "error")


def test_every_fault_is_reported_in_one_go(check_log):
    events = without(
        changed(valid_events(lora_rank=8, lora_alpha=1), "eval_accuracy", value=2), "cache_clear"
    )
    assert codes(check_log(events)) == {"fixed-value", "written-rule", "target-missed", "missing-event"}


@pytest.mark.parametrize("last", ["init_start", "run_start", "eval_accuracy"])
def test_a_run_that_died_gets_one_finding(last, check_log):
    (finding,) = check_log(EVENTS[: line_of(EVENTS, last)]).findings
    assert (finding.code, finding.line) == ("unfinished-run", line_of(EVENTS, last))


def test_repeats_are_a_warning_unless_their_values_differ(check_log):
    assert codes(check_log([*EVENTS, event(START, "lora_alpha", 32)]), "warning") == {"repeated-event"}
    (error,) = [
        f
        for f in check_log([*EVENTS, event(START, "global_batch_size", 16)]).findings
        if f.severity == "error"
    ]
    assert (error.code, error.line) == ("conflicting-values", len(EVENTS) + 1)


def test_a_missing_key_points_at_its_misspelling(check_log):
    (finding,) = check_log(
        [{**e, "key": "lora_rnak"} if e["key"] == "lora_rank" else e for e in EVENTS]
    ).findings
    assert "lora_rnak" in finding.help


def test_formulas_allow_rounding_and_any_order_of_keys(check_log):
    events = valid_events(*LARGE, global_batch_size=1280, opt_base_learning_rate=0.00008889)
    assert check_log(swapped(events, "global_batch_size", "opt_learning_rate_decay_steps")).findings == ()
    assert codes(check_log(changed(events, "opt_base_learning_rate", value=0.0000889))) == {"formula-value"}


@pytest.mark.parametrize("batch_size", [0, "1152", None, [1152]])
def test_a_formula_that_cannot_be_computed_never_passes(batch_size, check_log):
    assert not check_log(changed(valid_events(*LARGE), "global_batch_size", value=batch_size)).passed


@pytest.mark.parametrize(("ruleset", "severity"), [("training-5.0", "error"), ("training-4.1", "warning")])
def test_stopping_the_clock_before_the_target_is_met(ruleset, severity, check_log):
    events, start = valid_events(ruleset), start_ms(0, ruleset)
    assert check_log(changed(events, "run_stop", time_ms=start + 599_000), ruleset).findings == ()
    (finding,) = check_log(changed(events, "run_stop", time_ms=start + 598_000), ruleset).findings
    assert (finding.code, finding.severity) == ("target-off-clock", severity)


def test_checkpoints_may_be_evaluated_off_the_clock_and_out_of_order(check_log):
    events = valid_events("training-5.0", "stable_diffusion", amounts=[1024000, 1536000])
    later = [
        event(events[-1]["time_ms"] + 9e6, "eval_accuracy", value, metric=name, samples_count=2048000)
        for name, value in (("FID", 80), ("CLIP", 0.2))
    ]
    report = check_log([*events[:-1], *later, events[-1]], "training-5.0")
    assert (report.findings, report.results[0].runs[0].amount) == ((), 1536000)


def test_placeholder_times_are_fine_except_on_the_clock(check_log):
    assert (
        check_log(changed(changed(EVENTS, "eval_accuracy", time_ms=0), "block_start", time_ms=123)).findings
        == ()
    )
    report = check_log(changed(changed(EVENTS, "run_start", time_ms=123), "run_stop", time_ms=60_123))
    assert (report.passed, codes(report)) == (True, {"implausible-clock"})


def test_a_run_without_a_usable_time_never_passes(check_log):
    assert "unfinished-run" in codes(check_log(changed(EVENTS, "run_stop", time_ms=1e308)), "error")


@pytest.mark.parametrize(("unit", "factor"), [("seconds", 1e-3), ("microseconds", 1e3), ("nanoseconds", 1e6)])
def test_a_clock_in_another_unit_is_the_one_error_and_gives_no_time(unit, factor, check_log):
    report = check_log([{**each, "time_ms": each["time_ms"] * factor} for each in EVENTS])
    (finding,) = report.findings
    assert (finding.severity, finding.code) == ("error", "clock-unit")
    assert f"a date in {unit}" in finding.message
    assert report.results[0].runs[0].minutes is None


@pytest.mark.parametrize(("ruleset", "benchmark"), [("training-0.7", "resnet"), ("training-4.1", "bert")])
def test_a_clock_in_seconds_stands_before_5_0(ruleset, benchmark, check_log):
    events = [{**each, "time_ms": each["time_ms"] / 1000} for each in valid_events(ruleset, benchmark)]
    report = check_log(events, ruleset)
    assert (report.passed, codes(report)) == (True, {"clock-unit"})


def test_a_log_with_every_line_echoed_gets_one_warning_at_its_seed(check_log):
    (finding,) = check_log([each for each in EVENTS for _ in range(2)]).findings
    assert (finding.severity, finding.code) == ("warning", "repeated-event")
    assert finding.line == 2 * line_of(EVENTS, "seed")
    assert "every event is logged 2 times, the seed too" in finding.message


def test_a_repeated_seed_is_named_once(check_log):
    seed = line_of(EVENTS, "seed")
    (finding,) = check_log([*EVENTS[:seed], *[EVENTS[seed - 1]] * 2, *EVENTS[seed:]]).findings
    assert (finding.code, finding.line) == ("repeated-event", seed + 1)
    assert "the seed 100 is logged 3 times" in finding.message


def test_ranks_may_each_log_a_seed_of_their_own(check_log):
    seed = line_of(EVENTS, "seed")
    assert not codes(check_log([*EVENTS[:seed], {**EVENTS[seed - 1], "value": 7}, *EVENTS[seed:]]))


@pytest.mark.parametrize(
    ("batch_size", "amounts", "fine"),
    [
        (9, [1548, 1935, 2322], True),  # rounded up
        (9, [1530, 1890, 2268, 2646], True),  # rounded down, from a little off the grid
        (8, [1536, 1920, 1920, 2304], True),  # reported by two ranks
        (8, [1536, 1928, 2320], False),
        (8, [1536, 1920, 2000], False),  # an extra look, just in time
        (8, [1536, 2304], False),
    ],
)
def test_the_schedule_allows_rounding_to_whole_batches(batch_size, amounts, fine, check_log):
    found = codes(check_log(valid_events(global_batch_size=batch_size, amounts=amounts)))
    assert found == (set() if fine else {"evaluation-schedule"})


def test_a_wrong_start_and_a_wrong_interval_are_both_named(check_log):
    first, interval = check_log(valid_events(amounts=[3000, 3008, 3016])).findings
    assert ("put at 1536" in first.message, "interval is 384" in interval.message) == (True, True)


def test_the_open_division_is_free_of_closed_values_and_schedules(check_log):
    assert check_log(valid_events(division="open", lora_rank=64, amounts=[5, 7])).findings == ()


def test_hyperparameters_can_be_checked_before_training():
    values = {each["key"]: each["value"] for each in EVENTS}
    where = {"benchmark": "llama2_70b_lora", "ruleset": "training-5.1"}
    assert mlaudit.check_hyperparameters(values, **where) == []
    del values["lora_alpha"]
    assert mlaudit.check_hyperparameters({**values, "lora_rank": 8}, **where, division="open") == []
    with pytest.raises(mlaudit.HyperparameterError, match=r"(?s)lora_alpha is required.*lora_rank is 8"):
        mlaudit.require_hyperparameters({**values, "lora_rank": 8}, **where)
