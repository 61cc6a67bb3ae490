"""Working through a round's findings: their order, choosing among them, and the submitters' lists."""

import json

import pytest

from generated import aborted, valid_events, write_package
from mlaudit._commands.check.lists import file_names
from mlaudit._rules import gravity
from mlaudit._rules.codes import CODES


@pytest.fixture(scope="module")
def round_(tmp_path_factory):
    def borrowed(index):
        events = valid_events(index=index, submission_org="@Rival <b>")
        return aborted(events) if index == 0 else events

    def mixed(index):
        return valid_events(index=20 + index, submission_org="Zeta", opt_own=index == 3)

    root = tmp_path_factory.mktemp("round")
    write_package(root, borrowed, org="Acme")
    write_package(root, mixed, org="Zeta")
    write_package(
        root, lambda index: valid_events(index=40 + index, submission_org="Bolt"), org="Bolt", count=9
    )
    return root


@pytest.fixture
def check(command, round_):
    return lambda *flags: command("check", round_, "--ruleset", "training-5.1", "--jobs", 1, *flags)


def test_a_round_opens_with_the_gravest(check):
    lines = [" ".join(line.split()) for line in check()[1].splitlines()]
    assert lines[:5] == [
        "severity finding count organisations",
        "error run-count 1 Bolt",
        "warning hyperparameter-differs 1 Zeta",
        "warning not-converged (dropped run) 1 Acme",
        "warning other-organisation 1 Acme",
    ]
    assert next(line for line in lines if line.startswith("Acme/box")).endswith(" 2 valid")


def test_a_habit_is_one_entry_and_each_written_rule_has_a_row(cli, tmp_path):
    def submit(org, system, first, **chosen):
        def runs(index):
            return valid_events(index=first + index, submission_org=org, **chosen)

        write_package(tmp_path / "habits", runs, org=org, system=system)

    for number in range(4):
        submit("Acme", f"box{number}", 10 * number, lora_alpha=16)
    submit("Bolt", "box", 40, lora_alpha=16, train_samples=5000)
    text = cli("check", "habits", "--ruleset", "training-5.1").out
    lines = [" ".join(line.split()) for line in text.splitlines()]
    assert "warning written-rule: lora_alpha 2 Acme (4), Bolt" in lines
    assert "warning written-rule: train_samples 1 Bolt" in lines
    assert text.count("lora_alpha is 16") == 2
    assert "Acme has 3 more of this kind" in text
    assert cli("check", "habits", "--code", "written-rule").out.count("lora_alpha is 16") == 5


def test_the_order_names_only_real_codes():
    assert {*gravity._FIRST, *gravity._LAST, *gravity.HARMLESS} <= CODES.keys()


@pytest.mark.parametrize(
    ("flags", "shown"),
    [
        (["--code", "not-converged,hyperparameter-differs"], {"not-converged", "hyperparameter-differs"}),
        (["--organisation", "acme", "--skip-code", "not-converged"], {"other-organisation"}),
        (["--skip-organization", "Bolt", "--skip-organisation", "Acme"], {"hyperparameter-differs"}),
    ],
)
def test_a_selection_never_changes_the_verdict(check, flags, shown):
    status, output, _ = check(*flags, "--format", "json")
    data = json.loads(output)
    assert (status, data["passed"], len(data["results"])) == (1, False, 3)
    assert {each["code"] for each in data["findings"] if each["severity"] != "note"} == shown
    assert data["findings_left_out"] > 0
    for form in ("text", "github", "markdown"):
        status, output, _ = check(*flags, "--format", form)
        assert (status, "run-count" in output) == (1, False)
        assert "Not shown, but counted in the verdict: 1 error" in output
        assert "FAIL: 2 of 3 results valid" in output
    assert 'failures="1"' in check(*flags, "--format", "junit")[1]


@pytest.mark.parametrize(
    ("flag", "name", "meant"), [("--code", "run-cont", "run-count"), ("--organisation", "Blot", "Bolt")]
)
def test_a_misspelt_choice_is_refused(check, flag, name, meant):
    status, _, errors = check(flag, name)
    assert status == 2
    assert f"did you mean {meant}?" in errors


def test_each_submitter_gets_a_list_of_its_own(check, tmp_path, round_):
    assert check("--lists", tmp_path / "lists")[0] == 1
    lists = {file.name: file.read_text() for file in (tmp_path / "lists").iterdir()}
    assert sorted(lists) == ["Acme.md", "Bolt.md", "Zeta.md"]
    assert "### To fix\n\n- [ ] **run-count**: the folder has 9 runs" in lists["Bolt.md"]
    assert '"@&#8288;Rival &lt;b&gt;"' in lists["Acme.md"]
    assert "`Zeta/results/box/llama2_70b_lora/result_3.txt:" in lists["Zeta.md"]
    assert "Bolt" not in lists["Acme.md"] + lists["Zeta.md"]
    assert (check("--lists", round_ / "lists")[0], (round_ / "lists").exists()) == (2, False)


def test_any_name_gives_a_plain_file_of_its_own():
    assert file_names(["../../a b", "A/B", "", "HPE+LBNL"]) == [
        "a-b.md",
        "A-B-2.md",
        "unnamed.md",
        "HPE+LBNL.md",
    ]
