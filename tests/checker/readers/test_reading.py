"""Logs as clusters and people leave them."""

import gzip
import io
import itertools
import json
import math
import os

import pytest

import mlaudit
from generated import (
    RULESET,
    as_round_0_6,
    changed,
    codes,
    event,
    line_of,
    log_text,
    start_ms,
    valid_events,
    write_log,
)
from mlaudit._check.run import quality, record
from mlaudit._model.event import MAX_EVENT_BYTES, MAX_NESTING
from mlaudit._readers.events import parser

EVENTS = valid_events()
WRONG = changed(EVENTS, "lora_rank", value=32)
DRESSINGS = {
    "prefix": lambda text: "".join(f" 12: [rank0] {line}\n" for line in text.splitlines()).encode(),
    "colour around": lambda text: "".join(f"\x1b[32m{line}\x1b[0m\n" for line in text.splitlines()).encode(),
    "colour inside": lambda text: text.replace('"key"', '\x1b[1m"key"\x1b[0m').encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "progress bars": lambda text: text.replace(":::", "10%\r50%\r:::").encode(),
    "text after": lambda text: text.replace("\n", " done {\n").encode(),
    "marker twice": lambda text: text.replace(":::MLLOG ", ":::MLLOG :::MLLOG ").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "latin-1 inside": lambda text: text.replace("train.py", "entraîne.py").encode("latin-1"),
    "no last newline": lambda text: text.rstrip().encode(),
}


@pytest.mark.parametrize("dressing", DRESSINGS)
def test_dressing_changes_neither_verdict_nor_line(dressing, check_log):
    assert check_log(DRESSINGS[dressing](log_text(EVENTS))).findings == ()
    (finding,) = check_log(DRESSINGS[dressing](log_text(WRONG))).findings
    assert (finding.code, finding.line) == ("fixed-value", line_of(WRONG, "lora_rank"))


@pytest.mark.parametrize("separator", ["\r", " ", ""])
def test_every_event_of_one_line_is_read_in_order(separator, check_log):
    report = check_log(log_text(WRONG).replace("\n", separator))
    assert [(finding.code, finding.line) for finding in report.findings] == [("fixed-value", 1)]


LINES = log_text(EVENTS).splitlines()
WRAPPED = {
    "docker": "".join(json.dumps({"log": f"{line}\n", "stream": "stdout"}) + "\n" for line in LINES),
    "indented": json.dumps([{"textPayload": line} for line in LINES], indent=2),
    "one line": json.dumps({"events": [{"message": line} for line in LINES]}),
    "twice": "".join(json.dumps({"message": json.dumps({"log": line})}) + "\n" for line in LINES),
    "CSV": "".join('7,"{}"\n'.format(line.replace('"', '""')) for line in LINES),
}


@pytest.mark.parametrize("wrapping", WRAPPED)
@pytest.mark.parametrize("ruleset", [RULESET, None])
def test_a_wrapped_log_gets_one_error_with_the_way_out(wrapping, ruleset, check_log):
    (finding,) = check_log(WRAPPED[wrapping], ruleset).findings
    cause, fix = ("CSV", "plain text") if wrapping == "CSV" else ("wrapped in a JSON string", "jq -r")
    assert (finding.severity, cause in finding.message, fix in finding.help) == ("error", True, True)


def test_wrapped_lines_beside_plain_ones_are_one_error(check_log):
    (finding,) = check_log(log_text(EVENTS) + WRAPPED["docker"]).findings
    assert (finding.code, finding.line) == ("unreadable-event", len(EVENTS) + 1)


