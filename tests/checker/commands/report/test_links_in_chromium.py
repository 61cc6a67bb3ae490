"""The report as a page that people send each other: links, filters, phones and paper."""

import re

from playwright.sync_api import expect

from browsing import PHONE, board, graph, systems
from generated import without


def address(page):
    return "#" + page.url.partition("#")[2]


def shown(page, count):
    expect(page.locator("#shown")).to_have_text(f"{count} of 35 shown")


def scrolled_to(page, height):
    page.wait_for_function(f"() => scrollY === {height}")


def test_a_link_carries_filters_search_sorting_and_the_open_result(visit, crowded):
    page = visit(crowded)
    page.get_by_label("accelerator", exact=True).select_option("NVIDIA GB200")
    page.get_by_label("Search the results").press_sequentially("bolt ")
    for _ in range(2):
        page.get_by_role("button", name="minutes").click()
    page.get_by_role("link", name="Compare").click()
    page.locator(".side-by-side").get_by_role("link", name="tray").click()

    sent = visit(crowded, address(page))
    expect(sent.locator("#result-title")).to_contain_text("tray")
    sent.keyboard.press("Escape")
    expect(sent.locator("#compare")).to_be_visible()
    sent.get_by_role("link", name="Leaderboard").click()
    expect(systems(board(sent))).to_have_text(["spare", "tray", "rack"])
    expect(sent.get_by_label("Search the results")).to_have_value("bolt ")


def test_back_undoes_each_step_and_returns_to_the_same_place(visit, crowded):
    page = visit(crowded, viewport={"width": 1200, "height": 500})
    page.get_by_label("Search the results").press_sequentially("server")
    page.evaluate("scrollTo(0, 700)")
    page.mouse.click(600, 250)
    expect(page.get_by_role("dialog")).to_be_visible()
    page.go_back()
    expect(page.get_by_role("dialog")).to_be_hidden()
    scrolled_to(page, 700)
    page.go_forward()
    page.get_by_role("button", name="Close").click()
    page.wait_for_url(re.compile("#leaderboard"))
    page.get_by_role("link", name="Findings").dispatch_event("click")
    scrolled_to(page, 0)
    page.go_back()
    scrolled_to(page, 700)
    page.go_back()
    shown(page, 35)


def test_a_dead_link_says_so(visit, crowded):
    page = visit(crowded)
    for dead, words in (
        ("#result/rgone", 'no result "rgone"'),
        ("#finding/fgone", 'no finding "fgone"'),
        ("#podium", 'no part "podium"'),
        ("#compare?organisation=<img src=x>", 'no organisation "<img src=x>"'),
    ):
        page.goto(crowded.as_uri() + dead)
        expect(page.get_by_role("alert")).to_contain_text(words)
    page.get_by_role("button", name="Clear the filters").click()
    expect(page.get_by_role("alert")).to_be_hidden()


def test_filters_by_model_count_and_availability(visit, crowded):
    page = visit(crowded)
    models = page.get_by_label("accelerator", exact=True).locator("option")
    expect(models).to_have_text(["Any accelerator", "NVIDIA B200", "NVIDIA GB200"])
    for query, count in (
        ("accelerator=NVIDIA+B200", 32),
        ("search=B200", 32),
        ("search=gb200", 3),
        ("chips=64", 1),
        ("availability=Available", 27),
        ("availability=Available+cloud", 8),
    ):
        page.goto(f"{crowded.as_uri()}#leaderboard?{query}")
        shown(page, count)


def test_the_unbeaten_and_the_hyperparameters_follow_the_filters(visit, crowded):
    page = visit(crowded, "#compare")
    unbeaten = page.locator(".side-by-side tr:visible", has=page.locator(".unbeaten .tag")).locator(
        "td.system a"
    )
    expect(unbeaten).to_have_text(["rack", "tray"])
    expect(page.locator(".hyperparameters th:visible")).to_have_text(["system", "minutes", "opt_lr"])
    page.get_by_label("organisation", exact=True).select_option("Acme")
    expect(unbeaten).to_have_text(["8xB200-server-with-a-long-name-0"])
    expect(page.locator(".side-by-side .unbeaten .tag:visible")).to_have_text("only of those shown")
    expect(page.locator(".differing")).to_be_hidden()
    expect(page.locator(".shared")).to_contain_text("opt_lr1")


