"""The pages of `history` and `estimate`."""

import pytest
from playwright.sync_api import expect

from browsing import TRACES, graph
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


@pytest.fixture(scope="module")
def bundled(tmp_path_factory):
    file = tmp_path_factory.mktemp("bundled") / "a.html"
    assert main(["history", "-o", str(file)]) == 0
    return file


def drawn(page, title):
    figure = page.locator("figure:visible", has_text=title).last
    figure.scroll_into_view_if_needed()
    plot = figure.locator(".js-plotly-plot")
    expect(plot.locator(".trace path").first).to_be_attached()
    return plot.evaluate(TRACES)


def test_the_four_trends_are_plotted(page_of):
    page = page_of("history")
    assert drawn(page, "Best time by round")[0]["y"] == pytest.approx([30 / 16**0.9, 10 / 16**0.9])
    assert drawn(page, "The same hardware")[0] == {"name": "8 x NVIDIA H100", "x": [0, 1], "y": [1, 1.5]}
    assert drawn(page, "Scaling efficiency")[0]["y"] == pytest.approx([1, 2**-0.1, 8**-0.1, 16**-0.1])
    assert [each["x"] for each in drawn(page, "Generations")] == [[1], [2]]


def test_users_text_stays_text(page_of):
    page = page_of("history")
    drawn(page, "Scaling efficiency")
    expect(page.locator(".legendtext", has_text=MARKUP).first).to_be_attached()
    expect(page.locator("#missing")).to_contain_text(MARKUP)
    page.get_by_label("accelerator", exact=True).select_option(MARKUP)
    page.get_by_role("link", name=MARKUP).first.click()
    expect(page.locator("#result-title")).to_contain_text(MARKUP)
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Clear the filters").click()
    page.locator("h2 a", has_text=MARKUP).click()
    page.reload()
    expect(page.locator(".linked h2")).to_contain_text(MARKUP)
    expect(page.locator("img")).to_have_count(0)
    expect(page.locator("footer")).to_contain_text("Result not verified by MLCommons Association.")


def test_a_package_is_shown_among_the_others(page_of, tmp_path):
    page = page_of("history", write_package(tmp_path, accelerator_model_name="H100"), "--ruleset", RULESET)
    expect(page.locator("#standings")).to_contain_text("1 of 3")
    (like,) = [trace for trace in drawn(page, "Closed results") if trace["name"] == "NVIDIA H100"]
    assert (like["x"][-1], like["y"][-1]) == (8, 10)
    expect(page.locator("figure", has_text="Closed results")).to_contain_text("A ring marks yours")


@pytest.mark.parametrize(
    ("query", "flags"),
    [
        ("benchmark=bert", "--benchmark bert"),
        ("organisation=Dell", "--organisation Dell"),
        ("accelerator=NVIDIA+H100&chips=8", "--accelerator H100 --accelerators 8"),
        ("round=hpc-3.0", "--round hpc-3.0"),
    ],
)
def test_the_trends_of_a_filtered_page_are_those_of_the_command(visit, bundled, answer, query, flags):
    page = visit(bundled, f"#?{query}")
    wanted = answer("history", *flags.split())
    assert wanted["best"]
    for trend in ("best", "software", "scaling", "generations"):
        rows = page.locator(f".card:visible .trend.{trend} tbody tr").evaluate_all(
            "rows => rows.map((row) => [2, 4].map((at) => parseFloat(row.cells[at].textContent) || 0))"
        )
        ratios = [
            each.get("unverified_speed_up") or 100 * each.get("unverified_efficiency", 0)
            for each in wanted[trend]
        ]
        assert sorted(minutes for minutes, _ in rows) == pytest.approx(
            sorted(each["score"] for each in wanted[trend]), rel=1e-3
        )
        assert sorted(ratio for _, ratio in rows) == pytest.approx(
            sorted(ratios), abs=0.501 if trend == "scaling" else 0.006
        )


def test_a_page_of_some_results_says_which_on_each_card(page_of):
    page = page_of("history", "--accelerator", "H100", "--accelerators", 8)
    page.emulate_media(media="print")
    words = "only the results with accelerator NVIDIA H100 and 8 accelerators"
    expect(page.locator(".narrowed:visible")).to_contain_text([words] * 2)
    expect(page.locator("tr[data-result]:visible")).to_have_count(3)
    expect(page.locator("main")).not_to_contain_text("any size")


def test_a_model_keeps_its_colour_from_plot_to_plot(page_of):
    page = page_of("history", "--benchmark", LORA)
    colours = """graph => graph.data.filter(({name}) => name.includes('H100'))
        .map(({marker}) => marker.color[0].slice(0, 7))"""
    found = [graph(page, kind).evaluate(colours) for kind in ("results", "software", "scaling")]
    assert list(map(len, found)) == [1, 4, 1]
    assert len({colour for own in found for colour in own}) == 1


def test_an_estimate_lies_on_its_curve(page_of):
    page = page_of("estimate", LORA, "--accelerator", "H100", "--accelerators", 32)
    *_, curve, _, asked = drawn(page, "Time against size")
    assert asked["y"] == pytest.approx([20 / 4**0.9], rel=0.03)
    assert curve["y"][curve["x"].index(32)] == pytest.approx(asked["y"][0])


def test_the_unbeaten_systems_are_marked(page_of):
    page = page_of("estimate", LORA, "--deadline", 2, "--budget", 20, "--price", 5)
    assert drawn(page, "time against cost")[-1]["y"] == pytest.approx([10 / 8**0.9, 10 / 16**0.9], rel=0.03)
    expect(page.locator("td.system")).to_have_text([f"64 x {MARKUP}", f"128 x {MARKUP}"])
    expect(page.locator("td.grounds")).to_have_text(["measured: 1 result of 5.1"] * 2)
    expect(page.locator('td[data-name="USD a chip\'s hour"]')).to_have_text(["5", "5"])
    expect(page.locator(".legendtext", has_text="deadline")).to_be_attached()


@pytest.mark.parametrize("arguments", [["history"], ["estimate", LORA, "--deadline", 2]])
def test_a_page_fits_a_phone(page_of, arguments):
    page = page_of(*arguments, viewport={"width": 375, "height": 700}, has_touch=True, is_mobile=True)
    expect(page.locator(".trace path").first).to_be_attached()
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
