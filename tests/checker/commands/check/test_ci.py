import re
import shlex
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

from generated import BENCHMARK, RULESET, line_of, valid_events, write_package

RESULT = f"results/box/{BENCHMARK}"


def wrong_rank(index):
    return valid_events(index=index, lora_rank=32)


@pytest.fixture
def check(cli):
    return lambda path, form: cli("check", path, "--ruleset", RULESET, "--format", form)


def test_an_annotation_points_at_the_line_from_the_working_directory(check, tmp_path):
    outcome = check(write_package(tmp_path, wrong_rank), "github")
    line = line_of(wrong_rank(0), "lora_rank")
    assert outcome.status == 1
    assert outcome.out.startswith(
        f"::error file=ExampleOrg/{RESULT}/result_0.txt,line={line},title=fixed-value::lora_rank is 32"
    )
    assert outcome.out.count("::error ") == 10
    assert outcome.out.splitlines()[-1].startswith("FAIL: 0 of 1 result valid")


def test_paths_start_at_the_workspace_when_a_step_runs_below_it(check, tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
    monkeypatch.chdir(write_package(tmp_path, wrong_rank))
    assert check(".", "github").out.startswith(f"::error file=ExampleOrg/{RESULT}/")


def test_each_fault_comes_before_any_repeat(check, tmp_path):
    lines = check(write_package(tmp_path, wrong_rank, status="onprem"), "github").out.splitlines()
    assert {re.search("title=([a-z-]+)", line)[1] for line in lines[:2]} == {"fixed-value", "system-field"}


def test_a_finding_in_an_archive_points_at_the_archive(cli, check, tmp_path):
    package = write_package(tmp_path, lambda index: valid_events(index=index, submission_org="Rival"))
    cli("pack", package, "--ruleset", RULESET)
    first = check("ExampleOrg.tar.gz", "github").out.splitlines()[0]
    assert first.startswith("::warning file=ExampleOrg.tar.gz,title=other-organisation::")
    assert f"%0Aat ExampleOrg/{RESULT}/result_0.txt:" in first


def test_names_stay_text(check, tmp_path):
    name = "a,b:c%0A\n::stop-commands::x <i>&\x1b\uffff"
    package = write_package(tmp_path, wrong_rank, system=name)
    *annotations, _ = check(package, "github").out.split("\n")[:-1]
    assert len(annotations) == 10
    escaped = "a%2Cb%3Ac%250A%0A%3A%3Astop-commands%3A%3Ax <i>&\\x1b"
    assert all(line.startswith(f"::error file=ExampleOrg/results/{escaped}") for line in annotations)
    case = ElementTree.fromstring(check(package, "junit").out.encode("ascii")).find(".//testcase")
    assert case.get("name").startswith("results/a,b:c%0A\\n::stop-commands::x <i>&\\x1b")


def test_junit_fails_the_invalid_results_and_errors_outside_any_result(check, tmp_path):
    write_package(tmp_path, system="good")
    write_package(tmp_path, wrong_rank, system="rank")
    package = write_package(tmp_path, system="status", status="onprem")
    (package / "systems/unused.json").write_text("{")
    top = ElementTree.fromstring(check(package, "junit").out)
    cases = {
        case.get("name"): [each.get("type") for each in case.iter("failure")] for case in top.iter("testcase")
    }
    assert cases == {
        f"results/good/{BENCHMARK}": [],
        f"results/rank/{BENCHMARK}": ["fixed-value"],
        f"results/status/{BENCHMARK}": ["system-field"],
        "systems/unused.json": ["system-unreadable"],
    }
    assert (top.get("tests"), top.get("failures")) == ("4", "3")
    assert "shared-runs" in "".join(top.itertext())


def test_the_documented_workflow_runs(cli, tmp_path):
    write_package(tmp_path)
    page = (Path(__file__).parents[4] / "docs/ci.md").read_text()
    workflow = yaml.safe_load(re.search(r"```yaml\n(.*?)```", page, re.DOTALL)[1])
    commands = [step.get("run", "") for step in workflow["jobs"]["check"]["steps"]]
    ours = [
        shlex.split(command.partition(">")[0])[1:] for command in commands if command.startswith("mlaudit")
    ]
    assert [cli(*arguments).status for arguments in ours] == [0, 0, 0]
    assert (tmp_path / "ExampleOrg.tar.gz").is_file()


@pytest.mark.parametrize("colours", ["", "1"])
def test_users_text_is_no_command_to_a_runner(cli, tmp_path, monkeypatch, colours):
    monkeypatch.setenv("FORCE_COLOR", colours)
    name, value = "::error::x", "##[error]x ##vso[task.complete]"
    for side, rank in (("old", 16), (name, value)):
        runs = lambda index: valid_events(index=index, lora_rank=rank, **{name: rank})  # noqa: B023, E731
        write_package(tmp_path / side, runs, org=name, system=name, files={f"{name}.txt": ""})
    formats = ("text", "json", "github", "junit", "markdown")
    commands = [
        *(["check", name, "-v", "--format", form] for form in formats),
        *(
            ["compare", "old", name, "--fail-above", 5, "--format", form]
            for form in formats
            if form != "junit"
        ),
        ["pack", f"{name}/{name}"],
        ["summary", name],
        ["diff", "old", name],
        ["check", f"{value}\n{name}"],
    ]
    for command in commands:
        _, out, err = cli(*command)
        lines = (out + err).splitlines()
        assert lines
        assert not [line for line in lines if "##[" in line or "##vso[" in line], command
        obeyed = [line for line in lines if line.lstrip().startswith("::")]
        assert all("github" in command and "title=" in line for line in obeyed), command
    assert value in repr(cli("check", name, "--format", "json").json)
