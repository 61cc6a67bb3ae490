"""`mlaudit watch`. The job writes its next piece whenever the watcher waits."""

import gzip
import json
import os
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

import mlaudit
from generated import (
    aborted,
    as_round_0_6,
    changed,
    event,
    line_of,
    log_text,
    start_ms,
    valid_events,
    without,
    write_log,
)
from mlaudit._commands.watch.forecast import Examples

EVENTS = valid_events()
FLAT = changed(valid_events(amounts=range(1536, 16_000, 384), minutes=40), "eval_accuracy", value=1.3)


@pytest.fixture
def log(tmp_path):
    return tmp_path / "result_0.txt"


@pytest.fixture
def watch(command, log, monkeypatch):
    """Returns the status, the output, and how many pieces the job had not yet written.

    A piece is text to append, or something to do. No time passes but what the watcher sleeps.
    """

    def follow(pieces, *flags):
        waiting, slept = list(pieces), [1.0]

        def write_next(seconds):
            slept.append(seconds)
            assert len(slept) < 5000, "it hangs"
            piece = waiting.pop(0) if waiting else ""
            if callable(piece):
                piece()
            elif piece:
                with log.open("a") as stream:
                    stream.write(piece)

        monkeypatch.setattr(time, "sleep", write_next)
        monkeypatch.setattr(time, "monotonic", lambda: sum(slept))
        status, output, errors = command("watch", log, *flags)
        return status, output + errors, len(waiting)

    return follow


def lines(events):
    return log_text(events).splitlines(keepends=True)


def test_a_valid_run_shows_its_progress_and_passes(watch):
    text = log_text(EVENTS)
    status, output, _ = watch([text[start : start + 97] for start in range(0, len(text), 97)])
    assert (status, "error" in output, "warning" in output) == (0, False, False)
    assert "target at most 0.925; samples_count 1536, 48% of the reference's" in output
    assert output.count("meets the target") == 1
    assert output.endswith("PASS: the run is valid, in 10.000 minutes\n")


def test_a_wrong_value_fails_as_soon_as_it_is_logged(watch):
    events = changed(EVENTS, "lora_rank", value=32)
    status, output, unwritten = watch(lines(events), "--ruleset", "training-5.1")
    assert (status, unwritten) == (1, len(events) - line_of(events, "lora_rank"))
    assert "lora_rank is 32" in output


def test_keep_going_reports_each_finding_once(watch, tmp_path):
    status, output, unwritten = watch(lines(aborted(changed(EVENTS, "lora_rank", value=32))), "--keep-going")
    assert (status, unwritten, output.count("[fixed-value]"), output.count("[not-converged]")) == (1, 0, 1, 1)


def test_a_late_key_is_a_warning_until_the_run_ends_without_it(watch):
    events = without(EVENTS, "lora_rank")
    status, output, unwritten = watch(lines(events))
    assert (status, unwritten) == (1, 0)
    assert (
        output.index("warning[missing-event]")
        < output.index("meets the target")
        < output.index("error[missing-event]")
    )


@pytest.mark.parametrize("benchmark", ["llama2_70b_lora", "llama31_405b", "flux1"])
def test_nothing_is_certain_before_the_division_and_the_inputs_are_known(benchmark, watch):
    events = valid_events(benchmark=benchmark)
    setup = line_of(events, "init_stop") - 1
    assert watch(lines([*events[:2], *events[2:setup][::-1], *events[setup:]]), "--ruleset", "5.1")[0] == 0


def test_evaluation_off_the_clock_is_waited_for(watch):
    events = valid_events("training-5.0", "stable_diffusion")
    late = [each for each in events if each["key"] == "eval_accuracy"]
    assert watch(lines([*without(events, "eval_accuracy"), *late]), "--ruleset", "5.0")[::2] == (0, 0)


def test_a_silent_job_is_taken_for_dead(command, tmp_path):
    (tmp_path / "log").write_text(log_text(EVENTS[:-1]))
    status, output, _ = command("watch", tmp_path / "log", "--timeout", "0")
    assert (status, "[unfinished-run]" in output) == (1, True)
    assert command("watch", tmp_path / "absent", "--timeout", "0")[0] == 2


