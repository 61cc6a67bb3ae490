"""A log that contradicts itself is named with both lines, and the honest look-alikes are left alone."""

import pytest

from generated import changed, codes, event, line_of, log_text, start_ms, valid_events, without
from timelines import STEP_S, cut, launched, retimed, setup, slow_clock, training

START = start_ms(0)
EVENTS = training()
STOP = EVENTS[-1]["time_ms"]
QWEN = {"ruleset": "training-6.1", "benchmark": "qwen35_397b_grpo", "global_batch_size": 256}


def found(report):
    return [(finding.severity, finding.code) for finding in report.findings]


def stepped_back(events, seconds):
    return retimed(events, lambda now: now - seconds if now > 505 else now)


def with_queued_steps(stats, queued_ms=2000):
    """Steps of 2 s, each evaluated. A step's block ends before the step does, as under JAX."""
    events, now = setup(global_batch_size=384), START
    for number in range(1, 21):
        where = {"samples_count": 384 * (3 + number)}
        events.append(event(now, "block_start", samples_count=384 * (2 + number) if number > 1 else 0))
        if number == 1:
            now += 6000
            events.append(event(now, "tracked_stats", stats))
        now += 2000
        events += [event(now - queued_ms + 20, key, **where) for key in ("block_stop", "eval_start")]
        now += 500
        events.append(event(now, "tracked_stats", stats))
        events.append(event(now, "eval_accuracy", 0.92 if number == 20 else 1 - number / 997, **where))
        events.append(event(now, "eval_stop", **where))
    return [*events, event(now, "run_stop", status="success")]


@pytest.mark.parametrize("stats", [{"train_step_time": 2}, {"throughput": 192}])
@pytest.mark.parametrize("queued_ms", [2000, 900])
def test_a_queued_step_is_training_although_it_ends_inside_the_evaluation(stats, queued_ms, check_log):
    events = with_queued_steps(stats, queued_ms)
    report = check_log(events)
    assert "clock-disagrees" not in codes(report)
    time = report.results[0].runs[0].time
    assert (time.train_s, time.eval_s) == pytest.approx((46, 10))
    assert "clock-disagrees" in codes(check_log(slow_clock(events, 0.6)))


def stopped_at_the_third_evaluation(events):
    third = [each for each in events if each["key"] == "eval_accuracy"][2]
    edited = [{**each, "value": 0.92} if each is third else each for each in events]
    return changed(edited, "run_stop", time_ms=third["time_ms"])


def resumed(events):
    """Without its first two blocks and their time."""
    second = [number for number, each in enumerate(events) if each["key"] == "block_start"][2]
    return cut([*setup(), *events[second:]], at=0, seconds=520)


