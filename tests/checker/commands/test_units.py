"""Scores in steps, alone and beside scores in minutes."""

import csv
import io
import json
import re
from pathlib import Path

import jsonschema
import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

import mlaudit
import mlaudit_rules
from browsing import board, graph, systems, traces
from mlaudit._commands.common import options

BOTH = ("big", "small")


def in_steps(result):
    """A hundred steps for each of its minutes, from records without a clock."""
    runs = [
        replace(
            run,
            minutes=None,
            start_ms=None,
            stop_ms=None,
            amount=100 * run.minutes,
            time=mlaudit.TimeSplit(),
            evaluations=tuple(replace(point, minutes=None) for point in run.evaluations),
        )
        for run in result.runs
    ]
    return replace(
        result,
        unit="steps",
        score=100 * result.score,
        minutes=None,
        time=mlaudit.TimeSplit(),
        runs=tuple(runs),
    )


@pytest.fixture
def scored_in_steps(toy, monkeypatch):
    """A round in which `choose` says which results lose their clock."""
    toy.add("big", [1.9, 2.2, 2, 1.8, 2.1], probes=toy.probes(2))
    toy.add("big", 3, "parsing", probes=toy.probes(2))
    toy.add("small", [9, 10, 11, 12, 8])
    toy.add("small", 6, "parsing")
    run_check = options.run_check

    def choose(is_chosen):
        def check(*arguments, **keywords):
            report = run_check(*arguments, **keywords)
            results = [in_steps(each) if is_chosen(each) else each for each in report.results]
            return replace(report, results=tuple(results))

        monkeypatch.setattr(options, "run_check", check)
        return toy

    return choose


def everywhere(result):
    return True


def on_big(result):
    return result.system_folder == "big"


@pytest.mark.parametrize("flags", [[], ["-v"], ["--format", "junit"]])
def test_check_names_the_unit(scored_in_steps, command, flags):
    out = command("check", *scored_in_steps(everywhere).arguments(), *flags).out
    assert "200 steps" in out
    assert "minutes" not in out


def test_no_table_speaks_of_minutes(scored_in_steps, command, tmp_path):
    arguments = scored_in_steps(everywhere).arguments()
    files = [tmp_path / name for name in ("all.md", "published.md", "published.csv")]
    command("summary", *arguments, "-o", files[0], "--publish", files[1], "--publish", files[2])
    for text in (command("summary", *arguments).out, *(file.read_text() for file in files)):
        assert "steps" in text
        assert not re.search(r"\bmin(utes)?\b", text)


def test_the_files_for_programs_hold_the_unit(scored_in_steps, command, summary, tmp_path):
    toy = scored_in_steps(on_big)
    data = summary(toy)
    big = data.pop("by_name")["big sorting"]
    assert (big["unit"], big["score"], big["minutes"], big["fastest"]) == ("steps", 200, None, 180)
    schema = Path(mlaudit_rules.__file__).parent / "schemas/summary.schema.json"
    jsonschema.validate(data, json.loads(schema.read_text()))
    flat, official = tmp_path / "flat.csv", tmp_path / "official.csv"
    command("summary", *toy.arguments(), "-o", flat, "--csv", official, "-o", tmp_path / "book.xlsx")
    assert {row["unit"] for row in csv.DictReader(io.StringIO(flat.read_text()))} == {"minutes", "steps"}
    rows = {row["sorting"]: row["notes"] for row in csv.DictReader(io.StringIO(official.read_text()))}
    assert rows.keys() == {"", "10.0"}
    assert "sorting takes 200 steps" in rows[""]


def test_units_are_ranked_apart(scored_in_steps, command, summary):
    toy = scored_in_steps(on_big)
    results = summary(toy)["by_name"]
    assert [results[f"{name} sorting"]["ranks"]["time"] for name in BOTH] == [1, 1]
    assert [results[f"{name} sorting"]["unbeaten"] for name in BOTH] == [True, True]
    out = command("summary", *toy.arguments()).out
    assert all(f"sorting: {measure} to train" in out for measure in ("time", "steps"))
    assert all(f"valid runs, in {unit}" in out for unit in ("minutes", "steps"))


def test_a_speed_up_is_within_one_unit(scored_in_steps, summary):
    toy = scored_in_steps(on_big)
    for flags, speed_ups in (([], [None, 4]), (["--baseline", "big"], [1, None])):
        results = summary(toy, *flags)["by_name"]
        assert [results[f"{name} sorting"]["speed_up"] for name in BOTH] == speed_ups


def test_a_geometric_mean_is_within_one_unit(scored_in_steps, summary):
    data = summary(scored_in_steps(lambda result: result.benchmark == "sorting"), "--baseline", "small")
    assert data["by_name"]["big sorting"]["speed_up"] == 5
    assert data["suite"]["systems"] == []
    assert "in one unit" in data["notices"][0]


def test_the_report_speaks_of_steps(scored_in_steps, command, visit, tmp_path):
    command("report", *scored_in_steps(on_big).arguments(), "-o", tmp_path / "report.html")
    page = visit(tmp_path / "report.html")
    systems(board(page, "sorting", "steps to train")).click()
    dialog = page.locator("#result")
    expect(dialog).to_contain_text("= 200 steps.")
    assert traces(dialog, "runs")["kept"]["y"] == [190, 200, 210]
    assert traces(dialog, "quality")["kept"]["x"]
    assert "minutes" not in dialog.inner_text()
    page = visit(tmp_path / "report.html", "#compare?search=big+sorting")
    title = graph(page.locator("#compare .card:visible"), "scale").evaluate(
        "it => it.layout.yaxis.title.text"
    )
    assert title == "steps"


def test_diff_gives_no_percentage_across_units(scored_in_steps, command):
    checked = []

    def on_the_new_side(result):
        checked.append(result)
        return len(checked) <= 4

    root, *flags = scored_in_steps(on_the_new_side).arguments()
    assert "    score: 2 minutes -> 200 steps\n" in command("diff", root, root, *flags).out


def test_the_history_takes_only_minutes(scored_in_steps, command, tmp_path):
    arguments = scored_in_steps(on_big).arguments()
    file = tmp_path / "ours.csv"
    done = command("record", *arguments, "-o", file)
    assert done.status == 1
    assert "sorting on Acme/big (its score is in steps, not minutes)" in done.out
    assert {row["system"] for row in csv.DictReader(io.StringIO(file.read_text()))} == {"small"}
    assert "not ranked: its score is in steps" in command("history", *arguments, "--history", file).out
