"""Every path, folder and flag line is either checked or named."""

import gzip
import json
import shutil
import subprocess
import sys

import pytest

import mlaudit
from generated import RULESET, codes, line_of, log_text, power_files, valid_events, write_log, write_package
from mlaudit._packages import loose

RESULT = "results/box/llama2_70b_lora"


def named(report):
    return [(finding.severity, finding.code, finding.path) for finding in report.findings]


def write_runs(folder, name="run_{}.log"):
    for index in range(10):
        write_log(folder / name.format(index), valid_events(index=index))


def test_a_path_with_nothing_to_check_is_an_error_and_all_such_are_status_2(command, tmp_path):
    package = write_package(tmp_path)
    write_log(tmp_path / "late/result_0.txt.xz", "")
    (tmp_path / "empty").mkdir()
    assert named(mlaudit.check([package, tmp_path / "late"])) == [("error", "unchecked-path", "late")]
    status, _, errors = command("check", tmp_path / "late", tmp_path / "empty")
    assert (status, errors.count("error: no logs")) == (2, 2)
    assert command("select", package, tmp_path / "late")[0] == 2


def write_gzip(path, events):
    return write_log(path, gzip.compress(log_text(events).encode()))


@pytest.mark.parametrize("name", ["result_{}.txt", "run_{}.log"])
def test_loose_logs_may_be_compressed_with_gzip(tmp_path, name):
    write_runs(tmp_path / "plain", name)
    write_log(tmp_path / "mixed" / name.format(0), valid_events(index=0))
    for index in range(10):
        write_gzip(tmp_path / "mixed" / f"{name.format(index)}.gz", valid_events(index=index))
    plain, mixed = (mlaudit.check(tmp_path / folder) for folder in ("plain", "mixed"))
    assert (mixed.passed, mixed.ruleset, len(mixed.results[0].runs)) == (True, plain.ruleset, 10)
    assert mixed.results[0].score == plain.results[0].score
    assert named(mixed) == [("note", "stray-file", ".")]  # the copy of run 0


def test_a_compressed_log_has_its_lines_and_a_cut_one_is_unreadable(tmp_path):
    events = valid_events(lora_rank=32)
    log = write_gzip(tmp_path / "job.o41.gz", events)
    assert [(each.code, each.line) for each in mlaudit.check(log).findings] == [
        ("fixed-value", line_of(events, "lora_rank"))
    ]
    log.write_bytes(log.read_bytes()[:-30])
    (finding,) = mlaudit.check(log, "training-5.1").findings
    assert (finding.code, "gzip data is cut short" in finding.message) == ("unreadable-file", True)


def test_what_lies_under_several_paths_is_checked_once(tmp_path):
    package = write_package(tmp_path)
    (tmp_path / "link").symlink_to(package)
    inside = [package / RESULT / "result_0.txt", package / "results", package / "systems"]
    report = mlaudit.check([package, package, tmp_path / "link", *inside])
    assert ([result.path for result in report.results], report.findings) == ([RESULT], ())


def test_a_path_inside_a_bare_package_does_not_free_it_of_its_system(tmp_path):
    package = write_package(tmp_path)
    shutil.rmtree(package / "systems")
    shutil.rmtree(package / "benchmarks")
    assert codes(mlaudit.check([package, package / "results"])) == {"system-missing", "missing-code"}


@pytest.mark.parametrize("name", ["Results", "RESULTS", "result", "resuts", "reslts", "resluts"])
@pytest.mark.parametrize("path", ["", "ExampleOrg", "ExampleOrg/{}/box"])
def test_results_in_a_misspelt_folder_are_scored_and_invalid(name, path, tmp_path):
    package = write_package(tmp_path)
    (package / "results").rename(package / name)
    report = mlaudit.check(tmp_path / path.format(name))
    (finding,) = report.findings
    assert (finding.code, finding.help) == ("misplaced-result", f"rename {name} to results")
    assert (report.results[0].valid, report.results[0].score) == (False, 10)


