"""What the report shows of one result."""

import pytest
from playwright.sync_api import expect

from browsing import TRACES, graph, traces
from generated import BENCHMARK, event, valid_events, without, write_package


@pytest.fixture
def opened(visit, command, tmp_path):
    """The dialog of a package's one result."""

    def open_result(runs, ruleset="training-5.1", **arguments):
        package = write_package(tmp_path, runs, ruleset=ruleset, **arguments)
        assert (
            command("report", package, "--ruleset", ruleset, "--jobs", 1, "-o", tmp_path / "a.html").status
            < 2
        )
        page = visit(tmp_path / "a.html")
        page.get_by_role("link", name="box", exact=True).click()
        return page.get_by_role("dialog")

    return open_result


def test_the_score_the_runs_and_their_hyperparameters(opened):
    def runs(index):
        events = valid_events(index=index, amounts=range(1536, 3073, 384), opt_own=1 + (index > 6))
        if index == 1:
            return [*events, event(events[-1]["time_ms"] + 60_000, "eval_accuracy", 0.9, samples_count=3456)]
        return without(events, "run_stop") if index == 2 else events

    dialog = opened(runs)
    expect(dialog.locator(".steps li")).to_contain_text(
        [
            "result_2.txt (failed)",
            "8 kept runs is 10.000",
            "3178.7 / 3072 = 1.0347",
            "10.000 x 1.0347 = 10.347",
        ]
    )
    curves = graph(dialog, "quality").evaluate(TRACES)
    assert (
        [each["x"] for each in curves if max(each["x"]) > 10]
        == [[11]]
        == [traces(dialog, "quality")["after the clock"]["x"]]
    )
    assert "failed run" not in traces(dialog, "runs")  # it has no time to stand at
    expect(dialog.locator("figure", has_text="Run times")).to_contain_text("leaves out 1 without minutes")
    expect(dialog.locator(".settings div", has_text="opt_own")).to_contain_text("1 (7 runs), 2 (3 runs)")

    page = dialog.page
    start = dialog.locator(".steps li").first.bounding_box()
    page.mouse.move(start["x"] + 200, start["y"] + 8)
    page.mouse.down()
    page.mouse.move(3, start["y"] + 8, steps=4)
    page.mouse.up()
    assert page.evaluate("String(getSelection())")
    expect(dialog).to_be_visible()
    page.mouse.click(3, 300)
    expect(dialog).to_be_hidden()


def test_checkpoints_that_are_evaluated_in_any_order(opened):
    def runs(index):
        return valid_events(
            "training-5.0", "stable_diffusion", index=index, amounts=[1_536_000, 1_024_000, 2_560_000]
        )

    dialog = opened(runs, "training-5.0", benchmark="stable_diffusion")
    for each in graph(dialog, "quality").all():
        assert {tuple(curve["x"]) for curve in each.evaluate(TRACES)} == {(1_024_000, 1_536_000, 2_560_000)}


def test_an_open_limit_is_not_drawn_as_the_target(opened):
    dialog = opened(None, division="open", benchmark=BENCHMARK)
    lines = graph(dialog, "quality").evaluate("graph => graph.layout.shapes.map(({name, y0}) => [name, y0])")
    assert lines == [["closed target 0.925", 0.925]]


def test_many_runs_are_named_by_their_files(opened):
    files = {
        f"result_{101 + index}.txt": valid_events("training-4.0", "unet3d", index=index)
        for index in range(40)
    }
    dialog = opened(None, "training-4.0", benchmark="unet3d", count=0, files=files)
    ticks = graph(dialog, "runs").evaluate("({layout: {xaxis}}) => [xaxis.tickvals, xaxis.ticktext]")
    assert [str(101 + place) for place in ticks[0]] == ticks[1] != []
