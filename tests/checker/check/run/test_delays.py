"""Stalls and slow stretches. In training(), lines and seconds are found by the samples that are done."""

import pytest

from generated import RULESET, event, write_log
from timelines import retimed, training


def line_at(events, key, samples):
    return next(
        number
        for number, each in enumerate(events, 1)
        if each["key"] == key and each["metadata"].get("samples_count") == samples
    )


def delayed(events, line, seconds):
    """That line, and all that follow, come later."""
    later = [{**each, "time_ms": each["time_ms"] + 1000 * seconds} for each in events[line - 1 :]]
    return [*events[: line - 1], *later]


@pytest.fixture
def delays(check_log):
    def found(events):
        (run,) = check_log(events).results[0].runs
        return [(each.kind, each.from_line, each.to_line, each.lost_s) for each in run.delays]

    return found


def test_an_even_run_has_none(delays):
    assert delays(training()) == []
    assert delays(retimed(training(), lambda now: 3 * now)) == []


def test_a_pause_between_an_evaluation_and_the_next_block_is_named_once(delays):
    events = training()
    resumed = line_at(events, "block_start", 1920)
    assert delays(delayed(events, resumed, 90)) == [("stall", resumed - 1, resumed, 90)]


def test_a_pause_under_2_percent_of_the_run_is_not_named(delays):
    events = training()
    assert delays(delayed(events, line_at(events, "block_start", 1920), 15)) == []


def test_slow_blocks_in_a_row_are_one_stretch(delays):
    events = training()
    for samples in (2304, 2688):
        events = delayed(events, line_at(events, "block_stop", samples), 40)
    ((kind, from_line, to_line, lost_s),) = delays(events)
    assert (kind, lost_s) == ("slow-training", 80)
    assert line_at(events, "block_stop", 1920) < from_line < line_at(events, "block_start", 1920)
    assert line_at(events, "block_stop", 2688) < to_line < line_at(events, "block_start", 2688)


def test_a_slow_evaluation(delays):
    events = training()
    events = delayed(events, line_at(events, "eval_accuracy", 2304), 50)
    lines = [line_at(events, key, 2304) for key in ("eval_start", "eval_stop")]
    assert delays(events) == [("slow-evaluation", *lines, 50)]


def test_steps_that_report_their_times_narrow_slow_training_to_a_stall(delays):
    events = training()
    began = line_at(events, "block_start", 1920)
    reports = [
        event(events[began - 1]["time_ms"] + 10_000 * step, "tracked_stats", {"throughput": 3.84})
        for step in range(1, 10)
    ]
    events[began:began] = reports
    assert delays(delayed(events, began + 5, 70)) == [("stall", began + 4, began + 5, 70)]


def test_only_the_worst_five_are_kept(delays):
    amounts = range(1536, 1536 + 384 * 9, 384)
    events = training(amounts=amounts)
    for number, samples in enumerate(amounts[:7]):
        events = delayed(events, line_at(events, "block_start", samples), 100 + number)
    assert [lost_s for *_, lost_s in delays(events)] == [102, 103, 104, 105, 106]


def test_check_names_a_stall_with_its_lines_and_still_passes(tmp_path, command):
    events = training()
    resumed = line_at(events, "block_start", 1920)
    log = write_log(tmp_path / "result_0.txt", delayed(events, resumed, 90))
    status, out, _ = command("check", log, "--ruleset", RULESET, "-v")
    assert status == 0
    assert f"result_0.txt:{resumed - 1}-{resumed}: a stall of " in out