def test_a_value_may_hold_the_marker(check_log):
    report = check_log(valid_events(note='a :::MLLOG {"b": 1} :::MLLOG ' + "x" * 600))
    assert report.findings == ()
    assert report.results[0].runs[0].settings["note"].startswith('a :::MLLOG {"b": 1}')


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        ('{"time_ms": 1, "key": "loss", "val', "cut short"),
        ('{"key": "loss", "value": 1}', "no time_ms"),
        ('{"time_ms": null, "key": "loss"}', "time_ms is not a number"),
        ('{"time_ms": NaN, "key": "loss"}', "time_ms is not a number"),
        ('{"time_ms": 1, "key": 5}', "no key"),
        ("[1, 2]", "not a JSON object"),
        ('{"time_ms": 1, "key": "k", "value": ' + "9" * 5000 + "}", "thousands of digits"),
        (
            '{"time_ms": 1, "key": "k", "value": ' + "[" * MAX_NESTING + "]" * MAX_NESTING + "}",
            "nested deeper",
        ),
        ('{"time_ms": 1, "key": "k", "value": ' + "[" * 200_000, "nested deeper"),
        ('{"time_ms": 1, "key": "k", "value": "' + "x" * MAX_EVENT_BYTES + '"}', "limit of 4 MiB"),
    ],
    ids=range(10),
)
def test_a_broken_event_is_an_error_at_its_line_and_reading_goes_on(broken, cause, check_log):
    first, second = check_log(f"noise\n:::MLLOG {broken}\n{log_text(WRONG)}").findings
    assert (first.code, first.line, first.severity) == ("unreadable-event", 2, "error")
    assert cause in first.message
    assert (second.code, second.line) == ("fixed-value", 2 + line_of(WRONG, "lora_rank"))


@pytest.mark.parametrize("key", ["lora_rank", "run_stop", "init_stop"])
def test_a_cut_event_is_not_also_missing(key, check_log):
    lines = log_text(EVENTS).splitlines(keepends=True)
    lines[line_of(EVENTS, key) - 1] = lines[line_of(EVENTS, key) - 1][:-30] + "\n"
    assert [finding.code for finding in check_log("".join(lines)).findings] == ["unreadable-event"]


def test_optional_fields_and_odd_values_of_unchecked_events_are_fine(check_log):
    bare = [{name: each[name] for name in ("time_ms", "key", "value", "metadata")} for each in EVENTS]
    extra = [
        {"time_ms": 0.5, "key": "loss", "value": math.nan, "metadata": ""},
        {"time_ms": "12", "key": "x"},
    ]
    assert check_log(bare + extra).findings == ()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"just output\n", "no line holds :::MLLOG"),
        (gzip.compress(log_text(EVENTS).encode()), "gzip"),
        (log_text(EVENTS).encode("utf-16"), "UTF-16"),
        (log_text(EVENTS).encode("utf-16-be"), "UTF-16"),
        (b':::MLL 1.5 run_start: {"value": null}\n', "another round"),
    ],
    ids=range(6),
)
def test_a_log_without_events_says_why(content, cause, check_log):
    (finding,) = check_log(content).findings
    assert finding.code == "no-events"
    assert cause in finding.message


@pytest.mark.parametrize("first_launch", [EVENTS, EVENTS[:-6], EVENTS[: line_of(EVENTS, "init_stop")]])
def test_two_launches_get_one_message(first_launch, check_log):
    (finding,) = check_log(first_launch + valid_events(index=1)).findings
    assert (finding.code, finding.line) == ("two-launches", len(first_launch) + 1)


def test_a_dangling_log_and_a_pipe_fail_only_their_own_runs(check_package, tmp_path):
    folder = tmp_path / "ExampleOrg/results/box/llama2_70b_lora"
    folder.mkdir(parents=True)
    (folder / "result_8.txt").symlink_to("gone.txt")
    os.mkfifo(folder / "result_9.txt")
    report = check_package(count=8)
    assert [run.valid for run in report.results[0].runs] == [True] * 8 + [False] * 2
    assert "link to gone.txt" in report.findings[0].message


@pytest.mark.parametrize("offset", range(-12, 3))
def test_no_event_is_lost_where_a_line_without_end_is_cut(offset, monkeypatch):
    monkeypatch.setattr(parser, "_CHUNK_BYTES", 100)
    monkeypatch.setattr(parser, "MAX_EVENT_BYTES", 400)
    text = "x" * (500 + offset) + log_text(EVENTS).replace("\n", "\r") + "\n" + log_text(EVENTS[:1])
    found = [
        each for batch in parser.LineParser("mllog").batches(io.BytesIO(text.encode())) for each in batch
    ]
    assert [(each.key, each.line) for each in found] == [
        *((each["key"], 1) for each in EVENTS),
        ("cache_clear", 2),
    ]
    assert all(earlier.precedes(later) for earlier, later in itertools.pairwise(found))


