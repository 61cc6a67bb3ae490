import gzip
import json
import lzma
import math
import statistics

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mlaudit
from generated import aborted, line_of, log_text, power_events, valid_events, write_log, write_package
from mlaudit._commands.select.traits import TraitIndex, numbers_in
from mlaudit._commands.select.windows import median_of, runs_needed, windows_of
from mlaudit._scoring import method_of

RULESET, BENCHMARK = "training-5.1", "llama31_405b"  # three runs, so a window's score is its middle one


def run(index, minutes, **chosen):
    events = valid_events(RULESET, BENCHMARK, index=index, minutes=minutes or 1, **chosen)
    return events if minutes else aborted(events)


@pytest.fixture
def pick(cli, tmp_path):
    """The runs start in the given order, and are named in the opposite one. None is a failed run."""

    def write_and_select(times, *arguments):
        for index, minutes in enumerate(times):
            write_log(tmp_path / f"runs/result_{len(times) - index}.txt", run(index, minutes))
        return cli("select", "runs", "--ruleset", RULESET, *arguments)

    return write_and_select


def test_takes_the_median_window_in_order_of_start(pick):
    data = pick([10, 20, 30, 11, 12], "--format", "json").json
    assert [window["minutes"] for window in data["windows"]] == [20, 20, 12]
    assert data["chosen"] == {"files": [f"runs/result_{n}.txt" for n in (5, 4, 3)], "minutes": 20}


def test_an_infinite_setting_is_valid_json(cli, tmp_path):
    for index, limit in enumerate([math.inf] * 3 + [1]):
        write_log(tmp_path / f"runs/result_{index}.txt", run(index, 10, opt_limit=limit))
    printed = cli("select", "runs", "--ruleset", RULESET, "--format", "json").out
    assert json.loads(printed, parse_constant=pytest.fail)["series"][0]["settings"]["opt_limit"] == "Infinity"


def test_of_two_middle_windows_takes_the_slower(pick):
    outcome = pick([10, 11, 12, 13])
    assert "Submit runs 2-4: 12.000 minutes, the slower of the middle two of 2 windows" in outcome.out
    assert "runs 1-3" in outcome.out


def test_windows_with_too_many_failures_count_as_infinite(pick):
    data = pick([None, None, 10, 11, 12], "--format", "json").json
    assert [window["minutes"] for window in data["windows"]] == [None, 11, 11]
    assert data["chosen"]["minutes"] == 11


def test_an_infinite_median_is_no_result(pick, tmp_path):
    outcome = pick([10, 11, None, None], "-o", "chosen")
    assert outcome.status == 1
    assert "No valid result" in outcome.out
    assert not (tmp_path / "chosen").exists()


def test_a_run_that_died_before_its_clock_keeps_its_place(pick, tmp_path):
    events = run(1, 10)
    write_log(tmp_path / "runs/result_99.txt", events[: line_of(events, "init_stop") - 1])
    data = pick([10, 11, 12], "--format", "json").json
    assert [each["valid"] for each in data["runs"]] == [True, False, True, True]


def test_copies_the_runs_with_their_power_logs(pick, tmp_path):
    power = write_log(tmp_path / "runs/power/result_3/node_0.txt", power_events(1, seconds=5))
    assert pick([10, 11, 12, 13], "-o", "chosen").status == 0
    files = {str(path.relative_to(tmp_path / "chosen")): path for path in tmp_path.glob("chosen/**/*.txt")}
    assert sorted(files) == ["power/result_0/node_0.txt", "result_0.txt", "result_1.txt", "result_2.txt"]
    assert files["result_0.txt"].read_bytes() == (tmp_path / "runs/result_3.txt").read_bytes()
    assert files["power/result_0/node_0.txt"].read_bytes() == power.read_bytes()


@pytest.mark.parametrize("name", ["result_7.txt", "scaling.json", "power/result_0/node_0.txt"])
def test_never_copies_among_another_results_files(pick, tmp_path, snapshot, name):
    write_log(tmp_path / "chosen" / name, "mine")
    before = snapshot(tmp_path / "chosen")
    outcome = pick([10, 11, 12], "-o", "chosen")
    assert outcome.status == 2
    assert "already has" in outcome.err
    assert snapshot(tmp_path / "chosen") == before


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("result_9.txt", "srun: error\n", "no dated event"),
        ("job.o7.xz", lzma.compress(b"anything"), "compressed with xz"),
        ("job.o7.gz", gzip.compress(log_text(run(7, None)).encode())[:-40], "cut short"),
        ("job.o7", log_text(run(7, None)).encode("utf-16"), "UTF-16"),
        ("more_logs.tar.gz", b"", "an archive"),
        ("job.json", json.dumps(log_text(run(7, None)).splitlines()), "wrapped in a JSON string"),
    ],
    ids=range(6),
)
def test_refuses_a_file_that_may_hide_a_run(pick, tmp_path, name, content, message):
    write_log(tmp_path / "runs" / name, content)
    outcome = pick([10, 11, 12])
    assert (outcome.status, name in outcome.err, message in outcome.err) == (2, True, True)


