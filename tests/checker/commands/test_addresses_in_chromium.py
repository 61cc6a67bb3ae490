"""After any clicks, Back, Forward and reload, the address, the controls and the content agree."""

import random
from urllib.parse import parse_qs

import pytest

from browsing import DESK, PHONE
from invented_history import row, scaling, write_history
from mlaudit._cli.main import main

STEPS = 30
WORDS = ["", "acme", "bolt", "big", "h100", "nothing-has-this"]
CLICKED = [
    "nav a",
    "[type=radio]",
    "[type=checkbox]",
    "#clear",
    "th button",
    "td a",
    "summary",
    ".finding a",
    "h2 a",
    ".picked a",
    ".point",
    ".close",
    ".notice button",
]
SHOWN = """() => {
    const all = (selector) => [...document.querySelectorAll(selector)];
    const seen = (selector) => all(selector).filter((each) => each.checkVisibility());
    const fields = all('main form :is(select, [type=search], :checked[type=radio])');
    const linked = document.querySelector('.linked');
    return {
        controls: Object.fromEntries(fields.map((field) => [field.name, field.value])),
        levels: all('[name=levels]:checked').map((box) => box.value),
        tab: all('nav [aria-current=true]').map((link) => link.hash.slice(1)),
        view: seen('.view').map((view) => view.id),
        rows: all('main tr[data-result]:not([hidden])').map((row) => row.dataset.result),
        findings: all('main .finding:not([hidden])').map((finding) => finding.id),
        sorted: all('main [aria-sort]').map((header) => header.textContent + header.ariaSort),
        dialog: seen('dialog[open] h2').map((heading) => heading.textContent),
        linked: linked && linked.checkVisibility() ? linked.id : linked && 'folded',
        notices: seen('[role=status], #hidden-findings, .if-empty').map((notice) => notice.id),
        cards: seen('.card:not(#absent, #triage)').length,
        keys: seen('main .key').map((key) => key.textContent),
    };
}"""
IN_SIGHT = """() => {
    const box = document.querySelector('.linked').getBoundingClientRect();
    return box.top >= -1 && box.top < innerHeight;
}"""


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    folder = tmp_path_factory.mktemp("history")
    rows = [
        *scaling("H100", 30, round="4.0"),
        *scaling("H100", 20),
        *scaling("B200", 10, organisation="Bolt"),
    ]
    rows += [*scaling("H100", 9, benchmark="rgat"), row("H100", 512, "")]
    main(["history", "--history", str(write_history(folder / "a.csv", rows)), "-o", str(folder / "a.html")])
    return folder / "a.html"


def take_a_step(page, draw):
    """Returns what it did."""
    scope = page.locator("dialog[open]" if page.locator("dialog[open]").count() else "body")
    kinds = [*CLICKED, "select", "select", "[type=search]"]
    offered = [kind for kind in kinds if scope.locator(f"{kind}:visible").count()]
    kind = draw.choice([*offered, "back", "back", "forward", "reload", "Escape"])
    if kind == "reload":
        page.reload()
    elif kind == "Escape":
        page.keyboard.press(kind)
    elif kind in ("back", "forward"):
        if page.evaluate(f"navigation.canGo{kind.title()}"):
            getattr(page, f"go_{kind}")()
    else:
        found = scope.locator(f"{kind}:visible")
        target = found.nth(draw.randrange(found.count()))
        if kind == "select":
            target.select_option(index=draw.randrange(target.locator("option").count()))
        elif kind == "[type=search]":
            target.fill(draw.choice(WORDS))
        else:
            target.evaluate("target => target.scrollIntoView({block: 'center'})")
            target.click(force=True)
    # Closing a dialog may go back in the history, which takes a moment.
    page.wait_for_function(
        "() => location.hash.startsWith('#result/') === document.querySelector('dialog').open"
    )
    page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
    return kind


def assert_agreement(page, shown, results):
    path, _, query = page.url.partition("#")[2].partition("?")
    asked = {name: values[0] for name, values in parse_qs(query).items()}
    assert set(asked) - {"sort", "view", "levels"} <= set(shown["controls"])
    assert shown["controls"] == {name: asked.get(name, "") for name in shown["controls"]}
    assert "benchmark" in shown["controls"]
    if "levels" in asked:
        assert shown["levels"] == [level for level in asked["levels"].split() if level != "none"]
    assert shown["tab"] == shown["view"]
    matching = {
        key
        for key, result in results.items()
        if all(asked[name] in values for name, values in result["values"].items() if name in asked)
        and asked.get("search", "") in result["search"]
    }
    assert set(shown["rows"]) == matching
    if shown["view"] in ([], ["leaderboard"], ["compare"]) and len(matching) < len(results):
        assert ("filtered" if matching else "no-results") in shown["notices"]
    assert shown["cards"] or shown["notices"]
    assert bool(shown["dialog"]) == path.startswith("result/")
    is_a_link = path not in ("", *shown["view"]) and not shown["dialog"]
    assert bool(shown["linked"]) == is_a_link
    assert shown["linked"] in (None, path, "folded")
    if not shown["dialog"] and not is_a_link and shown["view"]:
        assert shown["view"] == [path or "leaderboard"]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("name", ["report", "history"])
def test_any_sequence_of_steps(visit, request, name, seed):
    draw = random.Random(seed)
    page = visit(request.getfixturevalue(name), **(PHONE if seed % 2 else DESK))
    results = page.evaluate("JSON.parse(document.getElementById('data').textContent).results")
    seen = {}
    for _ in range(STEPS):
        before = page.url
        kind = take_a_step(page, draw)
        shown = page.evaluate(SHOWN)
        print(kind, page.url.partition("#")[2])  # for whoever reads a failure
        assert_agreement(page, shown, results)
        if shown.pop("linked") and (
            kind == "reload" or (kind in CLICKED and kind != ".close" and page.url != before)
        ):
            assert page.evaluate(IN_SIGHT)
        assert seen.setdefault(page.url, shown) == shown


def test_a_benchmarks_button_works_again_after_clearing(visit, report):
    page = visit(report)
    for undo in (page.get_by_role("button", name="Clear the filters").click, page.go_back):
        page.get_by_role("radio", name="parsing").click()
        assert page.url.endswith("benchmark=parsing")
        undo()
        page.wait_for_function("() => document.querySelector('[type=radio]').checked")


def test_a_linked_finding_is_in_sight_after_a_reload_whatever_was_open(visit, report):
    page = visit(report, "#findings?levels=error+warning+note", viewport={"width": 900, "height": 300})
    page.evaluate("document.querySelectorAll('.code').forEach((group) => (group.open = true))")
    page.locator("#findings .finding a[href^='#finding/']").last.click()
    page.evaluate("scrollTo(0, 0)")
    page.wait_for_function("() => history.state.scrollY === 0")
    assert not page.evaluate(IN_SIGHT)
    page.reload()
    assert page.evaluate(IN_SIGHT)
