"""Logs as traces, CSV and JSON Lines, and `read_events`."""

import csv
import gzip
import io
import json
from itertools import pairwise
from pathlib import Path

import pytest

import mlaudit
from generated import as_round_0_6, event, line_of, log_text, start_ms, without, write_log
from timelines import EVAL_S, TRAIN_S, setup, training

START = start_ms(0)


def trace_of(cli, *logs):
    files = [write_log(Path(f"result_{index}.txt"), log) for index, log in enumerate(logs)]
    return cli("export", *files, "--format", "trace").json["traceEvents"]


def spans(trace, name):
    """From when to when, in seconds."""
    found = [each for each in trace if (each["ph"], each["name"]) == ("X", name)]
    return [(each["ts"] / 1e6, (each["ts"] + each["dur"]) / 1e6) for each in found]


def test_read_events_gives_what_was_logged(tmp_path):
    events = training()
    log = write_log(tmp_path / "log.txt.gz", gzip.compress(f"starting\n{log_text(events)}".encode()))
    assert list(mlaudit.read_events(log)) == [
        mlaudit.LogEvent(line=line, **each) for line, each in enumerate(events, 2)
    ]


def test_read_events_of_an_old_round(tmp_path):
    events = training()
    read = list(mlaudit.read_events(write_log(tmp_path / "log.txt", as_round_0_6(events))))
    assert [(each.time_ms, each.key, each.value) for each in read] == [
        (each["time_ms"], each["key"], each["value"]) for each in events
    ]


def test_a_broken_event_is_named_and_the_others_are_kept(cli):
    events = training()
    log = write_log(Path("log.txt"), log_text(events[:3]) + ':::MLLOG {"key": \n' + log_text(events[3:]))
    with pytest.warns(UserWarning, match="log.txt:4: an event is left out"):
        assert len(list(mlaudit.read_events(log))) == len(events)
    done = cli("export", log, "--format", "jsonl")
    assert (done.status, len(done.out.splitlines()), "log.txt:4" in done.err) == (1, len(events), True)


def test_json_lines_count_the_seconds_from_run_start(cli):
    events = training()
    assert cli("export", write_log(Path("log.txt"), events), "-o", "events.jsonl").status == 0
    assert list(map(json.loads, Path("events.jsonl").read_text().splitlines())) == [
        {"log": "log.txt", "line": line, "seconds": (each["time_ms"] - START) / 1000, **each}
        for line, each in enumerate(events, 1)
    ]


def test_csv_keeps_numbers_as_numbers_and_text_as_text(cli):
    values = [-1.5, "=1+1", [1, 2], float("nan"), 'a,"b"']
    log = write_log(Path("log.txt"), [event(START, "note", value, epoch_num=3) for value in values])
    rows = list(csv.DictReader(io.StringIO(cli("export", log, "--format", "csv").out)))
    assert [row["value"] for row in rows] == ["-1.5", "'=1+1", "[1, 2]", "NaN", 'a,"b"']
    assert (rows[0]["epoch_num"], rows[0]["seconds"]) == ("3", "")
    assert json.loads(rows[0]["metadata"])["file"] == "train.py"


def test_a_trace_has_the_spans_the_curves_and_the_other_events(cli):
    trace = trace_of(cli, training(stats={"throughput": 3.84}))
    assert (spans(trace, "init"), spans(trace, "run")) == ([(1, 9)], [(9, 9 + TRAIN_S + EVAL_S)])
    for name, seconds in (("block", TRAIN_S), ("eval", EVAL_S)):
        assert sum(end - start for start, end in spans(trace, name)) == seconds
    counters = [each["name"] for each in trace if each["ph"] == "C"]
    assert counters == ["tracked_stats throughput", "eval_accuracy"] * 6
    (seed,) = [each for each in trace if each["name"] == "seed"]
    assert (seed["ph"], seed["args"]["value"], seed["args"]["line"]) == (
        "i",
        100,
        line_of(training(), "seed"),
    )


def test_several_logs_start_their_clocks_together(cli):
    long_set_up = [event(start_ms(1) - 60_000, "note"), *training(1)]
    trace = trace_of(cli, training(), long_set_up)
    assert [start for start, _ in spans(trace, "run")] == [60, 60]
    names = [each["args"]["name"] for each in trace if each["name"] == "process_name"]
    assert names == ["result_0.txt", "result_1.txt"]


def test_spans_of_one_track_never_overlap(cli):
    """Perfetto would drop them."""
    marks = [(0, "start"), (50, "start"), (51, "stop"), (90, "stop"), (80, "start"), (99, "stop")]
    trace = trace_of(cli, [*setup(), *(event(START + 1000 * at, f"block_{end}") for at, end in marks)])
    blocks = spans(trace, "block")
    assert (blocks[0][0], blocks[-1][1]) == (9, 108)
    assert all(end == next_start for (_, end), (next_start, _) in pairwise(blocks))


def test_a_run_that_was_cut_off_lasts_until_its_last_event(cli):
    trace = trace_of(cli, without(training(), "run_stop"))
    (run,) = [each for each in trace if (each["ph"], each["name"]) == ("X", "run")]
    assert (run["dur"], run["args"]["stop"]) == (1e6 * (TRAIN_S + EVAL_S), "not logged")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["log.txt"], "say what to write"),
        (["log.txt", "-o", "out.pdf"], "say what to write"),
        (["log.txt", "--format", "csv", "-o", "log.txt"], "log.txt"),
        (["log.txt", "notes.txt", "-o", "kept.csv"], "notes.txt has no events"),
        (["absent.txt", "-o", "kept.csv"], "absent.txt"),
        ([".", "-o", "kept.csv"], "is a folder; name a log"),
    ],
)
def test_a_mistake_is_named_and_changes_no_file(arguments, message, cli, snapshot):
    for name, content in (("log.txt", training()), ("notes.txt", "none\n"), ("kept.csv", "a,b\n")):
        write_log(Path(name), content)
    before = snapshot(Path())
    done = cli("export", *arguments)
    assert (done.status, message in done.err) == (2, True)
    assert snapshot(Path()) == before