@pytest.mark.parametrize("name", ["dump.tar.gz", "dump.zip", "dump.tar.xz"])
@pytest.mark.parametrize("is_named", [True, False])
def test_an_archive_is_not_called_empty(cli, tmp_path, name, is_named):
    write_log(tmp_path / "runs" / name, b"anything")
    outcome = cli("select", f"runs/{name}" if is_named else "runs")
    assert (outcome.status, f"{name} is an archive; unpack it" in outcome.err) == (2, True)


SOME_TRAITS = st.dictionaries(
    st.sampled_from("abc"), st.sampled_from([1, 1.0, 2, "1", [1], {"x": [1]}, None])
)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(SOME_TRAITS, max_size=8), SOME_TRAITS)
def test_the_index_finds_the_series_that_no_setting_rules_out(all_traits, traits):
    index = TraitIndex()
    for number, each in enumerate(all_traits):
        index.add(number, each)
    assert set(numbers_in(index.agreeing(traits))) == {
        number
        for number, each in enumerate(all_traits)
        if all(each[key] == traits[key] for key in each.keys() & traits.keys())
    }


def test_refuses_a_copy_with_another_clock(cli, tmp_path):
    events = valid_events()
    write_log(tmp_path / "runs/a", events)
    write_log(tmp_path / "runs/b", [{**each, "time_ms": each["time_ms"] + 5000} for each in events])
    assert "b is the same run as a" in cli("select", "runs").err


@pytest.mark.parametrize(
    ("times", "needed", "status"), [([10, 11], 1, 2), ([10, None, None], 4, 1), ([9] * 3, 0, 0)]
)
def test_says_how_many_more_runs_are_needed(pick, times, needed, status):
    outcome = pick(times, "--format", "json")
    assert (outcome.status, outcome.json["needed"]) == (status, needed)
    assert (f"it needs {needed} more valid run" in pick(times).out) == bool(needed)


def test_failed_runs_count_under_any_name(pick, tmp_path):
    write_log(tmp_path / "runs/job.o4103", run(3, None))
    write_log(tmp_path / "runs/.old/deep/job.err", run(4, None))
    outcome = pick([10, 11, 12], "--format", "json")
    assert [each["valid"] for each in outcome.json["runs"]] == [True, True, True, False, False]
    write_log(tmp_path / "runs/slurm-9.gz", gzip.compress(log_text(run(5, None)).encode()))
    assert "No valid result" in pick([10, 11, 12]).out


def test_every_file_is_a_run_or_is_named(pick, tmp_path):
    write_log(tmp_path / "runs/notes.md", "Events start with :::MLLOG in a line.\n")
    write_log(tmp_path / "runs/job.err", "")
    write_log(tmp_path / "runs/model.pt", b"PK\x03\x04\0")
    write_log(tmp_path / "runs/job.out", "banner\n" + log_text(run(0, 10)[:-3]))
    write_log(tmp_path / "runs/power/result_1/node_0.txt", power_events(0, seconds=3))
    write_log(tmp_path / "runs/power/result_8/node_0.txt", power_events(0, seconds=3))
    write_log(tmp_path / "runs/.git/HEAD", "")
    (tmp_path / "runs/latest").symlink_to("result_1.txt")
    data = pick([10, 11, 12], "--format", "json").json
    assert {each["file"].removeprefix("runs/"): each["reason"] for each in data["left_out"]} == {
        ".git": "it is a tool's own folder",
        "job.err": "it has no events",
        "job.out": "it is the same run as result_3.txt",
        "latest": "it is a link to what is read under another name",
        "model.pt": "it has no events",
        "notes.md": "its events are not those of a run",
        "power/result_8/node_0.txt": "it is a power log, but of no one run here",
    }
    assert (data["chosen"]["minutes"], "job.out  " in pick([10, 11, 12]).out) == (11, True)


