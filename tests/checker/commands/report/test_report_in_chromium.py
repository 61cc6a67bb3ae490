"""The report, as a reviewer uses it. Every test fails on a console error or a network request."""

import pytest
from playwright.sync_api import expect

from browsing import TRACES, board, graph, systems, traces
from generated import aborted, valid_events, write_package

LEVELS = "graph => graph.layout.shapes.map(shape => shape.y0)"


def test_the_verdict_and_sorting(visit, report):
    page = visit(report)
    expect(page.locator("#verdict")).to_contain_text("FAIL")
    expect(page.locator("#verdict")).to_contain_text("6 of 7 results valid")
    assert page.evaluate("typeof Plotly") == "undefined"
    card = board(page, "sorting", "time to train", "closed")
    expect(systems(card)).to_have_text(["big", "small", "twin", "cheat"])
    expect(card.locator("tr.invalid td").first).to_have_text("")
    expect(card.locator("tr.invalid")).to_contain_text("invalid: fixed-value")
    for column, order in (
        ("minutes", "big small twin cheat"),  # as text, 10.000 would come before 2.000
        ("minutes", "twin small big cheat"),
        ("USD", "small twin big cheat"),
        ("kJ", "small big twin cheat"),
        ("kJ", "big small twin cheat"),
    ):
        card.get_by_role("button", name=column, exact=True).click()
        expect(systems(card)).to_have_text(order.split())


def test_filtering(visit, report):
    page = visit(report)
    shown = systems(page.locator("#leaderboard .filtered"))
    page.get_by_role("radio", name="parsing").check()
    expect(shown).to_have_text(["big", "small"])
    page.get_by_label("availability", exact=True).select_option("Available cloud")
    expect(shown).to_have_text(["small"])
    page.get_by_label("Search the results").fill("x2 acme")
    expect(page.locator("#no-results")).to_be_visible()
    page.get_by_role("button", name="Clear the filters").click()
    expect(page.locator("#shown")).to_have_text("7 of 7 shown")
    page.get_by_label("Search the results").fill("BOLT")
    expect(shown).to_have_text(["twin", "cheat", "lab"])
    page.get_by_label("status").select_option("invalid")
    expect(shown).to_have_text(["cheat"])


def test_a_result_opens_with_its_plots(visit, report):
    page = visit(report)
    board(page, "sorting", "time to train").get_by_role("link", name="small").click()
    dialog = page.get_by_role("dialog")
    assert graph(dialog, "quality").evaluate(LEVELS) == [0.9]
    assert sorted(trace["x"][-1] for trace in graph(dialog, "quality").evaluate(TRACES)) == [8, 9, 10, 11, 12]
    runs = traces(dialog, "runs")
    assert (runs["kept"]["y"], runs["dropped"]["y"]) == ([9, 10, 11], [12, 8])
    assert traces(dialog, "split")["training"]["y"] == [540, 600, 660, 720, 480]
    expect(dialog.locator(".time-split tr", has_text="mean of kept")).to_contain_text("600.0")
    curves = traces(dialog, "convergence")
    assert (curves["their mean"]["x"], curves["their mean"]["y"]) == ([8], [3])
    assert (curves["reference"]["y"][0], curves["reference"]["y"][-1]) == (3, 6)
    assert 2 < curves["lowest allowed"]["y"][0] < 3
    page.reload()
    expect(dialog.get_by_role("heading", name="small")).to_be_visible()
    page.keyboard.press("Escape")
    expect(dialog).to_be_hidden()


def test_results_are_compared(visit, report):
    page = visit(report, color_scheme="dark", viewport={"width": 1200, "height": 1400})
    page.get_by_role("radio", name="sorting").check()
    page.get_by_role("link", name="Compare").click()
    card = page.locator("#compare .card:visible").first
    scale = traces(card, "scale")
    assert [*scale["X2"]["x"], *scale["X2"]["y"], *scale["example"]["y"]] == pytest.approx([32, 2, 10.5, 10])
    assert traces(card, "cost")["example"]["y"] == pytest.approx([2.1, 1])
    expect(card.locator(".side-by-side td.unbeaten")).to_have_text(["yes", "yes", ""])
    expect(card.locator(".hyperparameters td.unusual")).to_have_text(["0.5", "", "adam"])
    page.get_by_label("organisation", exact=True).select_option("Bolt")
    expect(graph(card, "scale").locator(".scatterlayer .point")).to_have_count(1)
    graph(card, "scale").locator(".scatterlayer .point").click(force=True)
    expect(page.get_by_role("dialog").get_by_role("heading", name="twin")).to_be_visible()
    page.keyboard.press("Escape")
    page.get_by_role("link", name="Probes").click()
    expect(page.locator("#probes tr", has_text="0.125x")).to_contain_text("proxy")


