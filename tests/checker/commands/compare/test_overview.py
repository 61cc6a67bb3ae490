"""Many comparisons at once, in a terminal and on a page."""

import shutil

import pytest
from playwright.sync_api import expect

import mlaudit
from browsing import PHONE, graph
from generated import RULESET, write_package
from timelines import varied

pytestmark = pytest.mark.usefixtures("cli")  # for its empty working folder


@pytest.fixture
def rounds(tmp_path):
    def add(side, system, model, seed=0, evaluations=6, **changes):
        def run(index):
            return varied(seed + index, evaluations + index % 2, **changes)

        write_package(tmp_path / side, run, system=system, accelerator_model_name=model)

    add("old", "copied", "H100")
    add("old", "slowed", "H200", seed=20)
    add("old", "upgraded", "A100", seed=40)
    shutil.copytree(tmp_path / "old", tmp_path / "new")
    add("new", "slowed", "H200", seed=60, step=1.3)
    add("new", "upgraded", "B200", seed=80, evaluations=4, step=0.5)
    for number in range(7):
        add("old", f"gone{number}", f"Chip {number}", seed=100 + 10 * number)
    return ["old", "new", "--ruleset", RULESET]


def test_the_text_begins_with_a_table_and_lists_all_that_is_unpaired(cli, rounds):
    text = cli("compare", *rounds).out
    assert text.startswith("3 comparisons: 1 identical, 1 slower and 1 faster\nbenchmark ")
    assert all(f"old/ExampleOrg/results/gone{number}/" in text for number in range(7))
    assert "llama2_70b_lora on 8 x NVIDIA H100: the runs are identical" in text
    assert "llama2_70b_lora on 8 x NVIDIA A100 -> 8 x NVIDIA B200: " in text


def test_identical_runs_leave_nothing_to_chance(rounds):
    copied, slowed, _ = mlaudit.compare("old", "new", RULESET).comparisons
    assert (copied.is_identical, copied.verdict, copied.interval, copied.remarks) == (
        True,
        "same",
        (1, 1),
        (),
    )
    assert {effect.verdict for effect in copied.effects} == {"same"}
    assert not slowed.is_identical


def test_a_side_with_a_run_more_is_not_identical_though_that_is_left_out(rounds):
    folder = "new/ExampleOrg/results/copied/llama2_70b_lora"
    shutil.copy(f"{folder}/result_0.txt", f"{folder}/result_10.txt")
    copied, *_ = mlaudit.compare("old", "new", RULESET).comparisons
    assert ([each.reason for each in copied.new.left_out], copied.is_identical) == (["copy"], False)


def test_scaling_factors_stand_between_the_total_and_the_score(cli, rounds):
    *_, upgraded = mlaudit.compare("old", "new", RULESET).comparisons
    assert upgraded.old.scaling_factor == 1 < upgraded.new.scaling_factor
    line = ["scaling", "factor", "1.0000", f"{upgraded.new.scaling_factor:.4f}"]
    assert line in [each.split()[:4] for each in cli("compare", *rounds).out.splitlines()]


def test_the_overview_sorts_and_leads_to_each_comparison(cli, rounds, visit, tmp_path):
    cli("compare", *rounds, "-o", "a.html")
    page = visit(tmp_path / "a.html")
    page.get_by_role("button", name="total").click()
    page.reload()
    expect(page.locator(".overview td.verdict")).to_have_text(["faster", "identical", "slower"])
    page.locator(".overview a").first.click()
    expect(page.locator(".linked h2")).to_contain_text("B200")
    expect(page.locator(".linked h2")).to_be_in_viewport()
    bands = graph(page.locator(".linked"), "split").evaluate("graph => graph.layout.shapes")
    assert [(each["label"]["text"], each["x0"], each["x1"]) for each in bands] == [
        ("old", -0.5, 9.5),
        ("new", 9.5, 19.5),
    ]


def test_on_a_phone_each_value_has_its_heading_and_the_verdict_is_in_sight(cli, rounds, visit, tmp_path):
    cli("compare", *rounds, "-o", "a.html")
    page = visit(tmp_path / "a.html", **PHONE)
    expect(page.locator(".overview td.verdict").first).to_be_in_viewport(ratio=1)
    headings = "cells => cells.map((cell) => JSON.parse(getComputedStyle(cell, '::before').content))"
    cells = page.locator("#comparison-2 .parts tbody tr").first.locator("td")
    assert cells.evaluate_all(headings) == ["part", "old", "new", "effect", "interval", "verdict"]
    assert page.evaluate("document.documentElement.scrollWidth") == 390