def records(output, kind):
    return [record for record in map(json.loads, output.splitlines()) if record["type"] == kind]


def test_the_forecast_is_by_the_finished_logs_beside_it_that_have_its_settings(watch, log):
    longer = range(1536, 6913, 384)
    for index in range(1, 5):
        write_log(log.with_name(f"result_{index}.txt"), valid_events(index=index, amounts=longer))
    write_log(log.with_name("result_5.txt"), valid_events(index=5, opt_base_learning_rate=1e-5))
    write_log(log, EVENTS)
    forecast = records(watch([], "--format", "jsonl", "--finished")[1], "evaluation")[2]["forecast"]
    assert (forecast["source"], forecast["amount"]) == ("runs", pytest.approx(6912))
    low, high = forecast["minutes_range"]
    assert (forecast["minutes"], 18 < low < 20 < high < 22) == (pytest.approx(20, rel=1e-3), True)


def test_a_run_that_is_ahead_of_those_like_it_is_forecast_to_finish_sooner():
    def run(pace):
        curve = tuple(mlaudit.Evaluation(None, step, step * pace / 1000) for step in range(50, 1300, 50))
        return mlaudit.Run(file="", valid=True, amount=1000 / pace, evaluations=curve)

    examples = Examples([run(pace) for pace in (0.8, 0.9, 1, 1.1, 1.2)], mlaudit.Threshold(None, "higher", 1))
    behind, level, ahead = (examples.need_after(run(pace).evaluations[7]).amount for pace in (0.8, 1, 1.2))
    assert 833 < ahead < 0.95 * level < 1.05 * level < behind < 1250


def test_pace_and_the_expected_finish(watch):
    assert "5.76 samples/s, finish expected at 10.0 min" in watch(lines(EVENTS))[1]
    _, output, _ = watch([], "--format", "jsonl", "--finished")
    *earlier, last = records(output, "evaluation")
    assert [each["finish_minutes"] for each in earlier] == pytest.approx([10] * 5, rel=1e-4)
    assert (last["meets_target"], last["amount"], last["finish_minutes"]) == (True, 3456, None)
    verdict = {"schema": 1, "type": "verdict", "passed": True, "gave_up": None, "minutes": 10}
    assert json.loads(output.splitlines()[-1]) == verdict


def test_a_flat_loss_is_warned_of_and_given_up(watch):
    status, output, unwritten = watch(lines(FLAT), "--give-up-at", 200)
    assert (status, unwritten > 100, output.count("[slow-convergence]")) == (1, True, 1)
    assert "not met after 157% of the reference's training" in output
    assert output.endswith("GAVE UP: the target is not met after 205% of the reference's training\n")


def test_a_run_that_meets_the_target_just_past_the_limit_is_kept(watch):
    assert watch(lines(EVENTS), "--give-up-at", 100)[::2] == (0, 0)


def test_giving_up_needs_a_reference(watch):
    status, output, _ = watch(lines(valid_events(division="open")), "--give-up-at", 10)
    assert (status, "--give-up-at has no effect" in output) == (0, True)


def test_max_minutes_goes_by_the_log_and_runs_on_while_it_is_silent(watch, log):
    status, output, unwritten = watch(lines(EVENTS), "--max-minutes", 6)
    assert (status, unwritten > 20, "after 6 minutes on the clock" in output) == (1, True, True)
    log.unlink()
    assert "GAVE UP" in watch(lines(EVENTS[: line_of(EVENTS, "run_start")]), "--max-minutes", 1)[1]


def test_a_hung_job_that_still_prints_is_taken_for_dead(watch):
    chatter = ["NCCL WARN retrying\n"] * 100
    status, output, unwritten = watch([log_text(EVENTS[:-9]), *chatter], "--event-timeout", 5, "--timeout", 1)
    assert (status, unwritten, "[unfinished-run]" in output) == (1, 80, True)
    assert "no event has come for 5.0 s" in output


