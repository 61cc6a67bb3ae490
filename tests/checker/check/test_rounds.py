"""Several rounds in one call, and rounds that have no ruleset."""

import json

import jsonschema
import pytest

import mlaudit
from generated import RULESET, valid_events, write_log, write_package
from mlaudit._rules.bundled import load_schema

OLD, NEW = "training_results_v5.0", "training_results_v5.1"


def lora_run(index):
    return valid_events("training-5.0", index=index)


@pytest.fixture
def rounds(tmp_path):
    """The same LoRA runs are in both."""
    write_package(tmp_path / OLD, ruleset="training-5.0", benchmark="bert")
    write_package(tmp_path / OLD, lora_run)
    write_package(tmp_path / NEW, benchmark="llama31_8b")
    write_package(tmp_path / NEW, lora_run)
    return tmp_path


@pytest.mark.parametrize("paths", [[""], [OLD, NEW]])
def test_each_round_gets_its_own_ruleset(paths, rounds, command):
    arguments = ["check", *(rounds / path for path in paths)]
    report = json.loads(command(*arguments, "--format", "json")[1])
    jsonschema.validate(report, load_schema("report"))
    assert (report["ruleset"], report["findings"]) == ("training-5.0", [])
    assert [result["ruleset"] for result in report["results"]] == ["training-5.0"] * 2 + [RULESET] * 2
    output = command(*arguments)[1]
    assert f"ruleset of {NEW}: training-5.1, because the folder {NEW}" in output
    assert "4 of 4 results valid under training-5.0 and training-5.1" in output


def test_rounds_in_folders_of_any_name_are_told_apart_by_their_logs(rounds):
    (rounds / OLD).rename(rounds / "a")
    (rounds / NEW).rename(rounds / "b")
    report = mlaudit.check(rounds)
    assert [(part.path[0], part.ruleset) for part in report.parts] == [("a", "training-5.0"), ("b", RULESET)]
    assert report.findings == ()


def test_a_named_ruleset_applies_to_all_but_runs_are_shared_only_within_a_round(rounds):
    report = mlaudit.check(rounds, RULESET)
    assert {result.ruleset for result in report.results} == {RULESET}
    assert {finding.code for finding in report.findings} == {"unknown-benchmark"}


@pytest.mark.parametrize("name", ["summary", "select"])
def test_results_under_different_rules_are_not_set_against_each_other(name, rounds, command):
    status, output, errors = command(name, rounds)
    assert (status, output) == (2, "")
    assert "one round at a time" in errors


@pytest.mark.parametrize("name", ["hpc_results_v0.7", "training_results_v7.0", "training-5.10"])
def test_a_round_without_a_ruleset_is_told_so(name, tmp_path):
    package = write_package(tmp_path / name)
    with pytest.raises(mlaudit.MlauditError, match="has no rules"):
        mlaudit.check(package)
    assert mlaudit.check(package, RULESET).passed
    write_package(tmp_path / NEW)
    report = mlaudit.check(tmp_path)
    assert [(finding.code, finding.path) for finding in report.findings] == [("unchecked-path", name)]
    assert len(report.results) == 1


def test_a_version_in_a_longer_name_is_not_a_round(tmp_path):
    assert mlaudit.check(write_package(tmp_path / "pretraining_v2.5_runs")).ruleset == RULESET


@pytest.mark.parametrize("name", ["llama2-70b-lora", "Llama2_70B_LoRA", "LLAMA2_70B_LORA"])
def test_a_respelt_benchmark_still_tells_the_round(name, check_log):
    report = check_log(valid_events(submission_benchmark=name), None)
    assert (report.ruleset, report.passed) == (RULESET, False)
    assert "did you mean llama2_70b_lora?" in report.findings[0].message


def test_a_near_miss_that_tells_no_round_gets_the_likely_name(check_log):
    with pytest.raises(mlaudit.MlauditError, match="if llama2_70b_lora is meant"):
        check_log(valid_events(submission_benchmark="llama2_lora"), None)


def test_logs_outside_packages_have_no_say_in_the_packages_ruleset(tmp_path):
    package = write_package(tmp_path)
    other = write_log(tmp_path / "run.log", valid_events("hpc-3.0", "openfold"))
    report = mlaudit.check([package, other])
    assert ([result.ruleset for result in report.results], report.passed) == ([RULESET, "hpc-3.0"], True)
    assert list(mlaudit.check([package, write_log(other, "")]).rulesets) == [RULESET]


def test_a_fault_outside_all_rounds_is_kept_beside_a_round_without_a_ruleset(tmp_path):
    write_package(tmp_path / "hpc_results_v0.7")
    write_package(tmp_path / NEW)
    write_log(tmp_path / "late.tar.gz", "")
    assert {finding.path for finding in mlaudit.check(tmp_path).findings} == {
        "hpc_results_v0.7",
        "late.tar.gz",
    }