@pytest.mark.parametrize("dies_at", ["run_stop", "eval_start", "init_stop"])
def test_relaunches_in_one_file_are_taken_apart(cli, tmp_path, dies_at):
    first = run(0, None)
    launches = [first[: line_of(first, dies_at) - (dies_at != "run_stop")], run(1, 11), run(2, 12)]
    write_log(tmp_path / "job.log.gz", gzip.compress("".join(map(log_text, launches)).encode()))
    data = cli("select", "job.log.gz", "--ruleset", RULESET, "-o", "chosen", "--format", "json").json
    lines = [1, len(launches[0]) + 1, len(launches[0]) + len(launches[1]) + 1]
    assert [(each["line"], each["valid"]) for each in data["runs"]] == list(
        zip(lines, [False, True, True], strict=True)
    )
    assert [(tmp_path / f"chosen/result_{n}.txt").read_text() for n in range(3)] == list(
        map(log_text, launches)
    )
    assert mlaudit.check(tmp_path / "chosen", RULESET).results[0].minutes == 12


@pytest.fixture
def mixed(tmp_path):
    """Two configurations of one benchmark, one after the other, and another benchmark."""
    for index in range(6):
        write_log(
            tmp_path / f"runs/a{index}", run(index, 10 + index, gradient_accumulation_steps=1 + index // 3)
        )
    for index in range(5):
        write_log(tmp_path / f"runs/b/{index}", valid_events(RULESET, "retinanet", index=10 + index))


@pytest.mark.usefixtures("mixed")
def test_each_benchmark_and_configuration_is_a_series(cli, tmp_path):
    data = cli("select", "runs", "--format", "json").json
    assert [(each["benchmark"], each["settings"], each["chosen"]["minutes"]) for each in data["series"]] == [
        (BENCHMARK, {"gradient_accumulation_steps": 1}, 11),
        (BENCHMARK, {"gradient_accumulation_steps": 2}, 14),
        ("retinanet", {}, 10),
    ]
    assert "--where KEY=VALUE" in cli("select", "runs", "-o", "box").err
    assert not (tmp_path / "box").exists()
    assert cli("select", "runs", "-o", "box", "--ignore", "gradient_accumulation_steps").status == 0
    assert [(each.path, each.minutes) for each in mlaudit.check(tmp_path / "box").results] == [
        (BENCHMARK, 13),
        ("retinanet", 10),
    ]


@pytest.mark.usefixtures("mixed")
def test_one_series_is_taken_by_its_settings_and_the_folders_name(cli):
    flags = ["-o", f"box/{BENCHMARK}", "--where", "gradient_accumulation_steps=2", "--format", "json"]
    data = cli("select", "runs", *flags).json
    assert (data["chosen"]["minutes"], data["copied_to"], len(data["left_out"])) == (
        14,
        f"box/{BENCHMARK}",
        8,
    )


@pytest.mark.usefixtures("mixed")
def test_a_run_that_died_before_its_settings_counts_where_it_lies(cli, tmp_path):
    write_log(
        tmp_path / "runs/early", [{**each, "time_ms": each["time_ms"] + 60_000} for each in run(4, 1)[:2]]
    )
    series = cli("select", "runs", "--format", "json").json["series"]
    assert [[each["assumed"] for each in own["runs"]] for own in series[:2]] == [
        [False] * 3,
        [False, False, True, False],
    ]


def test_two_systems_are_two_series(cli, tmp_path):
    write_package(tmp_path, benchmark=BENCHMARK, system="one")
    package = write_package(tmp_path, lambda index: run(5 + index, 20), benchmark=BENCHMARK, system="two")
    series = cli("select", package, "--ruleset", RULESET, "--format", "json").json["series"]
    assert [each["settings"] for each in series] == [{"system": "one"}, {"system": "two"}]


def test_logs_may_be_named_one_by_one(cli, tmp_path):
    logs = [write_log(tmp_path / f"job{index}/out.log", run(index, 10 + index)) for index in range(3)]
    data = cli("select", *reversed(logs), "--ruleset", RULESET, "--format", "json").json
    assert data["chosen"] == {"files": [f"job{index}/out.log" for index in range(3)], "minutes": 11}


@settings(derandomize=True, deadline=None)
@given(st.lists(st.none() | st.integers(1, 50), min_size=3, max_size=12))
def test_the_choice_is_the_upper_median_of_the_windows(times):
    def median(times):
        runs = [mlaudit.Run(file="", valid=bool(minutes), minutes=minutes) for minutes in times]
        return median_of(windows_of(method, benchmark, runs)), runs_needed(method, benchmark, runs)

    benchmark = mlaudit.load_ruleset(RULESET).benchmark(BENCHMARK)
    method = method_of(mlaudit.load_ruleset(RULESET))
    padded = [minutes or math.inf for minutes in times]
    expected = statistics.median_high(sorted(padded[n : n + 3])[1] for n in range(len(times) - 2))
    window, needed = median(times)
    assert (window.minutes if window else math.inf) == expected
    assert [median(times + [1] * more)[0] is not None for more in range(needed + 1)] == [False] * needed + [
        True
    ]
