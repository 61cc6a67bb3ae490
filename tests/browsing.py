"""Reads the plots and tables of a page that is open in the browser."""

from playwright.sync_api import expect

TRACES = "graph => graph.data.map(({name, x, y}) => ({name, x, y}))"
PHONE = {"viewport": {"width": 390, "height": 700}, "has_touch": True, "is_mobile": True}
DESK = {"viewport": {"width": 1280, "height": 900}}
expect.set_options(timeout=30_000)


def graph(within, kind):
    """Once it has drawn something."""
    within.locator(f"[data-plot={kind}]").first.scroll_into_view_if_needed()
    found = within.locator(f"[data-plot={kind}] .js-plotly-plot")
    expect(found.locator(".trace path").first).to_be_attached()
    return found


def traces(within, kind):
    return {trace["name"]: trace for trace in graph(within, kind).evaluate(TRACES)}


def board(page, *words):
    cards = page.locator("#leaderboard .filtered:visible")
    for word in words:
        cards = cards.filter(has=page.locator("h2", has_text=word))
    return cards


def systems(card):
    return card.locator("tr:visible td.system a")