def test_what_may_count_against_the_result_is_a_warning_even_under_werror(watch, log):
    status, output, _ = watch(lines(valid_events(amounts=[1536, 1920])), "--werror")
    assert status == 0
    assert "warning[convergence-too-fast]: the run meets the target at samples_count 1920" in output
    log.unlink()
    status, output, _ = watch(lines(valid_events(global_batch_size=384, amounts=[19584])), "--werror")
    assert (status, "warning[no-reference-point]" in output) == (0, True)


def late(key, after):
    others = without(EVENTS, key)
    moved = {**EVENTS[line_of(EVENTS, key) - 1], "time_ms": others[line_of(others, after) - 1]["time_ms"]}
    return [*others[: line_of(others, after)], moved, *others[line_of(others, after) :]]


LOGS = {
    "no-last-newline": log_text(EVENTS).rstrip(),
    "size-with-the-first-evaluation": log_text(late("eval_samples", "eval_start")),
    "size-after-the-stop": log_text(late("train_samples", "run_stop")),
    "no-benchmark": log_text(without(EVENTS, "submission_benchmark")),
    "no-seed": log_text(without(EVENTS, "seed")),
    "written-rule": log_text(changed(EVENTS, "lora_alpha", value=16)),
    "target-missed": log_text(changed(EVENTS, "eval_accuracy", value=1.3)),
    "round-0.6": as_round_0_6(valid_events("training-0.6", "resnet")),
}


@pytest.mark.parametrize("flags", [[], ["--werror"], ["--ruleset", "5.1", "--werror"]], ids=" ".join)
@pytest.mark.parametrize("name", LOGS)
def test_the_verdict_is_that_of_check(watch, command, log, name, flags):
    if name == "round-0.6":
        flags = ["0.6" if flag == "5.1" else flag for flag in flags]
    status, _, _ = watch(LOGS[name].splitlines(keepends=True), *flags)
    assert status == command("check", write_log(log, LOGS[name]), *flags)[0]


def test_a_compressed_log_is_checked_as_it_is(command, tmp_path):
    log = write_log(tmp_path / "job.log.gz", gzip.compress(log_text(EVENTS).encode()))
    assert command("watch", log)[:2] == (0, "PASS: the run is valid, in 10.000 minutes\n")


def test_the_ruleset_is_chosen_as_check_chooses_it(command, tmp_path):
    log = write_log(tmp_path / "training_results_v4.1/result_0.txt", EVENTS)
    assert mlaudit.check(log).ruleset == "training-4.1"
    assert "ruleset: training-4.1" in command("watch", log, "--finished")[1]


def test_a_deleted_log_ends_the_watch_unless_it_comes_back(watch, log):
    first, rest = log_text(EVENTS[:30]), log_text(EVENTS[30:])
    assert watch([first, log.unlink, "", first, rest])[0] == 0
    log.unlink()
    status, output, _ = watch([first, log.unlink])
    assert (status, "was deleted" in output) == (2, True)
    status, output, _ = watch([first, lambda: write_log(log, valid_events(index=1))])
    assert (status, "was replaced" in output) == (2, True)


@pytest.mark.parametrize("earlier", [aborted(EVENTS), EVENTS[:30]], ids=["failed", "killed"])
@pytest.mark.parametrize("start", ["appends", "truncates", "deletes"])
def test_a_new_launch_is_waited_for(watch, log, earlier, start):
    write_log(log, earlier)
    begin = {"appends": "", "truncates": lambda: log.write_text(""), "deletes": log.unlink}[start]
    new = changed(valid_events(index=1, minutes=12), "lora_alpha", value=16)
    status, output, _ = watch(["", "", begin, *lines(new)], "--new")
    line = line_of(new, "lora_alpha") + (len(earlier) if start == "appends" else 0)
    assert (status, f"result_0.txt:{line} " in output, "in 12.000 minutes" in output) == (0, True, True)
    assert ("judged alone" in output) == (start == "appends")


