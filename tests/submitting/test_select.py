import math
import statistics

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mlaudit
from generated import aborted, line_of, power_events, valid_events, write_log, write_package
from mlaudit._submit.selection import select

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
    ("extra", "message"),
    [
        (lambda: run(0, 10), "the same run"),
        (lambda: run(7, 10, global_batch_size=2304), "differ in global_batch_size"),
        (lambda: run(7, 10, submission_division="open"), "differ in division"),
        (lambda: valid_events(index=7), "differ in benchmark"),
        (lambda: "srun: error\n", "no dated event"),
    ],
)
def test_refuses_runs_that_are_not_one_series(pick, tmp_path, extra, message):
    write_log(tmp_path / "runs/result_extra.txt", extra())
    outcome = pick([10, 11, 12])
    assert outcome.status == 2
    assert message in outcome.err


def test_refuses_too_few_runs(pick):
    assert "add 1 run to the 2 given" in pick([10, 11]).err


def test_refuses_two_systems(cli, tmp_path):
    for system in ("one", "two"):
        package = write_package(tmp_path, benchmark=BENCHMARK, system=system)
    assert "differ in system" in cli("select", package, "--ruleset", RULESET).err


def test_logs_may_be_named_one_by_one(cli, tmp_path):
    logs = [write_log(tmp_path / f"job{index}/out.log", run(index, 10 + index)) for index in range(3)]
    data = cli("select", *reversed(logs), "--ruleset", RULESET, "--format", "json").json
    assert data["chosen"] == {"files": [f"job{index}/out.log" for index in range(3)], "minutes": 11}


@settings(derandomize=True, deadline=None)
@given(st.lists(st.none() | st.integers(1, 50), min_size=3, max_size=12))
def test_the_choice_is_the_upper_median_of_the_windows(tmp_path_factory, times):
    runs = tuple(
        mlaudit.Run(file=f"result_{index}.txt", valid=bool(minutes), minutes=minutes, start_ms=index)
        for index, minutes in enumerate(times)
    )
    result = mlaudit.Result(
        path=".", benchmark=BENCHMARK, division="closed", valid=False, runs=runs[::-1], ruleset=RULESET
    )
    root = tmp_path_factory.getbasetemp()
    report = mlaudit.Report(
        ruleset=RULESET,
        ruleset_reason=None,
        root=root,
        results=(result,),
        findings=(),
        rulesets={RULESET: mlaudit.load_ruleset(RULESET)},
    )
    padded = [minutes or math.inf for minutes in times]
    expected = statistics.median_high(sorted(padded[n : n + 3])[1] for n in range(len(times) - 2))
    median = select(report).median
    assert (median.minutes if median else math.inf) == expected