def test_results_under_quite_another_name_never_pass(tmp_path):
    package = write_package(tmp_path)
    (package / "results").rename(package / "logs")
    with pytest.raises(mlaudit.MlauditError, match="outside results/"):
        mlaudit.check(package)
    write_package(tmp_path, org="Good")
    assert ("error", "unchecked-path", "ExampleOrg/logs") in named(mlaudit.check(tmp_path))


def test_a_misspelt_systems_folder_is_pointed_out(tmp_path):
    package = write_package(tmp_path)
    (package / "systems").rename(package / "System")
    (finding,) = mlaudit.check(package).findings
    assert (finding.code, finding.help) == ("system-missing", "rename System to systems")


def test_a_system_or_an_organisation_may_be_called_power(tmp_path):
    write_package(tmp_path, org="power", system="power", files=power_files())
    report = mlaudit.check(tmp_path)
    assert [(result.system.name, result.joules) for result in report.results] == [("power", 600_000)]


@pytest.mark.parametrize(
    ("file", "severity", "code", "path"),
    [
        ("A/results/.old/rgat/result_0.txt", "error", "unchecked-path", "A/results/.old"),
        (
            "A/results/box/pruned_results/result_0.txt",
            "error",
            "unchecked-path",
            "A/results/box/pruned_results",
        ),
        ("A/results/box/a/b/c/d/result_0.txt", "error", "misplaced-result", "A/results/box/a/b/c/d"),
        ("A/results/box/lora/run.log", "error", "unchecked-path", "A/results/box/lora"),
        ("A/results/big/result_0.txt.gz", "error", "unchecked-path", "A/results/big"),
        (f"A/{RESULT}/rgat/result_0.txt", "error", "unchecked-path", f"A/{RESULT}/rgat"),
        ("A/results/big.zip", "error", "unchecked-path", "A/results/big.zip"),
        ("A/late/big/result_0.txt", "error", "unchecked-path", "A/late"),
        ("A/late/result_0.txt.gz", "error", "unchecked-path", "A/late"),
        ("A/result_0.txt", "error", "unchecked-path", "A/result_0.txt"),
        (".B/results/box/rgat/result_0.txt", "error", "unchecked-path", ".B"),
        ("B.tar.gz", "error", "unchecked-path", "B.tar.gz"),
        ("B/all.tgz", "error", "unchecked-path", "B"),
        ("B/README.md", "warning", "empty-package", "B"),
        ("A/results/big/README.md", "warning", "empty-package", "A/results/big"),
        ("A/package_checker_param", "warning", "unknown-flag", "A/package_checker_param"),
        ("A/results/box/figures/a.png", "note", "stray-file", "A/results/box/figures"),
        ("A/licences/a.md", "note", "stray-file", "A/licences"),
        ("A.tar.gz", "note", "stray-file", "A.tar.gz"),
    ],
)
def test_what_no_check_reads_is_named(file, severity, code, path, tmp_path):
    write_package(tmp_path, org="A")
    write_log(tmp_path / file, valid_events(index=50))
    report = mlaudit.check(tmp_path, RULESET)
    assert named(report).count((severity, code, path)) == 1
    assert report.passed == (severity != "error")


def test_logs_among_code_and_in_the_folders_of_tools_raise_nothing(tmp_path):
    package = write_package(tmp_path)
    for folder in (package / "benchmarks/llama2_70b_lora/logs", package / "code", tmp_path / ".git"):
        write_log(folder / "result_0.txt", "")
    assert mlaudit.check(tmp_path).findings == ()


def test_a_skipped_folder_is_checked_when_it_is_named(tmp_path):
    write_runs(tmp_path / "new")
    write_runs(tmp_path / ".old", "result_{}.txt")
    report = mlaudit.check([tmp_path, tmp_path / ".old"])
    assert (report.passed, len(report.results)) == (True, 2)


