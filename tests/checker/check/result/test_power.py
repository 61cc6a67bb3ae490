import pytest

from generated import (
    at_one_pace,
    changed,
    codes,
    event,
    power_events,
    power_files,
    start_ms,
    without,
)

KEPT, DROPPED = "power/result_3/node_0.txt", "power/result_9/node_0.txt"


def each_run(name, events):
    return {f"power/result_{index}/{name}": events(index) for index in range(10)}


def test_energy_is_the_mean_over_the_kept_runs_times_the_factor(check_package):
    files = each_run(
        "node_0.txt", lambda index: power_events(index, watts=1000 * (index + 1), seconds=60 * (10 + index))
    )
    report = check_package(
        lambda index: at_one_pace(index, 10 + index),
        files={**files, "scaling.json": '{"scaling_factor": 2}'},
    )
    wanted = sum(1000 * (index + 1) * 60 * (10 + index) for index in range(1, 9)) / 8 * 2
    assert (codes(report), report.results[0].joules) == (set(), pytest.approx(wanted))


def test_nodes_switches_and_efficiency_add_up(check_package):
    node = each_run(
        "node_1.txt",
        lambda index: [
            *power_events(index, watts=2000)[300::-1],
            *power_events(index, watts=2000)[301:],
            event(0, "conversion_eff", 0.9),
        ],
    )
    switch = each_run(
        "sw_0.txt", lambda index: [event(0, "conversion_eff", 0.5), event(0, "interconnect_power_est", 200)]
    )
    report = check_package(files={**power_files(), **node, **switch})
    assert (report.findings, report.results[0].joules) == ((), pytest.approx((1000 + 1800 + 100) * 600))


@pytest.mark.parametrize(
    ("code", "files"),
    [
        ("power-sampling", power_files(every=5)),
        ("power-sampling", power_files(every=20)),
        ("power-coverage", power_files(seconds=300)),
        ("power-gap", each_run("node_0.txt", lambda index: power_events(index)[:-1])),
        (
            "power-gap",
            each_run(
                "node_0.txt",
                lambda i: changed(power_events(i), "power_measurement_stop", time_ms=start_ms(i)),
            ),
        ),
        ("power-switch", {**power_files(), **each_run("sw_0.txt", power_events)}),
        ("power-names", each_run("node_1.txt", power_events)),
    ],
)
def test_a_doubtful_power_log_is_a_warning_and_still_scored(code, files, check_package):
    report = check_package(files=files)
    assert (report.passed, codes(report), report.results[0].joules) == (True, {code}, pytest.approx(600_000))


@pytest.mark.parametrize(
    "faulty",
    [
        without(power_events(3), "power_measurement_start"),
        without(power_events(3), "power_reading"),
        changed(power_events(3), "power_reading", value="1 kW"),
        "",
        None,
    ],
)
def test_a_faulty_power_log_is_named_and_the_time_stands(faulty, check_package):
    for org, path, severity, joules in (("A", KEPT, "error", None), ("B", DROPPED, "warning", 600_000)):
        files = {
            name: content for name, content in {**power_files(), path: faulty}.items() if content is not None
        }
        report = check_package(files=files, org=org)
        (finding,) = report.findings
        assert (finding.severity, report.results[0].score, report.results[0].joules) == (severity, 10, joules)
        assert path.removesuffix("/node_0.txt") in finding.path


def test_every_node_is_measured_in_every_run(check_package):
    assert codes(check_package(files=power_files(), number_of_nodes="2")) == {"power-coverage"}
    assert codes(
        check_package(files={**power_files(), "power/result_3/node_1.txt": power_events(3, 900)})
    ) == {"power-files"}
