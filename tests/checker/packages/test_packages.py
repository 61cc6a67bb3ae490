"""Layouts, system descriptions, hygiene, and choosing a ruleset."""

import json
import os
import shutil

import pytest

import mlaudit
from generated import RULESET, codes, system_description, valid_events, write_log, write_package

RESULT = "ExampleOrg/results/box/llama2_70b_lora"
SYSTEM = "../../../systems/box.json"
DESCRIPTION = json.dumps(system_description(), indent=1)


@pytest.mark.parametrize("depth", range(5))
def test_any_folder_on_the_way_to_a_result_can_be_checked(depth, tmp_path):
    write_package(tmp_path / "round [2] é", status="someday")
    parts = RESULT.split("/")
    report = mlaudit.check(tmp_path.joinpath("round [2] é", *parts[:depth]), RULESET)
    assert [(result.path, result.score, result.valid) for result in report.results] == [
        ("/".join(parts[depth:]) or ".", 10, False)
    ]
    assert (report.root / report.findings[0].path).is_file()


def test_several_paths_are_named_from_their_common_folder_and_counted_once(tmp_path):
    first, second = write_package(tmp_path, org="A"), write_package(tmp_path, org="B", status="someday")
    report = mlaudit.check([first, second, second / "results"], RULESET)
    assert [(result.path[0], result.valid) for result in report.results] == [("A", True), ("B", False)]
    assert [finding.code for finding in report.findings].count("system-field") == 1


@pytest.mark.parametrize(
    ("content", "code", "line", "words"),
    [
        (DESCRIPTION[:-2] + ",\n}", "system-unreadable", DESCRIPTION.count("\n"), "no comma after the last"),
        (DESCRIPTION.replace('"closed"', "closed"), "system-unreadable", 3, "not valid JSON"),
        (DESCRIPTION.encode("utf-16"), "system-unreadable", None, "UTF-8"),
        ("[]", "system-unreadable", None, "not a JSON object"),
        ("[" * 100_000, "system-unreadable", None, "more than 500"),
        (DESCRIPTION.replace('"cooling"', '"coolng"'), "system-field", None, "there is a field coolng"),
        (DESCRIPTION.replace("on-premise", "onprem"), "system-field", 4, "Available cloud"),
        (json.dumps(system_description(cooling="FILL IN")), "system-field", 1, "cooling still says"),
    ],
    ids=range(8),
)
def test_a_faulty_system_file_is_named_and_the_result_still_scored(content, code, line, words, check_package):
    report = check_package(files={SYSTEM: content})
    (finding,) = report.findings
    assert (finding.code, finding.path, finding.line) == (code, "systems/box.json", line)
    assert words in finding.message
    assert (report.results[0].valid, report.results[0].score) == (False, 10)


def test_system_files_as_people_write_them(check_package):
    text = json.dumps(
        system_description(division="Closed", number_of_nodes=2.0, accelerators_per_node=8, hw_notes="")
    )
    report = check_package(
        lambda index: valid_events(index=index, seed=7), files={SYSTEM: text.encode("utf-8-sig")}
    )
    assert (codes(report), report.results[0].system.accelerators) == ({"seed-repeated"}, 16)


def test_a_misspelt_division_leaves_the_seeds_checked(check_package):
    report = check_package(lambda index: valid_events(index=index, seed=7), division="close")
    assert codes(report) == {"system-value", "seed-repeated"}


def test_the_spelling_of_status_binds_from_4_1(check_package):
    assert check_package(ruleset="training-4.0", status="onprem").passed
    assert not check_package(ruleset="training-4.1", status="onprem").passed


def test_a_missing_system_file_or_folder(tmp_path):
    package = write_package(tmp_path)
    (package / "systems/box.json").rename(package / "systems/Box.json")
    assert "there is a Box.json" in mlaudit.check(package, RULESET).findings[0].message
    shutil.rmtree(package / "systems")
    shutil.rmtree(package / "benchmarks")
    assert codes(mlaudit.check(package, RULESET)) == {"system-missing", "missing-code"}


@pytest.mark.parametrize(
    ("folder", "code"),
    [
        ("llama2-70b-lora", "unknown-benchmark"),
        ("llama31_8b", "benchmark-mismatch"),
        ("old/llama2_70b_lora", "misplaced-result"),
        (".", "misplaced-result"),
    ],
)
def test_logs_in_the_wrong_folder(folder, code, check_package):
    assert codes(check_package(folder=folder)) - {"missing-code"} == {code}