def test_megabytes_of_a_progress_bar_do_not_reorder_the_events_of_their_line(check_log):
    setup = line_of(EVENTS, "init_stop")
    text = log_text(EVENTS[:setup]) + "50%\n" * (2 << 20) + log_text(EVENTS[setup:])
    report = check_log(text.replace("\n", "\r"))
    assert report.findings == ()
    assert report.results[0].runs[0].minutes == check_log(EVENTS).results[0].runs[0].minutes


@pytest.mark.parametrize(
    "events",
    [
        EVENTS,
        WRONG,
        [*WRONG[:2], *WRONG[4:], *WRONG[2:4]],  # names its benchmark and division last
        [*EVENTS, *[event(start_ms(0), "lora_rank", rank) for rank in (16, 16, 16, 8, 16, 16, 16)]],
        EVENTS + valid_events(index=1),
        valid_events("training-5.0", "stable_diffusion"),
        valid_events("training-5.1", "llama31_405b", opt_base_learning_rate=1.0)[::-1],
    ],
    ids=range(7),
)
def test_a_huge_log_is_checked_in_pieces_with_the_same_outcome(events, check_log, monkeypatch):
    whole = check_log(events, "training-5.0")
    monkeypatch.setattr(quality, "_MOST_UNSETTLED", 1)
    monkeypatch.setattr(parser, "_CHUNK_BYTES", 1)
    monkeypatch.setattr(record, "_PIECE_BYTES", 1)
    in_pieces = check_log(events, "training-5.0")
    assert codes(in_pieces, "error") == codes(whole, "error")
    assert in_pieces.results[0].runs[0].minutes == whole.results[0].runs[0].minutes
    assert in_pieces.results[0].runs[0].amount == whole.results[0].runs[0].amount


def old_log(lines):
    return "".join(f":::MLPv0.5.0 ssd {seconds} (train.py:1) {rest}\n" for seconds, rest in lines)


@pytest.mark.parametrize(
    ("stop", "valid"), [("", True), (': {"success": true}', True), (': {"success": false}', False)]
)
def test_round_0_5(stop, valid, check_log):
    quality = f"eval_accuracy: {json.dumps({'epoch': 48, 'value': 0.22})}"
    text = old_log(
        [
            (1541710800.5, "run_start"),
            (1541710900, "note: free text"),
            (1541711400, quality),
            (1541711400.5, f"run_stop{stop}"),
        ]
    )
    (result,) = check_log(text, "training-0.5").results
    assert (result.benchmark, result.runs[0].minutes, result.runs[0].quality, result.valid) == (
        "ssd",
        10,
        0.22,
        valid,
    )


@pytest.mark.parametrize("benchmark", mlaudit.load_ruleset("training-0.6").benchmarks)
def test_round_0_6_counts_seconds_and_lets_departures_stand(benchmark, check_log):
    events = valid_events("training-0.6", benchmark, opt_name="lars" if benchmark == "resnet" else "adam")
    events.append(event(start_ms(0), "eval_result", iteration=3, timestamp=600))
    assert check_log(as_round_0_6(events), "training-0.6").findings == ()
    report = check_log(as_round_0_6(changed(events, "cache_clear", value=None)), "training-0.6")
    assert (report.passed, codes(report), report.results[0].runs[0].minutes) == (True, {"fixed-value"}, 10)


def test_a_run_may_state_its_time_in_place_of_run_stop(check_log):
    events = [
        *valid_events("training-0.6", "minigo")[:-1],
        event(0, "eval_result", iteration=3, timestamp=90),
    ]
    (result,) = check_log(as_round_0_6(events), "training-0.6").results
    assert (result.valid, result.runs[0].minutes) == (True, 1.5)


def test_a_folder_of_logs_with_any_names_is_scored(tmp_path):
    for index in range(10):
        write_log(tmp_path / f"job-{index}.log", valid_events(index=index))
    write_log(tmp_path / "notes.txt", "nothing here")
    (result,) = mlaudit.check(tmp_path, RULESET).results
    assert (result.path, result.score, result.system, result.valid) == (".", 10, None, True)
