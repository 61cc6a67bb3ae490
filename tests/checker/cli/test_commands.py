"""What the user sees of check, explain, rules and calibrate."""

import json
import re
import shlex
from importlib.metadata import version
from pathlib import Path

import jsonschema
import pytest

import mlaudit
from generated import RULESET, aborted, line_of, power_files, valid_events, write_log, write_package
from mlaudit._cli.commands import COMMANDS, module_of
from mlaudit._cli.parser import parser_for
from mlaudit._commands.explain.view import codes_markdown
from mlaudit._rules.bundled import DATA

ROOT = Path(__file__).parents[3]


@pytest.fixture(autouse=True)
def in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("FORCE_COLOR", raising=False)


def test_the_same_fault_in_ten_runs_is_shown_once(command, tmp_path):
    write_package(tmp_path, lambda index: valid_events(index=index, lora_rank=32))
    status, output, _ = command("check", "ExampleOrg", "--ruleset", RULESET)
    line = line_of(valid_events(lora_rank=32), "lora_rank")
    assert status == 1
    assert output.startswith(
        "error[fixed-value]: lora_rank is 32, but the closed division fixes it at 16\n"
        f"  --> ExampleOrg/results/box/llama2_70b_lora/result_0.txt:{line}"
        "  (logged at train.py:10; also in 9 other runs)\n"
        "  help: set lora_rank to 16, or submit to the open division\n"
    )
    assert output.endswith("FAIL: 0 of 1 result valid under training-5.1; 1 error\n")


def test_too_few_runs_show_the_runs_so_far_and_a_provisional_time(command, tmp_path):
    write_package(tmp_path, lambda index: valid_events(index=index, minutes=10 + index), count=3)
    _, output, _ = command("check", "ExampleOrg")
    assert re.search(r"result_2\.txt +12\.000", output)
    assert re.search(r"11\.000 \(provisional\) +invalid: 3 of 10 runs", output)
    assert output.startswith("ruleset: training-5.1, because ")


def test_json_follows_its_schema_and_is_the_same_every_time(command, tmp_path):
    def run(index):
        return (
            aborted(valid_events()) if index == 0 else valid_events(index=index, inference_latency_mean_ms=2)
        )

    write_package(tmp_path, run, files=power_files(), cost_per_hour=36)
    status, output, _ = command("check", ".", "--usage", "training", "--ruleset", "5.1.0", "--format", "json")
    report = json.loads(output)
    jsonschema.validate(report, json.loads((DATA / "schemas/report.schema.json").read_text()))
    assert (status, report["ruleset"], report["results"][0]["usd"]) == (0, RULESET, 6)
    assert report["results"][0]["inference"]["usd_per_10000"] == pytest.approx(0.2)
    assert command("check", ".", "--ruleset", RULESET, "--format", "json")[1] == output


def test_quiet_verbose_werror_and_a_log_file(command, tmp_path):
    write_package(tmp_path, lambda index: valid_events(index=index, lora_alpha=1), files={"extra": ""})
    shown = {
        flag: command("check", "ExampleOrg", *flag.split()) for flag in ("", "--quiet", "-v", "--werror")
    }
    assert {
        flag: (status, re.findall(r"(?m)^(\w+)\[", text)) for flag, (status, text, _) in shown.items()
    } == {
        "": (0, ["warning"]),
        "--quiet": (0, []),
        "-v": (0, ["warning", "note"]),
        "--werror": (1, ["error"]),
    }
    command("check", "ExampleOrg", "--log_output", "check.log")
    assert "warning[written-rule]" in Path("check.log").read_text()
    assert command("check", "ExampleOrg", "--log_output", "ExampleOrg/systems/box.json")[0] == 2


