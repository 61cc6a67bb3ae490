"""Where a run's time goes, on each shape of log that rounds have."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mlaudit
from generated import RULESET, aborted, event, start_ms, valid_events, without, write_log
from mlaudit._check.run import record
from mlaudit._output.report_json import report_json
from timelines import EVAL_S, TRAIN_S, retimed, setup, training

START = start_ms(0)
KEYS = {"B": "block_start", "b": "block_stop", "E": "epoch_start", "e": "epoch_stop", "V": "eval_start"}
KEYS |= {"v": "eval_stop", "A": "eval_accuracy"}


def shaped(shape):
    """`B0 b10` is a block from second 0 to second 10. The run ends with the last event."""
    events = setup()
    for word in shape.split():
        value = 0.92 if word[0] == "A" else None
        events.append(event(START + 1000 * float(word[1:]), KEYS[word[0]], value, samples_count=1536))
    return [*events, event(events[-1]["time_ms"], "run_stop", status="success")]


def only_run(report):
    return report.results[0].runs[0]


def test_the_json_has_each_runs_time(tmp_path, command):
    log = write_log(tmp_path / "result_0.txt", training())
    report = json.loads(command("check", log, "--ruleset", RULESET, "--format", "json")[1])
    assert report["findings"] == []
    assert report["results"][0]["runs"][0]["time"] == {
        "init_s": 8,
        "train_s": TRAIN_S,
        "eval_s": EVAL_S,
        "other_s": 0,
        "samples_per_s": 3.84,
        "samples_per_accelerator_s": None,
        "samples": 3456,
    }


def test_a_results_time_is_that_of_its_mean_kept_run(check_package):
    def run(index):
        return retimed(training(index), lambda now: now * {0: 0.9, 9: 5}.get(index, 1) if now > 0 else now)

    (result,) = check_package(run).results
    assert result.time == mlaudit.TimeSplit(
        init_s=8,
        train_s=TRAIN_S,
        eval_s=EVAL_S,
        other_s=0,
        samples_per_s=3.84,
        samples_per_accelerator_s=3.84 / 8,
        samples=3456,
    )
    assert result.amount == 3456
    assert result.runs[9].time.samples_per_accelerator_s == pytest.approx(3.84 / 8 / 5)


def test_stretches_leave_out_the_evaluations(check_log):
    stretches = only_run(check_log(training())).stretches
    assert [(each.amount, each.seconds) for each in stretches] == [(1536, 400)] + [(384, 100)] * 5
    assert [each.from_line for each in stretches[1:]] == [each.to_line for each in stretches[:-1]]


@pytest.mark.parametrize(
    ("shape", "parts"),
    [
        pytest.param("B2 b50 V51 A60 v60 B61 b90 V90 A99 v100", (77, 19, 4), id="blocks"),
        pytest.param("E5 V40 A50 v50 V90 A100 v100", (75, 20, 5), id="within an epoch"),
        pytest.param("E0 e40 V40 E45 A60 v60 e90 V90 A100 v100", (85, 15, 0), id="partly in the background"),
        pytest.param("B0 b50 B50 V50.1 A90 v90 b100", (100, 0, 0), id="wholly in the background"),
        pytest.param("B0 B50 b50 b90 V90 A100 v100", (90, 10, 0), id="a stop after the next start"),
        pytest.param("B0 b40 A50 B50 b90 A100", (80, 20, 0), id="only blocks are marked"),
        pytest.param("B0 A50 A100 b100", (100, None, 0), id="evaluations are not marked"),
        pytest.param("V90 A100 v100", (90, 10, None), id="training is not marked"),
        pytest.param("b40 V40 A50 v50 B52 b90 V90 A100 v100", (78, 20, 2), id="a stop without its start"),
        pytest.param("A50 A100", (None, None, None), id="nothing is marked"),
    ],
)
def test_the_parts_of_a_run(shape, parts, check_log):
    time = only_run(check_log(shaped(shape))).time
    assert (time.train_s, time.eval_s, time.other_s) == parts


def test_the_marks_of_round_0_5(check_log):
    lines = {0: "run_start", 5: "train_loop", 80: "eval_start", 100: "eval_stop", 101: "run_stop"}
    log = "".join(f":::MLPv0.5.0 ssd {1540000000 + at} (a.py:1) {line}\n" for at, line in lines.items())
    time = only_run(check_log(log, "training-0.5")).time
    assert (time.train_s, time.eval_s, time.other_s) == (76, 20, 5)


def test_what_follows_a_run_stop_that_is_dated_back_is_not_the_runs(check_log):
    events = shaped("B0 b100 V100 A500 v500")
    time = only_run(check_log([*events[:-1], {**events[-1], "time_ms": START + 80_000}])).time
    assert (time.train_s, time.eval_s, time.other_s) == (80, 0, 0)


@pytest.mark.parametrize(
    ("ruleset", "benchmark", "amounts", "samples"),
    [
        ("training-5.0", "retinanet", [1, 2, 3, 4], 4 * 1170301),
        ("training-4.0", "gpt3", [2048 * 24576], 24576),
        ("training-2.0", "dlrm", [1.05, 1.1], 0.1 * 4195197692),
        ("training-3.1", "unet3d", [1000], 168000),
        ("training-3.1", "unet3d", [168000], 168000),
        ("training-0.7", "gnmt", [1, 2], None),
    ],
)
def test_samples_a_second_whatever_the_log_counts(ruleset, benchmark, amounts, samples, check_log):
    time = only_run(check_log(valid_events(ruleset, benchmark, amounts=amounts), ruleset)).time
    assert time.samples_per_s == (samples and pytest.approx(samples / 600))


def test_a_failed_run_has_its_parts_but_no_speed(check_log):
    time = only_run(check_log(aborted(training()))).time
    assert (time.train_s, time.samples_per_s) == (TRAIN_S, None)
    assert only_run(check_log(without(training(), "run_stop"))).time == mlaudit.TimeSplit(init_s=8)


def test_a_log_that_is_read_in_pieces_has_the_same_time_and_few_stretches(check_log, monkeypatch):
    monkeypatch.setattr(record, "_PIECE_BYTES", 1 << 19)
    amounts = range(1536, 1536 + 384 * 12_000, 384)
    report = check_log(training(amounts=amounts))
    run = only_run(report)
    assert report.findings == ()
    assert (run.time.train_s, run.time.eval_s) == pytest.approx((amounts[-1] / 3.84, 120_000), rel=1e-4)
    assert len(run.stretches) <= 2000
    assert sum(each.amount for each in run.stretches) == amounts[-1]


odd_numbers = st.sampled_from([0, -1, 1e-320, 123, 1e99, -1e99, 1e308, -1e308, START, START + 1e6, None, "1"])


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.lists(st.tuples(st.integers(0, 58), st.sampled_from(["time_ms", "value", "count"]), odd_numbers)))
def test_any_times_and_counts_give_parts_that_add_up(tmp_path_factory, edits):
    events = training(stats={"train_step_time": 2, "throughput": 4})
    for index, field, number in edits:
        each = events[index % len(events)]
        if field == "count":
            each["metadata"] = {**each["metadata"], "samples_count": number}
        elif each["key"] == "tracked_stats" and field == "value":
            each["value"] = dict.fromkeys(each["value"], number)
        else:
            each[field] = number
    report = mlaudit.check(write_log(tmp_path_factory.getbasetemp() / "result_0.txt", events), RULESET)
    run = json.loads(report_json(report))["results"][0]["runs"][0]
    parts = [run["time"][name] for name in ("train_s", "eval_s", "other_s")]
    known = [part for part in parts if part is not None]
    assert not known or sum(known) == pytest.approx(60 * run["minutes"], abs=1e-3)
