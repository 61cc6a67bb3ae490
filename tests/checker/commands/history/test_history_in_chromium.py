"""The pages of `history` and `estimate`."""

import pytest
from playwright.sync_api import expect

from browsing import TRACES
from generated import RULESET, write_package
from invented_history import LORA, row, scaling, write_history
from mlaudit._cli.main import main

MARKUP = "<img src=x onerror=alert(1)>"
ROWS = [*scaling("H100", 30, round="4.0"), *scaling("H100", 20), *scaling(MARKUP, 10, system=MARKUP)]
ROWS += [row("H100", 8, 5, benchmark=MARKUP), row("H100", 512, "", note=MARKUP)]


@pytest.fixture
def page_of(visit, tmp_path):
    def run(*arguments, **options):
        history = write_history(tmp_path / "history.csv", ROWS)
        assert main([*map(str, arguments), "--history", str(history), "-o", str(tmp_path / "a.html")]) == 0
        return visit(tmp_path / "a.html", **options)

    return run


def drawn(page, title):
    graph = page.locator("figure", has_text=title).last.locator(".js-plotly-plot")
    expect(graph.locator(".trace path").first).to_be_attached()
    return graph.evaluate(TRACES)


def test_the_four_trends_are_plotted(page_of):
    page = page_of("history")
    assert drawn(page, "Best time by round")[0]["y"] == pytest.approx([30 / 16**0.9, 10 / 16**0.9])
    assert drawn(page, "The same hardware")[0] == {"name": "8 x NVIDIA H100", "x": [0, 1], "y": [1, 1.5]}
    assert drawn(page, "Scaling efficiency")[0]["y"] == pytest.approx([1, 2**-0.1, 8**-0.1, 16**-0.1])
    assert [each["x"] for each in drawn(page, "Generations")] == [[1], [2]]


def test_users_text_stays_text(page_of):
    page = page_of("history")
    expect(page.locator(".legendtext", has_text=MARKUP).first).to_be_attached()
    page.locator("nav a", has_text=MARKUP).click()
    expect(page.locator("article:target h2")).to_contain_text(MARKUP)
    expect(page.locator("#missing")).to_contain_text(MARKUP)
    expect(page.locator("img")).to_have_count(0)
    expect(page.locator("footer")).to_contain_text("Result not verified by MLCommons Association.")


def test_a_package_is_shown_among_the_others(page_of, tmp_path):
    page = page_of("history", write_package(tmp_path, accelerator_model_name="H100"), "--ruleset", RULESET)
    expect(page.locator("#standings")).to_contain_text("1 of 3")
    assert drawn(page, "Closed results")[-1] == {"name": "yours, unverified", "x": [8], "y": [10]}


def test_an_estimate_lies_on_its_curve(page_of):
    page = page_of("estimate", LORA, "--accelerator", "H100", "--accelerators", 32)
    *_, curve, _, asked = drawn(page, "Time against size")
    assert asked["y"] == pytest.approx([20 / 4**0.9], rel=0.03)
    assert curve["y"][curve["x"].index(32)] == pytest.approx(asked["y"][0])


def test_the_unbeaten_systems_are_marked(page_of):
    page = page_of("estimate", LORA, "--deadline", 2, "--budget", 20, "--price", 5)
    assert drawn(page, "time against cost")[-1]["y"] == pytest.approx([10 / 8**0.9, 10 / 16**0.9], rel=0.03)
    expect(page.locator(".choices td.system")).to_have_text([f"64 x {MARKUP}", f"128 x {MARKUP}"])
    expect(page.locator(".legendtext", has_text="deadline")).to_be_attached()


@pytest.mark.parametrize("arguments", [["history"], ["estimate", LORA, "--deadline", 2]])
def test_a_page_fits_a_phone(page_of, arguments):
    page = page_of(*arguments, viewport={"width": 375, "height": 700}, has_touch=True, is_mobile=True)
    expect(page.locator(".trace path").first).to_be_attached()
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