@pytest.mark.parametrize("colour", ["", "1"])
def test_a_users_text_stays_text_on_a_terminal(colour, command, tmp_path, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", colour)
    monkeypatch.setenv("COLUMNS", "200")
    write_package(
        tmp_path,
        lambda index: valid_events(index=index, lora_rank="[/bold] :smile:"),
        system="[red]\x1b[2J\udcff",
    )
    _, output, _ = command("check", "ExampleOrg")
    assert "[/bold] :smile:" in output
    assert "[red]\\x1b[2J\\udcff" in output
    assert ("\x1b[" in output, "\x1b[2J" in output) == (bool(colour), False)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("check", "absent"), "absent: no such file"),
        (("check", "."), "no logs in ."),
        (("check", ".", "--ruleset", "training-5.2"), "did you mean training-"),
        (("explain", "fixed-valu"), "did you mean fixed-value"),
        (("rules", "5.1", "lora"), "has no benchmark lora"),
    ],
)
def test_nothing_to_do_is_status_2_with_the_cause(arguments, words, command):
    status, output, errors = command(*arguments)
    assert (status, output) == (2, "")
    assert words in errors


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help_with_examples_that_parse(name, command):
    status, text, _ = command(name, "--help")
    assert status == 0
    assert text.startswith(f"usage: mlaudit {name}")
    examples = text.partition("\nexamples:\n")[2].splitlines()
    assert examples
    for example in examples:
        assert parser_for(name).parse_args(shlex.split(example)[1:]).run_command.__module__ == module_of(name)


def test_the_help_lists_each_command_once_under_its_user(command):
    groups = {
        each.splitlines()[0]: each for each in command("--help").out.split("\n\n") if each[:4] == "for "
    }
    assert re.findall(r"^  (\w+)", "\n".join(groups.values()), re.MULTILINE) == list(COMMANDS)
    assert "  pack " in groups["for a submitter:"]


def test_a_misspelt_command_is_guessed(command):
    status, _, errors = command("chek", ".")
    assert (status, "did you mean check?" in errors) == (2, True)


def test_explain_says_what_to_do_and_where_the_severity_differs(command):
    _, output, _ = command("explain", "error[convergence-too-fast]")
    assert "--rcp-bypass" in output
    assert "training-4.0" in output
    assert "training-4.1" not in output


def test_the_page_of_codes_is_current():
    assert (ROOT / "docs/findings.md").read_text() == codes_markdown()


def test_rules_shows_a_benchmark_and_what_changed(command):
    _, output, _ = command("rules", RULESET, "llama2_70b_lora")
    assert re.search(r"runs +10;", output)
    assert re.search(r"lora_rank +closed +once; 16", output)
    assert "at most 0.925" in output
    _, output, _ = command("rules", RULESET, "--since", "training-5.0")
    assert "bert\n  - benchmark" in output
    assert "+ opt_learning_rate_decay_steps (closed): once; ceil(" in output
    assert "llama2_70b_lora" not in output
    assert command("rules", "5.0", "5.1")[1] == output
    assert all(name in command("rules")[1] for name in mlaudit.ruleset_names())


def test_calibrate_makes_the_reference_that_a_rule_file_names(command, tmp_path):
    suite = "extends: training-5.1\ninherit_benchmarks: false\n"
    suite += "benchmarks:\n  toy: {runs: 3, target: {at_least: 0.9}}\n"
    Path("suite.yaml").write_text(suite)
    for index in range(7):
        events = valid_events(
            "suite.yaml",
            "toy",
            index=index,
            minutes=1 + index,
            amounts=[100 + 10 * index],
            global_batch_size=8,
        )
        write_log(tmp_path / f"runs/result_{index}.txt", aborted(events) if index == 6 else events)
    Path("suite.yaml").write_text(suite + "reference: points.json\n")
    status, output, _ = command("calibrate", "runs", "--ruleset", "suite.yaml", "--output", "points.json")
    toy = mlaudit.load_ruleset("suite.yaml").benchmark("toy")
    assert (status, toy.reference_minutes, toy.reference_curve.at(8).mean) == (0, 3.5, 125)
    assert "left out: result_6.txt" in output
    Path("runs/result_0.txt").unlink()
    status, _, errors = command("calibrate", "runs", "--ruleset", "suite.yaml", "--output", "points.json")
    assert status == 2
    assert "5 valid runs, but needs 6" in errors


@pytest.mark.parametrize(
    "arguments",
    [
        "run -o out --organisation Acme --division Open -v",
        "sweep translation --vary threads=1,2 -o out",
        "play -o out",
        "plan 5.1 flux1 --division Closed --rcp_bypass --custom_rcps ours.json",
        "init Acme --division Open",
        "pack Acme -v",
        "calibrate runs --ruleset 5.1 -o out.json --jobs 1",
        "check round --org Acme",
    ],
)
def test_a_flag_is_spelt_alike_in_every_command(arguments):
    words = arguments.split()
    args = parser_for(words[0]).parse_args(words)
    assert getattr(args, "division", "open").islower()


def test_the_version_can_be_asked_for(command):
    assert command("--version") == (0, f"mlaudit {version('mlaudit')}\n", "")
