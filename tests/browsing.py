"""Reads the plots and tables of a page that is open in the browser."""

from playwright.sync_api import expect

TRACES = "graph => graph.data.map(({name, x, y}) => ({name, x, y}))"
expect.set_options(timeout=30_000)


def graph(within, kind):
    """Once it has drawn something."""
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
