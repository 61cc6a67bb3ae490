"""Where a run begins and ends in a record, and where its clock starts."""

import math

import pytest

from generated import valid_events, write_log
from recorded import TARGET, codes_in, curve, runs_in, write_events, write_json_lines, write_table


@pytest.fixture
def checked(answer, tmp_path):
    return lambda *flags: answer("check", tmp_path, *(flags or TARGET))


def later(rows, seconds):
    return [(step, at + seconds, value) for step, at, value in rows]


@pytest.fixture(params=["events", "csv", "jsonl"])
def write(request, tmp_path):
    return {
        "events": lambda rows: write_events(tmp_path, 0, rows),
        "csv": lambda rows: write_table(tmp_path / "a.csv", rows),
        "jsonl": lambda rows: write_json_lines(tmp_path / "a.jsonl", rows),
    }[request.param]


@pytest.mark.parametrize(
    ("rows", "run", "codes"),
    [
        ([(1, 60, 0.5), (2, 120, 0.9), (3, 180, 0.5)], (2, 2), []),
        ([(1, 60, math.nan), (2, 120, math.inf), (3, 180, 0.95)], (3, 3), []),
        ([(1, 60, 0.5), (1, 120, 0.6), (2, 180, 0.6), (2, 240, 0.95)], (2, 4), []),
        ([(0, 60, 0.5), (0, 120, 0.95)], (0, 2), []),
        (
            [(1, 60, 0.5), (2, 120, 0.6), (3, 180, 0.95), (2, 240, 0.6), (3, 300, 0.7), (4, 360, 0.95)],
            (4, 6),
            [("warning", "resumed-record")],
        ),
        ([(1, 60, math.nan), (2, 120, math.nan)], (None, None), [("error", "target-missed")]),
    ],
)
def test_one_run(rows, run, codes, write, checked):
    write(rows)
    report = checked()
    assert (runs_in(report), codes_in(report)) == ([run], codes)


def test_a_table_of_two_runs(tmp_path, checked):
    write_table(tmp_path / "a.csv", curve() + curve(every=50, seconds=30))
    report = checked()
    assert (runs_in(report), report["results"][0]["score"]) == ([(400, 4), (200, 2)], 3)
    assert [run["file"] for run in report["results"][0]["runs"]] == ["a.csv #1", "a.csv #2"]


def test_seconds_that_begin_anew_in_a_resumed_job_are_added(tmp_path, checked):
    write_table(tmp_path / "a.csv", [(1, 60, 0.5), (2, 120, 0.6), (3, 180, 0.7), (2, 30, 0.6), (3, 60, 0.95)])
    assert runs_in(checked()) == [(3, 4)]


def test_the_seconds_of_each_epoch_are_no_clock(tmp_path, checked):
    write_table(tmp_path / "a.csv", [(1, 61, 0.5), (2, 60, 0.6), (3, 62, 0.95)])
    report = checked()
    assert (report["results"][0]["score"], codes_in(report)) == (None, [("error", "damaged-record")])


def test_a_second_run_starts_with_its_launchs_first_file_even_an_empty_one(tmp_path, checked):
    write_events(tmp_path, 0, curve())
    write_events(tmp_path, 1000, later(curve(), 1000), tag="loss")  # it never evaluated
    write_events(tmp_path, 2000)
    write_events(tmp_path, 2120, later(curve(), 2120))
    report = checked()
    assert (runs_in(report), codes_in(report)) == ([(400, 4), (400, 6)], [])


def test_the_empty_file_of_a_process_that_crashed_earlier_starts_no_clock(tmp_path, checked):
    write_events(tmp_path, 0, process=1)
    write_events(tmp_path, 600, later(curve(), 600), process=2)
    assert runs_in(checked()) == [(400, 4)]


def test_subfolders_of_add_scalars_start_with_their_own_launchs_parent_file(tmp_path, checked):
    for start in (0, 1000):
        write_events(tmp_path, start)
        write_events(tmp_path / "acc_val", start + 60, later(curve(), start))
    assert runs_in(checked()) == [(400, 4), (400, 4)]


def test_a_later_launch_that_names_its_curve_otherwise_has_its_own_clock(tmp_path, checked):
    for start, model in ((0, "one"), (1000, "two")):
        write_events(tmp_path, start)
        write_events(tmp_path / f"acc_{model}", start + 60, later(curve(), start))
    assert runs_in(checked("--metric", "acc_two/acc", "--at-least", 0.9)) == [(400, 4)]


def test_keras_folders_are_one_run_and_other_subfolders_their_own(tmp_path, checked):
    for run in (tmp_path, tmp_path / "other"):
        write_events(run / "train", 0, curve(values=[1, 1, 1, 1, 1]))
        write_events(run / "validation", 50, curve())
    assert runs_in(checked("--metric", "validation/acc", "--at-least", 0.9)) == [(400, 4), (400, 4)]


def test_two_jobs_at_once_in_one_folder_keep_their_clocks(tmp_path, checked):
    write_events(tmp_path, 0, curve(), process=1)
    write_events(tmp_path, 30, later(curve(), 30), process=2)
    assert runs_in(checked()) == [(400, 4), (400, 4)]


def test_a_restart_within_one_file_says_that_its_start_is_not_known(tmp_path, checked):
    write_events(tmp_path, 0, curve() + later(curve(), 300))
    report = checked()
    assert (runs_in(report), codes_in(report)) == ([(400, 4), (400, 4)], [("warning", "restarted-record")])


def test_a_job_that_goes_on_in_another_launch_is_named_as_resumed(tmp_path, checked):
    write_events(tmp_path, 0, curve()[:2])
    write_events(tmp_path, 700, later(curve()[2:], 600), process=2)
    report = checked()
    assert (runs_in(report), codes_in(report)) == ([(400, 14)], [("warning", "resumed-record")])


@pytest.mark.parametrize("cut", [1, 5, 20, 35])
def test_an_event_file_that_is_cut_is_read_as_far_as_it_is_whole(cut, tmp_path, checked):
    file = write_events(tmp_path, 0, curve())
    file.write_bytes(file.read_bytes()[:-cut])
    report = checked()
    assert (runs_in(report), codes_in(report)) == ([(400, 4)], [("warning", "incomplete-record")])


@pytest.mark.parametrize(("place", "severity", "score"), [(-6, "warning", 4), (70, "error", None)])
def test_damage_before_the_target_leaves_no_score(place, severity, score, tmp_path, checked):
    file = write_events(tmp_path, 0, curve())
    data = bytearray(file.read_bytes())
    data[place] ^= 1
    file.write_bytes(data)
    report = checked()
    assert (report["results"][0]["score"], codes_in(report)) == (score, [(severity, "damaged-record")])


def test_a_log_of_events_is_asked_for_an_easier_target(tmp_path, checked, answer):
    log = write_log(tmp_path / "result_0.txt", valid_events())
    start = next(event["time_ms"] for event in valid_events() if event["key"] == "run_start")
    evaluations = [event for event in valid_events() if event["key"] == "eval_accuracy"]
    easier = min(evaluations[:-1], key=lambda event: event["value"])  # the best that misses the rules' target
    flags = ("--metric", "eval_accuracy", "--at-most", easier["value"])
    expected = (easier["metadata"]["samples_count"], pytest.approx((easier["time_ms"] - start) / 60_000))
    assert runs_in(checked(*flags)) == [expected]
    report = answer("check", log, *flags, "--ruleset", "training-5.1")
    assert (runs_in(report), "rules are not applied" in report["ruleset_reason"]) == ([expected], True)
