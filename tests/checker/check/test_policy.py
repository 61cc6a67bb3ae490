"""Why a finding is less grave than its code usually is, and what that means for its result."""

import pytest

import mlaudit
from generated import (
    BENCHMARK,
    RULESET,
    aborted,
    power_files,
    valid_events,
    without,
    write_log,
    write_package,
)


def only(report, code):
    (finding,) = [finding for finding in report.findings if finding.code == code]
    return finding


def one_run_aborted(index):
    events = valid_events(index=index)
    return aborted(events) if index == 3 else events


def one_seed_repeated(index):
    return valid_events(index=index, seed=max(index, 1))


def test_an_error_that_stands_is_not_lowered(check_package):
    report = check_package(one_seed_repeated)
    finding = only(report, "seed-repeated")
    assert (finding.severity, finding.lowered, report.results[0].valid) == ("error", None, False)


def test_a_dropped_run(check_package):
    report = check_package(one_run_aborted)
    finding = only(report, "not-converged")
    assert (finding.severity, finding.lowered.cause, finding.subject) == ("warning", "dropped-run", "run")
    assert report.results[0].valid


def test_the_power_log_of_a_dropped_run(check_package):
    files = {**power_files(), "power/result_3/node_0.txt": "no events\n"}
    report = check_package(one_run_aborted, files=files)
    findings = [finding for finding in report.findings if finding.subject == "power"]
    assert {(each.severity, each.lowered.cause) for each in findings} == {("warning", "dropped-run")}
    assert report.results[0].valid


def test_a_bypass_names_who_asked_for_it(check_package):
    by_flag = check_package(one_seed_repeated, options={"seed_checker_bypass": True})
    assert only(by_flag, "seed-repeated").lowered == mlaudit.Lowering(
        "bypass", "bypassed by --seed-checker-bypass"
    )
    by_file = check_package(one_seed_repeated, files={"package_checker_params": "seed-checker-bypass\n"})
    assert only(by_file, "seed-repeated").lowered.reason.endswith(f"{BENCHMARK}/package_checker_params")
    assert by_file.results[0].valid


def test_a_seed_of_a_lone_log(check_log):
    finding = only(check_log(without(valid_events(), "seed")), "seed-missing")
    assert (finding.severity, finding.lowered.cause) == ("warning", "lone-log")
    assert only(check_log(valid_events(seed="lucky")), "seed-invalid").severity == "error"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("severities: {fixed-value: note}", "ruleset"),
        (f"benchmarks: {{{BENCHMARK}: {{closed: {{lora_rank: {{severity: note}}}}}}}}", "rule"),
    ],
)
def test_the_rules_lower_it(change, cause, check_log, tmp_path):
    rules = write_log(tmp_path / "rules.yaml", f"extends: {RULESET}\n{change}\n")
    report = check_log(valid_events(lora_rank=32), rules)
    finding = only(report, "fixed-value")
    assert (finding.severity, finding.lowered.cause) == ("note", cause)
    assert report.results[0].runs[0].valid


def test_a_circumstance(check_package):
    finding = only(check_package(files={"scaling.json": '{"scaling_factor": 2}'}), "scaling-differs")
    assert (finding.severity, finding.lowered.cause) == ("note", "circumstance")


def test_werror_undoes_an_excuse_and_keeps_the_score(check_package):
    report = check_package(one_run_aborted, options={"werror": True})
    finding = only(report, "not-converged")
    assert (finding.severity, finding.lowered) == ("error", None)
    assert (report.results[0].valid, report.results[0].minutes) == (False, 10)


def test_a_systems_error_refuses_its_results_and_no_others(tmp_path):
    write_package(tmp_path, org="Good")
    write_package(tmp_path, org="Bad", status=None)
    report = mlaudit.check(tmp_path, RULESET)
    finding = only(report, "system-field")
    assert (finding.subject, finding.organisation) == ("system", "Bad")
    assert {result.organisation: result.valid for result in report.results} == {"Bad": False, "Good": True}
