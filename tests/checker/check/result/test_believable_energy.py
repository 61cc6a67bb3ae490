"""Energy comes only from readings of the run, and what is doubtful about them is said."""

import json

import pytest

from generated import RULESET, changed, codes, event, power_events, power_files, write_package

HOUR_MS = 3_600_000


def each_run(edit, **options):
    return {f"power/result_{index}/node_0.txt": edit(power_events(index, **options)) for index in range(10)}


def shifted(by_ms):
    return lambda events: [{**each, "time_ms": each["time_ms"] + by_ms} for each in events]


def estimated(events):
    return [{**each, "metadata": {"estimate": True}} for each in events]


@pytest.mark.parametrize(
    ("files", "words"),
    [
        (each_run(shifted(-72 * HOUR_MS)), "but the run lasts from 2025-09-16"),
        (each_run(shifted(400_000)), "but the run lasts from"),
        (
            each_run(lambda events: [*events[:561], events[-1]]),
            "40.0 s before power_measurement_stop (line 562)",
        ),
        (each_run(lambda events: events[:301]), "breaks off 300 s before the end"),
        (each_run(lambda events: [*events[:100], *events[500:]]), "no reading comes for 401 s"),
    ],
    ids=["another day", "mostly afterwards", "the source failed", "the sampler was killed", "a long pause"],
)
def test_readings_that_miss_the_run_give_no_energy_and_the_time_stands(files, words, check_package):
    report = check_package(files=files)
    (result,) = report.results
    assert (codes(report, "error"), result.joules, result.score) == ({"power-missed-run"}, None, 10)
    assert any(words in finding.message for finding in report.findings)


@pytest.mark.parametrize(
    ("files", "code", "words"),
    [
        (power_files(watts=1), "power-implausible", "1 W, too little for a node with 8 accelerators"),
        (each_run(lambda events: changed(events, "power_reading", value=0)), "power-implausible", "are 0"),
        (
            each_run(lambda events: changed(events, "power_reading", value=900)),
            "power-implausible",
            "are 900",
        ),
        (each_run(lambda events: [*events, event(0, "conversion_eff", 0.01)]), "power-implausible", "0.01"),
        (each_run(lambda events: [*events[:100], *events[200:]]), "power-gap", "101 s"),
        (each_run(shifted(120_000)), "power-coverage", "for 480 s of a run of 600 s"),
        (power_files(seconds=1200), "power-coverage", "600 s from outside"),
    ],
)
def test_doubtful_readings_are_named_and_used(files, code, words, check_package):
    report = check_package(files=files)
    assert (report.passed, report.results[0].joules is None) == (True, False)
    assert any(words in finding.message for finding in report.findings if finding.code == code)


def test_too_little_depends_on_the_accelerator(check_package):
    assert codes(check_package(files=power_files(watts=2000), accelerator_model_name="A100")) == set()
    report = check_package(files=power_files(watts=2000), accelerator_model_name="NVIDIA GB200")
    assert codes(report) == {"power-implausible"}


def test_readings_that_were_copied_to_another_time_are_named(check_package):
    files = power_files()
    files["power/result_4/node_0.txt"] = shifted(10 * HOUR_MS)(power_events(3))
    (finding,) = check_package(files=files).findings
    assert finding.message == "every reading is the same as in power/result_3/node_0.txt"


@pytest.fixture
def estimate(tmp_path):
    return write_package(tmp_path / "new", files=each_run(estimated))


@pytest.mark.parametrize(
    ("arguments", "file", "marks"),
    [
        (["check"], None, ["warning[power-estimate]", "600.0 (estimate)"]),
        (["check", "--format", "json"], None, ['"joules": 600000.0, "joules_estimated": true']),
        (["summary"], None, ["600.0 (estimate)", "1000 (estimate)"]),
        (["summary"], "out.md", ["600.0 (estimate)"]),
        (["summary"], "out.json", ['"joules_estimated": true']),
        (["summary"], "out.csv", [",joules_estimated,init_s,", ",true,8.0,"]),
        (["report"], "out.html", ["600.0 (estimate)", '"estimated":true']),
    ],
)
def test_an_estimate_is_marked_wherever_it_appears(arguments, file, marks, estimate, command, tmp_path):
    output = ["--output", tmp_path / file] if file else []
    text = command(*arguments, estimate, "--ruleset", RULESET, *output)[1]
    text = (tmp_path / file).read_text() if file else text
    assert [mark for mark in marks if mark not in text] == []


def test_diff_says_that_an_energy_is_an_estimate(estimate, command, tmp_path):
    old = write_package(tmp_path / "old", files=each_run(estimated, watts=2000))
    assert "joules_estimated: true -> true" in command("diff", old, estimate, "--ruleset", RULESET)[1]


def test_an_estimate_does_not_beat_a_measurement(estimate, command, tmp_path):
    write_package(estimate.parent, files=power_files(watts=2000), org="Metered")
    command("summary", estimate.parent, "--ruleset", RULESET, "--output", tmp_path / "out.json")
    assert [each["unbeaten"] for each in json.loads((tmp_path / "out.json").read_text())["results"]] == [
        True
    ] * 2