def test_findings_are_searched_by_meaning_and_can_be_linked(visit, crowded):
    page = visit(crowded, "#findings")
    visible = page.locator("#findings .finding:visible")
    page.get_by_label("Search the findings").fill("borrowed code")
    expect(visible).to_contain_text("other-organisation")
    page.get_by_label("Search the findings").fill("has a placeholder")
    expect(page.locator("#hidden-findings")).to_contain_text("hidden: 1 note")
    expect(page.locator("#no-findings")).to_be_hidden()
    page.get_by_role("button", name="Show them").click()
    visible.get_by_role("link", name="note[placeholder-organisation]").click()
    assert re.fullmatch("#finding/f[a-z2-7]{7}", address(page))
    linked = visit(crowded, address(page), viewport={"width": 1200, "height": 400}).locator(".finding.linked")
    expect(linked).to_be_in_viewport()
    expect(linked).to_contain_text("spare")
    page.locator("#triage tr", has_text="other-organisation").get_by_role("link", name="Bolt").click()
    expect(visible).to_contain_text("tray")


def test_on_a_phone_the_time_and_the_headings_stay_in_sight_and_a_swipe_scrolls(visit, crowded):
    page = visit(crowded, **PHONE)
    page.evaluate("scrollTo(0, 1500)")
    expect(page.get_by_role("button", name="minutes")).to_be_in_viewport(ratio=1)
    page.goto(f"{crowded.as_uri()}#compare")
    for view in ("leaderboard", "compare"):
        page.goto(f"{crowded.as_uri()}#{view}")
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        for table in page.locator(".scroll:visible", has=page.locator(".score")).all():
            box, time = table.bounding_box(), table.locator("td.score").first.bounding_box()
            assert time["x"] + time["width"] <= box["x"] + box["width"] + 0.5
    page.locator("[data-plot=scale]").scroll_into_view_if_needed()
    plot = graph(page, "scale")
    before = (page.evaluate("scrollY"), plot.evaluate("graph => graph.layout.yaxis.range"))
    touch = page.context.new_cdp_session(page)
    start = plot.bounding_box()["y"] + 300
    for kind, lift in (("touchStart", 0), *(("touchMove", step) for step in range(20, 160, 20))):
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": 220, "y": start - lift}]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    page.wait_for_function(f"() => scrollY > {before[0] + 50}")
    assert plot.evaluate("graph => graph.layout.yaxis.range") == before[1]


def test_plots_are_printed_though_their_part_was_never_opened(visit, report):
    page = visit(report)
    count = "document.querySelectorAll('#compare .plot:has(.point)').length"
    page.evaluate(f"addEventListener('beforeprint', () => (window.printed = {count}))")
    page.pdf()
    assert page.evaluate("window.printed") == page.locator("#compare .plot").count() > 3


def test_paper_says_what_is_filtered_and_has_every_fold_open_in_light_colours(visit, crowded):
    page = visit(crowded, "#compare?organisation=Bolt", color_scheme="dark")
    folded = page.locator("details:not([open])").count()
    page.emulate_media(media="print")
    expect(page.locator("details:not([open], .file)")).to_have_count(0)
    expect(page.locator("#filtered:visible")).to_contain_text('Only 3 of 35 results: organisation "Bolt".')
    expect(page.locator(".narrowed:visible")).to_contain_text(["Only 3 of these 35"] * 2)
    expect(page.locator("#filtered-findings:visible")).to_contain_text("no notes")
    assert graph(page, "scale").evaluate("graph => graph.layout.paper_bgcolor") == "#ffffff"
    page.emulate_media(media="screen")
    expect(page.locator("details:not([open])")).to_have_count(folded)
    assert folded


def test_a_view_with_nothing_to_show_says_why(visit, toy, command, tmp_path):
    toy.add("box", 5)
    toy.add(
        "short",
        [5],
        "parsing",
        org="Bolt",
        edit=lambda _, events: without(events, "opt_name", "global_batch_size"),
    )
    command("report", *toy.arguments(), "-o", tmp_path / "a.html")
    page = visit(tmp_path / "a.html", "#compare?organisation=Bolt")
    expect(page.locator(".if-empty")).to_be_visible()
    page.get_by_label("Search the results").fill("box")
    expect(page.locator(".if-empty")).to_be_hidden()
    expect(page.locator("#no-results")).to_contain_text('Without organisation "Bolt", 1 would.')


def test_a_report_of_one_benchmark_says_so(visit, sample, command, tmp_path):
    command("report", *sample.arguments(), "--benchmark", "parsing", "-o", tmp_path / "a.html")
    expect(visit(tmp_path / "a.html").locator("#leaderboard")).to_contain_text(
        "Only 2 of 7 results are listed"
    )