def test_findings_are_by_organisation_and_code_with_the_log_line(visit, report):
    page = visit(report, "#findings")
    expect(page.locator(".organisation h2").first).to_contain_text("Bolt")
    finding = page.locator(".organisation[data-name=Bolt] .code", has_text="fixed-value")
    expect(finding.locator("pre")).to_contain_text('"key": "opt_name", "value": "adam"')
    page.get_by_role("checkbox", name="errors").uncheck()
    expect(finding).to_be_hidden()
    page.get_by_role("checkbox", name="errors").check()
    page.get_by_label("Search the findings").fill("adam")
    expect(page.locator("#findings .finding:visible")).to_have_count(1)
    finding.get_by_role("link", name="Bolt/results/cheat/sorting/result_0.txt:").click()
    expect(page.get_by_role("dialog").locator(".finding.error")).to_contain_text("opt_name")


def test_markup_in_users_text_stays_text(visit, toy, command, tmp_path):
    name = "</script><img src=x onerror=alert(1)><b>'\"&amp;"
    fields = dict.fromkeys(("system_name", "accelerator_model_name", "status", name), name)
    toy.add("<b>box", 5, org="<b>", logged={f"opt_{name}": name}, **fields)
    toy.add("other", 6, logged={"opt_name": name})
    command("report", *toy.arguments(), "-o", tmp_path / "a.html")
    page = visit(tmp_path / "a.html", "#compare")
    expect(page.locator(".key li")).to_have_text([name])
    graph(page, "scale").locator(".point").first.hover(force=True)
    expect(page.locator(".hovertext")).to_contain_text(name)
    page.get_by_label("availability", exact=True).select_option(name)
    page.locator(".side-by-side").get_by_role("link", name=name).click()
    expect(page.locator("#result-title")).to_contain_text(name)
    expect(page.locator("img, main b:not(#triage a > b), dialog b")).to_have_count(0)


def test_dawnbench_on_a_phone(visit, entries, command, tmp_path):
    command("report", entries, "-o", tmp_path / "a.html")
    page = visit(tmp_path / "a.html", viewport={"width": 390, "height": 800})
    measures = ["time to train", "training cost", "inference latency", "inference cost"]
    expect(page.locator("#leaderboard .measure")).to_have_text(measures)
    expect(systems(board(page, "training cost"))).to_have_text(["cheap box", "quick box"])
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.get_by_role("cell", name="0:02:38").first.click()
    assert graph(page.get_by_role("dialog"), "quality").evaluate(LEVELS) == [93]


def test_two_metrics_a_failed_run_and_a_long_curve(visit, command, tmp_path):
    def run(index):
        amounts = [512_000 * step for step in range(1, 451)] if index == 1 else None
        events = valid_events("training-5.0", "stable_diffusion", index=index, amounts=amounts)
        return aborted(events) if index == 0 else events

    write_package(tmp_path, run, ruleset="training-5.0", benchmark="stable_diffusion")
    assert (
        command("report", tmp_path / "ExampleOrg", "--ruleset", "5.0", "-o", tmp_path / "a.html").status < 2
    )
    page = visit(tmp_path / "a.html")
    page.get_by_role("link", name="box", exact=True).click()
    graphs = graph(page.get_by_role("dialog"), "quality").all()
    assert sorted(each.evaluate(LEVELS) for each in graphs) == [[0.15], [90]]
    longest = max((trace["x"] for trace in graphs[0].evaluate(TRACES)), key=len)
    assert (len(longest), longest[-1]) == (226, 512_000 * 450)
    assert traces(page.get_by_role("dialog"), "runs")["failed"]["x"] == [0]
