"""The page of `compare`."""

import pytest
from playwright.sync_api import expect

from browsing import graph
from generated import RULESET, aborted, write_log
from mlaudit._cli.main import main
from timelines import varied

NOTE = "<img src=x onerror=alert(1)>"
CURVES = "graph => graph.data.map(({name, x, y, line}) => ({name, x, y, colour: line?.color}))"


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    root = tmp_path_factory.mktemp("compared")
    for index in range(4):
        write_log(root / f"old/result_{index}.txt", varied(index))
        new = varied(50 + index, step=1.25, note=NOTE)
        write_log(root / f"new/result_{index}.txt", aborted(new) if index == 3 else new)
    arguments = [root / "old", root / "new", "--ruleset", RULESET, "--fail-above", 5, "-o", root / "a.html"]
    assert main(["compare", *map(str, arguments)]) == 1
    return root / "a.html"


def test_it_says_what_changed(visit, file):
    page = visit(file)
    expect(page.locator("#verdict")).to_contain_text("FAIL")
    expect(page.locator(".headline")).to_contain_text("Pace is slower (+23.")
    expect(page.locator(".parts tr", has_text="pace").first).to_contain_text("slower")
    expect(page.locator(".changes")).to_contain_text(NOTE)


def test_both_sides_curves_are_overlaid(visit, file):
    page = visit(file)
    curves = graph(page, "time").evaluate(CURVES)
    assert [each["name"] for each in curves] == ["old"] * 4 + ["new"] * 3 + ["new, failed"]
    assert curves[0]["colour"] != curves[4]["colour"]
    assert [curves[index]["x"][-1] for index in (0, 4)] == pytest.approx([16, 19.75], rel=0.01)
    assert {tuple(each["x"]) for each in graph(page, "training").evaluate(CURVES)} == {
        tuple(range(1536, 3457, 384))
    }
    paces = graph(page, "pace").evaluate(CURVES)
    assert [paces[index]["y"][-1] for index in (0, 4)] == pytest.approx([3.84, 3.84 / 1.25], rel=0.01)


def test_it_fits_a_phone(visit, file):
    page = visit(file, viewport={"width": 375, "height": 700}, has_touch=True, is_mobile=True)
    assert graph(page, "time").evaluate("graph => graph.layout.dragmode") is False
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    verdict = page.locator(".parts .tag").first.bounding_box()
    assert verdict["x"] + verdict["width"] <= 375
