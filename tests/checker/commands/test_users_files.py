"""Configurations, waivers, histories and the sides of a comparison, as people and Windows save them."""

import json
from pathlib import Path

import pytest

import mlaudit
from generated import RULESET, log_text, valid_events, write_package


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def plan_with(name, text, command):
    Path(name).write_text(text, encoding="utf-8")
    return command("plan", RULESET, "flux1", "--config", name, "--format", "json")


def test_json_may_have_tabs_and_emoji(command):
    text = json.dumps({"note": "🚀 \\ud83d\\ude80", "global_batch_size": 512}, indent="\t")
    status, output, _ = plan_with("config.json", text, command)
    assert (status, json.loads(output)["batch_size"]) == (0, 512)


def test_a_chain_of_references_is_followed_but_a_circle_ends(command):
    status, output, _ = plan_with(
        "c.yaml", "global_batch_size: ${a}\na: ${b}\nb: 512\nseed: ${c}\nc: ${seed}\n", command
    )
    assert (status, json.loads(output)["batch_size"]) == (0, 512)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("c.json", '{\n\t"a": 1\n\t"b": 2}', "c.json:3: not valid JSON"),
        ("c.yaml", "k" * 1000 + ": {a: 1}", "limit of 1000 characters"),
        ("c.toml", f"[{'k' * 1000}]\na = 1", "limit of 1000 characters"),
        ("c.toml", "a." * 32 + "a = 1", "limit of 32 levels"),
        ("c.toml", "a." * 200_000 + "a = 1", "limit of 32 levels"),
        ("c.toml", f"a = [{'1,' * 100_001}]", "limit of 100000 entries"),
    ],
    ids=range(6),
)
def test_a_configuration_is_refused_with_the_cause(name, text, cause, command):
    status, _, errors = plan_with(name, text, command)
    assert status == 2
    assert cause in errors


def test_a_waiver_may_have_a_windows_path_and_be_utf_16(tmp_path):
    package = write_package(tmp_path / "round", lambda index: valid_events(index=index, lora_alpha=64))
    (result,) = mlaudit.check(package.parent).results
    path = result.path.replace("/", "\\")
    text = f"format: 1\nwaivers:\n- code: written-rule\n  result: .\\{path}\n  reason: Accepted\n"
    Path("waivers.yaml").write_text(text, encoding="utf-16", newline="\r\n")
    assert mlaudit.check(package.parent, waivers="waivers.yaml").results[0].waived == ("written-rule",)


def test_a_history_has_a_limit_on_its_rows(command):
    heading = "round,benchmark,division,accelerator,accelerators,score\n"
    Path("ours.csv").write_text(heading + "5.1,rgat,closed,H100,8,1\n" * 50_001)
    status, _, errors = command("history", "--history", "ours.csv")
    assert status == 2
    assert "at most 50000 rows" in errors


@pytest.mark.parametrize(
    ("sides", "side"), [(("saved.txt", "good.txt"), "old"), (("good.txt", "saved.txt"), "new")]
)
def test_a_side_that_cannot_be_read_is_named_with_the_cause(sides, side):
    Path("good.txt").write_text(log_text(valid_events()))
    Path("saved.txt").write_text(log_text(valid_events()), encoding="utf-16")
    with pytest.raises(mlaudit.MlauditError, match=f"the {side} side: saved.txt: .*saved as UTF-16"):
        mlaudit.compare(*sides)


def test_a_lone_event_is_found_across_the_edge_of_a_megabyte():
    event = log_text(valid_events()[:1])
    Path("job.out").write_text("x" * ((1 << 20) - 4) + event)
    assert len(list(mlaudit.read_events("job.out"))) == 1