def test_logs_under_other_names_are_found_in_nested_folders(tmp_path):
    write_runs(tmp_path / "a/b/c")
    write_runs(tmp_path / "d", "job-{}.out")
    write_runs(tmp_path / "e", "result_{}.txt")
    write_runs(tmp_path / "e/raw")
    write_log(tmp_path / "d/power/job-0/node_0.txt", valid_events())
    write_log(tmp_path / "notes/todo.txt", "nothing")
    report = mlaudit.check(tmp_path)
    assert [(result.path, result.score) for result in report.results] == [("a/b/c", 10), ("d", 10), ("e", 10)]


def test_a_search_that_gives_up_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(loose, "_MOST_BYTES_IN_VAIN", 1)
    write_runs(tmp_path / "a")
    write_runs(tmp_path / "c")
    write_log(tmp_path / "b/words.txt", "nothing")
    assert named(mlaudit.check(tmp_path)) == [("error", "unchecked-path", "c")]


@pytest.mark.parametrize(
    "content",
    [
        "rcp-bypass false",
        "rcp-bypass=false",
        "rcp-bypass: no",
        "no-rcp-bypass",
        "do not use rcp-bypass",
        "\n" * 9990 + "rcp-bypass false",
        "rcp-bypass".encode("utf-16"),
        "werror",
    ],
    ids=range(8),
)
def test_only_a_flag_by_itself_bypasses(content, check_package):
    report = check_package(
        lambda index: valid_events(index=index, amounts=[1536]), files={"package_checker_params": content}
    )
    assert codes(report, "error") == {"convergence-too-fast"}
    assert "unknown-flag" in codes(report, "warning")


@pytest.mark.parametrize("division", ["Closed Division", "not open", "", 1, ["open"]])
def test_a_division_in_other_words_is_taken_as_closed(division, check_package):
    report = check_package(lambda index: valid_events(division="open", index=index), division=division)
    assert codes(report) == {"system-value", "division-mismatch"}


def test_a_division_that_plainly_says_open_is_open(check_package):
    report = check_package(lambda index: valid_events(division="open", index=index), division="Open Division")
    assert (report.passed, codes(report)) == (True, {"system-value"})


@pytest.mark.parametrize("path", ["ExampleOrg/systems/box.json", "ExampleOrg/systems", "copy/a.json", "copy"])
@pytest.mark.parametrize(("status", "errors"), [("Preview", set()), ("someday", {"system-field"})])
def test_a_system_description_is_checked_alone(path, status, errors, tmp_path):
    package = write_package(tmp_path, status=status)
    write_log(tmp_path / "copy/a.json", (package / "systems/box.json").read_text())
    report = mlaudit.check(tmp_path / path)
    assert (report.results, len(report.systems), codes(report)) == ((), 1, errors)
    assert (report.ruleset == RULESET) == path.startswith("ExampleOrg")


def test_every_output_can_be_made_of_a_system_description(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    file = write_package(tmp_path) / "systems/box.json"
    assert "PASS: 1 of 1 system description valid" in command("check", file)[1]
    assert 'tests="1"' in command("check", file, "--format", "junit")[1]
    assert json.loads(command("check", file, "--format", "json")[1])["systems"] == ["box.json"]
    outputs = [word for suffix in ("csv", "json", "md", "xlsx") for word in ("-o", f"table.{suffix}")]
    assert command("summary", file, *outputs, "--csv", "official.csv")[0] == 0
    assert (tmp_path / "table.csv").read_text().startswith("id,division,")
    assert command("report", file, "-o", "page.html")[0] == 0
    assert command("summary", file, "-o", file)[0] == 2


@pytest.mark.parametrize("path", ["-", "/dev/stdin"])
def test_a_piped_log_needs_no_ruleset(path):
    arguments = [sys.executable, "-m", "mlaudit", "check", path, "--format", "json"]
    done = subprocess.run(
        arguments, input=log_text(valid_events()), capture_output=True, text=True, check=True
    )
    (result,) = json.loads(done.stdout)["results"]
    assert (result["path"], result["ruleset"], result["valid"]) == ("stdin", RULESET, True)
