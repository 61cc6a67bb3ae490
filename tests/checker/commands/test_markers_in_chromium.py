"""Every marker is drawn at its value, as a reader finds it by the axes' labels."""

import math
import struct

import pytest
from playwright.sync_api import expect

from browsing import DESK, PHONE, graph
from invented_history import row, write_history

DRAWN = """graph => {
    const middle = (drawn) => {
        const box = drawn.getBoundingClientRect();
        return {x: box.x + box.width / 2, y: box.y + box.height / 2};
    };
    const all = (selector) => [...graph.querySelectorAll(selector)];
    const ticks = (axis) => all(`.${axis}tick text`).map((label) => {
        const place = label.transform.baseVal.consolidate().matrix;
        const origin = graph.querySelector('svg').getBoundingClientRect();
        const value = Number(label.textContent.replace(',', ''));
        return [value, axis === 'x' ? origin.x + place.e : origin.y + place.f];
    });
    const markers = all('.scatterlayer .point').map(middle);
    const counts = all('.textpoint').map((count) => Number(count.textContent));
    return {markers, counts, x: ticks('x'), y: ticks('y')};
}"""
# Ten models, with results that cover each other at 8, and lie side by side at 64 and 72.
SYSTEMS = [(f"Chip {number}", 8, 10 + number / 50) for number in range(10)]
SYSTEMS += [("Chip 0", 8, 10), ("Chip 0", 64, 2), ("Chip 1", 64, 2), ("Chip 2", 72, 2), ("Chip 3", 512, 0.5)]
SIZES = pytest.mark.parametrize("screen", [PHONE, DESK], ids=["390", "1280"])


def pixel_of(value, ticks):
    (low, start), (high, end) = ticks[0], ticks[-1]
    return start + (end - start) * math.log(value / low) / math.log(high / low)


def assert_at_their_values(plot, values):
    drawn = plot.evaluate(DRAWN)
    markers = [(each["x"], each["y"]) for each in drawn["markers"]]
    for x, y in values:
        wanted = pixel_of(x, drawn["x"]), pixel_of(y, drawn["y"])
        nearest = min(markers, key=lambda marker: math.dist(marker, wanted))
        assert math.dist(nearest, wanted) < 0.25, (x, y)
        markers.remove(nearest)
    assert markers == []


@pytest.fixture
def round_page(toy, command, tmp_path):
    for number, (model, size, minutes) in enumerate(SYSTEMS):
        fields = {"accelerator_model_name": model, "number_of_nodes": size // 8}
        watts = 1000 + number if size == 8 else None
        toy.add(f"box{number}", [minutes] * 3, "parsing", watts=watts, cost_per_hour=size, **fields)
    toy.add("cheat", 1, "parsing", logged={"opt_name": "adam"})
    command("report", *toy.arguments(), "-o", tmp_path / "report.html")
    return tmp_path / "report.html"


@SIZES
def test_in_the_report(visit, round_page, screen):
    page = visit(round_page, "#compare", **screen)
    assert_at_their_values(graph(page, "scale"), [(size, minutes) for _, size, minutes in SYSTEMS])
    costs = [(minutes, size * minutes / 60) for _, size, minutes in SYSTEMS]
    assert_at_their_values(graph(page, "cost"), costs)
    energies = [
        (minutes, (1000 + n) * minutes * 0.06) for n, (_, size, minutes) in enumerate(SYSTEMS) if size == 8
    ]
    assert_at_their_values(graph(page, "energy"), energies)
    expect(page.locator("#compare .left-out").last).to_have_text(
        "Of 16 results, this leaves out 1 without a valid score and 4 without an energy."
    )


@SIZES
def test_in_the_history(visit, command, tmp_path, screen):
    rows = [row(*system, system=f"box{number}") for number, system in enumerate(SYSTEMS)]
    rows += [row("Chip 0", 8, 1, division="open"), row("Chip 0", 16, "")]
    command("history", "--history", write_history(tmp_path / "a.csv", rows), "-o", tmp_path / "a.html")
    page = visit(tmp_path / "a.html", **screen)
    assert_at_their_values(graph(page, "results"), [(size, minutes) for _, size, minutes in SYSTEMS])
    expect(page.locator(".left-out").first).to_have_text(
        "Of 17 results, this leaves out 1 without a score and 1 outside the closed division."
    )


@SIZES
def test_covered_markers_are_counted_and_listed(visit, round_page, screen):
    page = visit(round_page, "#compare", **screen)
    plot = graph(page, "scale")
    plot.evaluate("graph => graph.scrollIntoView()")
    drawn = plot.evaluate(DRAWN)
    assert max(drawn["counts"]) == 11
    click = page.touchscreen.tap if screen is PHONE else page.mouse.click
    click(pixel_of(8, drawn["x"]), pixel_of(10, drawn["y"]))
    listed = page.locator(".picked li")
    expect(listed).to_have_count(11)
    expect(listed.last).to_have_text("Acme/box9 Chip 9, 8 accelerators, 10.18 minutes")
    assert page.url.endswith("#compare")
    listed.last.get_by_role("link").click()
    expect(page.locator("#result-title")).to_contain_text("box9")


def test_a_model_has_one_colour_in_every_plot_and_under_any_filter(visit, round_page):
    colours = (
        "graph => graph.data.filter(({marker}) => marker).map(({name, marker}) => [name, marker.color[0]])"
    )
    page = visit(round_page, "#compare")
    first = dict(graph(page, "scale").evaluate(colours))
    assert len(set(first.values())) == 10
    assert dict(graph(page, "cost").evaluate(colours)) == first
    page.get_by_label("chips").select_option("72")
    assert graph(page, "scale").evaluate(colours) == [["Chip 2", first["Chip 2"]]]


def test_a_downloaded_plot_has_its_title_its_key_and_its_notes(visit, round_page):
    page = visit(round_page, "#compare?chips=8")
    plot = graph(page, "scale")
    page.evaluate("""() => {
        const save = Plotly.downloadImage;
        Plotly.downloadImage = (figure, options) => {
            window.drawing = Plotly.toImage(figure, {...options, format: 'svg', imageDataOnly: true});
            return save(figure, options);
        };
    }""")
    plot.hover()
    with page.expect_download() as saved:
        plot.locator("[data-title='Download as a picture']").click()
    assert struct.unpack(">I", saved.value.path().read_bytes()[16:20]) == (2400,)  # a PNG's width
    drawing = page.evaluate("drawing")
    for words in (
        "Time to train against",
        "Toy suite · parsing",
        "Only 12 of these 16",
        "leaves out 1",
        "not an official verifier",
        ">Chip 9<",
    ):
        assert words in drawing