@pytest.mark.parametrize(
    ("events", "severity", "code", "words"),
    [
        (stepped_back(EVENTS, 150), "error", "time-backwards", "50.0 s before block_start (line 26)"),
        (changed(EVENTS, "run_start", time_ms=START + 5000), "warning", "training-before-clock", "5.0 s"),
        (stopped_at_the_third_evaluation(EVENTS), "error", "work-after-clock", "run_stop (line 51)"),
        (resumed(EVENTS), "error", "resumed-run", "samples_count 1920"),
        (cut(EVENTS, at=0, seconds=100), "warning", "fast-stretch", "rises by 1536 in 300 s from line 20"),
        (cut(EVENTS, at=850, seconds=50), "warning", "fast-stretch", "but that takes 100 s elsewhere"),
        (slow_clock(training(stats={"train_step_time": STEP_S})), "warning", "clock-disagrees", "1.667 s"),
        (slow_clock(training(stats={"throughput": 3.84})), "warning", "clock-disagrees", "4.8 samples"),
        (launched(EVENTS, START, START + 500_000), "warning", "clock-disagrees", "(1 and 53) are 500 s"),
        (launched(slow_clock(EVENTS), START - 20_000, STOP, -7), "warning", "clock-disagrees", "192 s after"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_one_contradiction_is_one_finding(events, severity, code, words, check_log):
    (finding,) = (each for each in check_log(events).findings if each.code != "evaluation-schedule")
    assert (finding.severity, finding.code) == (severity, code)
    assert words in finding.message


def test_a_few_seconds_are_an_error_where_they_are_much_of_the_run(check_log):
    events = changed(slow_clock(EVENTS, 0.05), "run_start", time_ms=START + 5000)
    assert found(check_log(events)) == [("error", "training-before-clock")]


def test_a_contradiction_is_a_warning_before_5_0(check_log):
    events = stopped_at_the_third_evaluation(training(submission_status="cloud"))
    assert ("warning", "work-after-clock") in found(check_log(events, "training-4.1"))


def test_a_second_run_start_is_an_error_only_after_work_has_begun(check_log):
    at = line_of(EVENTS, "eval_stop")

    def with_another(time_ms):
        return [*EVENTS[:at], event(time_ms, "run_start"), *EVENTS[at:]]

    assert found(check_log(with_another(START + 410_000))) == [("error", "clock-restarted")]
    assert found(check_log(with_another(START + 20))) == [("warning", "repeated-event")]


@pytest.mark.parametrize(
    ("metadata", "is_named"),
    [
        ({"samples_count": 3464}, False),
        ({"step": 432}, False),
        ({"samples_count": 3472}, True),
        ({"samples_count": 384}, True),
        ({"samples_count": 3456, "step": 480}, True),
    ],
)
def test_run_stop_may_count_one_batch_more_or_less(metadata, is_named, check_log):
    report = check_log(changed(EVENTS, "run_stop", metadata={"status": "success", **metadata}))
    assert found(report) == [("warning", "stop-mismatch")] * is_named


def with_a_faster_end():
    events = retimed(training(stats={"train_step_time": STEP_S}), lambda now: now - 50 * (now > 900))
    last = [each for each in events if each["key"] == "tracked_stats"][-1]
    return [{**each, "value": {"train_step_time": STEP_S / 2}} if each is last else each for each in events]


@pytest.mark.parametrize(
    "events",
    [
        pytest.param(retimed(EVENTS, lambda now: now + 300 * (now > 600)), id="a stall"),
        pytest.param(retimed(EVENTS, lambda now: now + 300 * (now > 0)), id="a slow start"),
        pytest.param(with_a_faster_end(), id="the steps did get faster"),
        pytest.param(changed(EVENTS, "eval_start", time_ms=0), id="placeholder times"),
        pytest.param(changed(EVENTS, "block_start", metadata={"samples_count": 1536}), id="a block's size"),
        pytest.param(changed(EVENTS, "block_start", metadata={"samples_count": 768}), id="a smaller block"),
        pytest.param(training(stats={"throughput": 3.84, "train_step_time": STEP_S}), id="true step times"),
        pytest.param(training(stats={"throughput": 3.84 / 8}), id="one accelerator's throughput"),
        pytest.param(training(stats={"throughput": 3.84 * 8192}), id="tokens a second"),
        pytest.param(launched(EVENTS, START - 300_000, STOP + 20_000, zone_hours=5.5), id="a launcher"),
        pytest.param(launched(EVENTS, START - 1_000_000, STOP), id="a zone in doubt"),
        pytest.param(
            f"RUNANDTIME_START {START // 1000 - 9}\n{log_text(EVENTS)}RUNANDTIME_STOP {STOP // 1000 + 600}\n",
            id="a container that is slow to close",
        ),
        pytest.param(
            [*EVENTS[:10], event(START - 7000, "eval_accuracy", 1.5, samples_count=0), *EVENTS[10:]],
            id="an evaluation before the clock",
        ),
    ],
)
def test_honest_look_alikes_are_left_alone(events, check_log):
    assert codes(check_log(events)) - {"evaluation-schedule"} == set()


def test_one_accelerators_throughput_is_checked_where_the_system_is_known(check_package):
    def runs(index):
        return training(index, stats={"throughput": 3.84 / 8})

    assert check_package(runs).findings == ()
    assert codes(check_package(lambda index: slow_clock(runs(index)))) == {"clock-disagrees"}


def test_the_launchers_time_may_be_long_but_may_not_grow_with_the_run(check_package):
    def runs(index, factor, exit_ms):
        events = training(index, amounts=range(1536, 3457 + 384 * (index % 3), 384))
        ended_ms = events[-1]["time_ms"] + exit_ms
        return launched(slow_clock(events, factor), start_ms(index) - 30_000, ended_ms)

    assert check_package(lambda index: runs(index, 1, 200_000 + 1000 * index)).findings == ()
    report = check_package(lambda index: runs(index, 0.92, 1000 * (index % 2)))
    assert codes(report) == {"clock-disagrees"}
    assert "grows with the run's" in report.findings[0].message


def test_a_run_whose_other_stretches_were_slow_is_borne_out_by_the_other_runs(check_package, check_log):
    slowed = retimed(training(3), lambda now: now + 0.22 * min(max(now, 0), 740))
    assert codes(check_log(slowed)) == {"fast-stretch"}
    assert codes(check_package(lambda index: slowed if index == 3 else training(index))) == set()


def evaluated_afterwards(checkpoints, stop_s, **stop_fields):
    """An hour's training on 5632 samples, and then those amounts with their qualities."""
    events = setup(**QWEN)
    now = START + 3_600_000
    events += [event(START, "block_start", samples_count=0), event(now, "block_stop", samples_count=5632)]
    for amount, quality in checkpoints:
        events.append(event(now, "eval_start", samples_count=amount))
        now += 600_000
        events.append(event(now, "eval_accuracy", quality, samples_count=amount))
        events.append(event(now, "eval_stop", samples_count=amount))
    return [*events, event(START + 1000 * stop_s, "run_stop", status="success", **stop_fields)]


@pytest.mark.parametrize(
    ("checkpoints", "stop_fields", "amount"),
    [
        ([(4608, 0.72)], {}, 4608),
        ([(5632, 0.75), (4864, 0.72), (4608, 0.6)], {}, 4864),
        ([(4608, 0.72), (4864, 0.72)], {"samples_count": 4864}, 4864),
    ],
)
def test_qwen_evaluates_its_checkpoints_afterwards_in_any_order(checkpoints, stop_fields, amount, check_log):
    report = check_log(evaluated_afterwards(checkpoints, 3200, **stop_fields), "training-6.1")
    (run,) = report.results[0].runs
    assert (report.findings, run.amount, run.minutes) == ((), amount, pytest.approx(3200 / 60))


@pytest.mark.parametrize(
    ("checkpoints", "stop_s", "finding"),
    [
        ([(4352, 0.72)], 3000, ("error", "evaluation-point")),
        ([(4700, 0.72)], 3100, ("error", "evaluation-point")),
        ([(4608, 0.6), (5632, 0.72)], 3000, ("warning", "stop-mismatch")),
    ],
)
def test_qwens_checkpoint_is_on_the_schedule_and_as_old_as_run_stop(checkpoints, stop_s, finding, check_log):
    assert found(check_log(evaluated_afterwards(checkpoints, stop_s), "training-6.1")) == [finding]


def test_berts_evaluations_may_be_dated_back_while_it_trains_on(check_log):
    events = without(valid_events("training-5.0", "bert"), "epoch_stop")
    last = max(number for number, each in enumerate(events) if each["key"] == "block_stop")
    events[last]["time_ms"] += 60_000
    assert check_log(events, "training-5.0").findings == ()
