"""Did this code write these logs?"""

import shutil

import pytest

import mlaudit
from generated import BENCHMARK, RULESET, SCRIPT, log_text, valid_events, write_log, write_package

CODE = f"benchmarks/{BENCHMARK}/implementations"


def logged_from(file, *lines):
    """Runs whose events name those lines in turn."""

    def runs(index):
        events = valid_events(index=index)
        for number, each in enumerate(events):
            each["metadata"] |= {"file": file, "lineno": lines[number % len(lines)]}
        return events

    return runs


def found(package, ruleset=RULESET):
    return {(each.severity, each.code) for each in mlaudit.check(package, ruleset).findings}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_script_fits_however_it_was_saved(tmp_path, encoding, line_end):
    package = write_package(tmp_path, logged_from("C:\\work\\train.py", 10))
    write_log(package / CODE / "train.py", SCRIPT.replace("\n", line_end).encode(encoding))
    assert found(package) == set()


def test_a_script_that_was_never_submitted_is_named_at_its_first_event(tmp_path):
    first, *_ = mlaudit.check(write_package(tmp_path, logged_from("/work/fit.py", 10)), RULESET).findings
    assert (first.severity, first.code, first.line) == ("warning", "script-missing", 1)
    assert first.message.endswith(f"benchmarks/{BENCHMARK} has no fit.py")


@pytest.mark.parametrize("file", ["<stdin>", "/usr/lib/python3.12/site-packages/nemo/callbacks.py"])
def test_libraries_are_no_fault_but_do_not_count_as_checked(tmp_path, file):
    assert found(write_package(tmp_path, logged_from(file, 3))) == {("note", "code-unchecked")}


@pytest.mark.parametrize(
    ("script", "lines", "severity"),
    [
        ("mllogger.event(key)\nlog_start(key)\n", (1, 2), None),
        ("mllogger.event(\n    key,\n    value=1,\n)\n", (1,), None),
        ("mllogger.event(\n    key,\n    value=1,\n)\n", (3,), None),  # as Python 3.7 counts
        ("def note(key):\n    mllogger.event(key)\nnote('seed')\n", (3,), None),
        ("MLOG << key;\n", (1,), None),
        ("echo ':::MLLOG {}'\n", (1,), None),
        ("mllogger.event(a)\nmllogger.event(b)\nx = 1\n", (1, 2, 3), "note"),
        ("mllogger.event(a)\nx = 1\ny = 2\n", (1, 2, 3), "warning"),
        ("# mllogger.event(key)\n", (1,), "warning"),
        ("loss = torch.log_softmax(logits)\n", (1,), "warning"),
        ("mllogger.event(key)\n", (400,), "warning"),
    ],
)
def test_the_named_lines_have_to_hold_logging_calls(tmp_path, script, lines, severity):
    package = write_package(tmp_path, logged_from("train.py", *lines))
    write_log(package / CODE / "train.py", script)
    assert found(package) == ({(severity, "script-differs")} if severity else set())


def test_the_result_rests_on_the_implementation_that_fits(tmp_path):
    package = write_package(tmp_path)
    (package / CODE / "train.py").unlink()
    write_log(package / CODE / "old/train.py", f"\n{SCRIPT}")
    write_log(package / CODE / "new/src/train.py", SCRIPT)
    report = mlaudit.check(package, RULESET)
    assert (report.findings, report.results[0].code) == ((), (f"benchmarks/{BENCHMARK}", f"{CODE}/new"))


def test_a_systems_own_script_is_not_excused_by_another_systems(tmp_path):
    package = write_package(tmp_path)
    write_log(package / CODE / "box/train.py", f"\n{SCRIPT}")
    assert found(package) == {("warning", "script-differs")}


def test_a_link_out_of_the_package_is_not_followed_and_not_passed(tmp_path):
    package = write_package(tmp_path)
    (package / CODE / "train.py").rename(tmp_path / "train.py")
    (package / CODE / "train.py").symlink_to(tmp_path / "train.py")
    (package / CODE / "loop").symlink_to("..")
    assert ("note", "code-unchecked") in found(package)


@pytest.mark.parametrize(
    "name", [f"benchmark/{BENCHMARK}", "benchmarks/llama2_lora", "benchmarks/Llama2-70B-LoRA"]
)
def test_code_under_a_near_name_is_named_and_checked(tmp_path, name):
    package = write_package(tmp_path)
    (package / name).parent.mkdir(exist_ok=True)
    (package / "benchmarks" / BENCHMARK).rename(package / name)
    (finding,) = mlaudit.check(package, RULESET).findings
    assert (finding.severity, finding.code, finding.path) == ("note", "misnamed-code", name)
    write_log(package / name / "implementations/train.py", "x = 1\n")
    assert ("warning", "script-differs") in found(package)


def test_no_code_is_one_warning(tmp_path):
    package = write_package(tmp_path)
    shutil.rmtree(package / "benchmarks")
    assert found(package) == {("warning", "missing-code")}


@pytest.mark.parametrize(
    ("ruleset", "other_lines", "is_noted"),
    [
        ("training-6.1", "", True),
        ("training-6.1", "\r\n 0: STARTING TIMING RUN AT 2026-09-01 01:00:00 PM\n+ srun true\n 3: \n", True),
        ("training-6.1", " 0: step 10, loss 1.9\n", False),
        ("training-6.0", "", False),
    ],
)
def test_from_6_1_a_log_has_the_frameworks_output(check_log, ruleset, other_lines, is_noted):
    report = check_log(log_text(valid_events(ruleset)) + other_lines, ruleset)
    assert [(each.severity, each.code) for each in report.findings] == [("note", "only-events")] * is_noted


def test_a_waiver_about_code_lapses_when_the_code_changes(tmp_path, command):
    package = write_package(tmp_path)
    script, file = write_log(package / CODE / "train.py", "x = 1\n"), tmp_path / "waivers.yaml"
    result = f"results/box/{BENCHMARK}"
    assert (
        command("waive", package, "script-differs", result, "--reason", "Seen", "--waivers", file).status == 0
    )
    assert mlaudit.check(package, RULESET, waivers=file, werror=True).passed
    script.write_text("x = 2\n")
    assert "lapsed-waiver" in {each.code for each in mlaudit.check(package, RULESET, waivers=file).findings}