def test_an_empty_benchmark_folder_lacks_its_runs(tmp_path):
    package = write_package(tmp_path)
    write_log(package / "results/box/rgat/result_0.txt.gz", "")
    (package / "results/box/figures").mkdir()
    (finding,) = [f for f in mlaudit.check(package, RULESET).findings if f.severity == "error"]
    assert (finding.code, finding.path) == ("run-count", "results/box/rgat")
    assert "result_0.txt.gz" in finding.message


def test_pruned_results_and_loops_of_links_are_not_results(tmp_path):
    package = write_package(tmp_path, ruleset="hpc-3.0", benchmark="oc20", folder="strong/oc20")
    write_log(package / "results/box/weak/pruned_results/oc20/result_0.txt", "")
    (package / "results/box/loop").symlink_to(package / "results")
    (tmp_path / "up").symlink_to(tmp_path)
    report = mlaudit.check(tmp_path, "hpc-3.0")
    assert (report.passed, len(report.results)) == (True, 1)


def test_the_first_round_has_its_own_layout(tmp_path):
    package = tmp_path / "acme/some_submission"
    write_log(package / "submission.json", '{"org": "Acme Corp."}')
    entry = {"division": "closed", "nodes": [{"num_nodes": 2, "num_accelerators": 8}]}
    write_log(package / "results/box/entry.json", json.dumps(entry))
    write_log(package / "results/box/ssd/result_0.txt", ":::MLPv0.5.0 ssd 1541710800 (a:1) run_start\n")
    report = mlaudit.check(tmp_path)
    system = report.results[0].system
    assert (report.ruleset, system.organisation, system.accelerators) == ("training-0.5", "Acme Corp.", 16)


def test_hygiene_never_fails_a_package(tmp_path):
    package = write_package(tmp_path, files={"notes to self.md": "", ".DS_Store": ""})
    shutil.rmtree(package / "benchmarks")
    (package / "link").symlink_to("nowhere")
    with (package / "checkpoint.bin").open("wb") as sparse:
        sparse.truncate(51 << 20)
    report = mlaudit.check(package, RULESET)
    assert (report.passed, codes(report)) == (True, {"large-file", "dangling-link", "missing-code"})
    assert codes(report, "note") == {"awkward-name", "stray-file"}


def test_an_unreadable_folder_is_never_a_pass(tmp_path, monkeypatch):
    write_package(tmp_path, system="locked")
    package, scandir = write_package(tmp_path), os.scandir

    def guarded(path):  # permissions do not hold for root
        if str(path).endswith("locked"):
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", guarded)
    assert codes(mlaudit.check(package, RULESET)) == {"unreadable-file"}


@pytest.mark.parametrize(
    ("ruleset", "benchmark", "shift_days", "chosen"),
    [
        ("training-5.1", "llama2_70b_lora", 0, "training-5.1"),
        ("training-5.1", "llama2_70b_lora", -150, "training-5.0"),
        ("training-5.1", "llama2_70b_lora", 2000, "training-6.1"),
        ("training-5.0", "bert", 0, "training-5.0"),
        ("hpc-3.0", "openfold", 0, "hpc-3.0"),
    ],
)
def test_the_ruleset_is_chosen_by_benchmark_and_date(ruleset, benchmark, shift_days, chosen, check_log):
    events = [
        {**each, "time_ms": each["time_ms"] + shift_days * 86_400_000}
        for each in valid_events(ruleset, benchmark)
    ]
    report = check_log(events, None)
    assert report.ruleset == chosen
    assert benchmark in report.ruleset_reason


def test_a_rounds_folder_names_its_ruleset(tmp_path):
    assert mlaudit.check(write_package(tmp_path / "training_results_v4.1")).ruleset == "training-4.1"


def test_no_ruleset_is_guessed_for_an_unknown_benchmark(check_log):
    with pytest.raises(mlaudit.MlauditError, match="--ruleset"):
        check_log(valid_events(submission_benchmark="ours"), None)


def test_a_log_without_events_needs_no_ruleset_to_be_told_why(check_log):
    assert "UTF-16" in check_log(":::MLLOG {}".encode("utf-16"), None).findings[0].message


def test_this_machine_is_described_with_every_required_field(check_package):
    described = mlaudit.describe_system(submitter="ExampleOrg", system_name="box", framework="PyTorch")
    assert codes(check_package(files={SYSTEM: json.dumps(described)})) == set()
    assert described["host_processor_vcpu_count"] == str(os.cpu_count())