@pytest.mark.parametrize("start", ["appends", "truncates", "deletes"])
def test_last_nights_verdict_is_not_given(watch, log, start):
    write_log(log, aborted(EVENTS))
    begin = {"appends": "", "truncates": lambda: log.write_text(""), "deletes": log.unlink}[start]
    status, output, _ = watch([*[""] * 20, begin, *lines(valid_events(index=1, minutes=12))])
    assert (status, "in 12.000 minutes" in output, "holds an earlier launch" in output) == (0, True, True)


def test_a_finished_log_is_judged_only_under_a_flag(watch, log):
    write_log(log, aborted(EVENTS))
    assert (watch([], "--timeout", 5)[0], watch([], "--finished")[0]) == (2, 1)


def test_an_unfinished_log_is_followed_and_a_dead_one_may_be_replaced(watch, log):
    write_log(log, EVENTS[:30])
    assert watch(lines(EVENTS[30:]))[::2] == (0, 0)
    os.utime(write_log(log, EVENTS[:30]), (0, 0))
    status, output, _ = watch(["", lambda: write_log(log, valid_events(index=1, minutes=12))])
    assert (status, "in 12.000 minutes" in output) == (0, True)


@pytest.mark.parametrize(
    "content",
    [
        log_text(EVENTS).encode("utf-16"),
        "version https://git-lfs.github.com/spec/v1\noid sha256:0a\nsize 9\n",
        "".join(json.dumps({"log": line}) + "\n" for line in log_text(EVENTS).splitlines()),
    ],
    ids=["UTF-16", "LFS", "JSON"],
)
@pytest.mark.parametrize("is_there_first", [True, False])
def test_a_file_that_cannot_be_read_gets_checks_finding_at_once(content, is_there_first, watch, log):
    def write():
        write_log(log, content)

    if is_there_first:
        write()
    status, output, unwritten = watch([""] if is_there_first else [write, ""])
    (finding,) = mlaudit.check(log, "training-5.1").findings
    assert (status, output.count(finding.message), unwritten) == (1, 1, 1)


def test_keep_going_outlasts_a_first_event_without_a_time(watch, log):
    write_log(log, [{"key": "note"}])
    status, output, unwritten = watch(["", log_text(EVENTS)], "--keep-going")
    assert (status, "no time_ms" in output, unwritten) == (1, True, 0)


def test_a_job_may_write_on_after_its_run_has_passed():
    program = [Path(sys.executable).with_name("mlaudit"), "watch", "-"]
    with subprocess.Popen(program, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, bufsize=0) as watcher:
        watcher.stdin.write(log_text(EVENTS).encode())
        assert watcher.wait(60) == 0
        assert watcher.stdin.write(b"saving the model\n")


def test_a_launch_that_was_quicker_than_the_watcher_is_the_new_one(watch, log):
    shift = round(1000 * time.time()) - start_ms(0) + 9000
    new = [{**each, "time_ms": each["time_ms"] + shift} for each in EVENTS]
    write_log(log, [*aborted(EVENTS), *new[:10]])
    assert watch(lines(new[10:]), "--new", "--ruleset", "5.1")[0] == 0


@pytest.mark.parametrize(("events", "status"), [(EVENTS, 0), (EVENTS[:-1], 1), ([event(0, "other")], 2)])
def test_a_pipe_is_read_to_its_end(command, tmp_path, events, status):
    fifo = tmp_path / "fifo"
    os.mkfifo(fifo)
    threading.Thread(target=fifo.write_text, args=(log_text(events),), daemon=True).start()
    assert command("watch", fifo)[0] == status
    program = [Path(sys.executable).with_name("mlaudit"), "watch", "-"]
    text = log_text(events).rstrip()
    done = subprocess.run(program, input=text, capture_output=True, text=True, timeout=60)
    assert done.returncode == status


def test_a_pipe_that_nobody_writes_to_times_out(command, tmp_path):
    os.mkfifo(tmp_path / "fifo")
    assert command("watch", tmp_path / "fifo", "--timeout", 0)[0] == 2
