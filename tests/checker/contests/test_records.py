"""Whether an entry takes the record, and the leaderboard."""

import json
import re

import jsonschema
import pytest

import mlaudit
from mlaudit._rules.bundled import load_schema
from recorded import write_text
from speedrun import PASSING, write_entry

SHORT, STEPS = "nanogpt-short", "nanogpt-optimization"
MISSING = (3.279, 3.281, 3.283, 3.28, 3.2795)


@pytest.fixture
def claim(tmp_path, answer):
    def compare(old, new, ruleset=SHORT):
        sides = [write_entry(tmp_path / name, **own) for name, own in (("old", old), ("new", new))]
        report = answer("compare", *sides, "--ruleset", ruleset)
        jsonschema.validate(report, load_schema("comparison"))
        return report["comparisons"][0]

    return compare


@pytest.mark.parametrize(
    ("old", "new", "objections"),
    [
        ({}, {"seconds": 79}, []),
        ({}, {"seconds": 79.995}, ["it is no faster"]),
        ({}, {"seconds": 81}, ["it is slower"]),
        ({}, {"seconds": 70, "losses": MISSING}, ["the entry is invalid (mean-missed)"]),
        ({}, {"seconds": 70, "gpus": ["B200"] * 8}, ["the entry is invalid (required-text)"]),
        ({"losses": PASSING[:1]}, {"seconds": 79}, []),
        ({"gpus": ["H100"]}, {"seconds": 79}, ["the old result is no measure (required-text)"]),
    ],
)
def test_a_record_is_valid_and_faster_beyond_chance(claim, old, new, objections):
    record = claim(old, new)["record"]
    assert (record["is_record"], record["objections"]) == (not objections, objections)


def test_another_machine_is_pointed_out(claim):
    remarks = claim({}, {"seconds": 79, "driver": "590.0.1"})["remarks"]
    assert remarks[-1].startswith("The sides differ in driver")


def test_the_records_runs_with_other_times_are_no_record(tmp_path):
    for log in write_entry(tmp_path / "old").iterdir():
        faster = re.sub(r"time:(\d+)", lambda time: f"time:{int(time[1]) * 9 // 10}", log.read_text())
        write_text(tmp_path / "new" / log.name, faster)
    record = mlaudit.compare(tmp_path / "old", tmp_path / "new", SHORT).comparisons[0].record
    assert (record.is_faster, record.objections) == (True, ("it has 5 runs of the old result",))


# Five runs a side have to differ by 0.004 x 0.632 = 0.00253, which is what 56.2 steps are worth.
@pytest.mark.parametrize(
    ("steps", "verdict"), [(943, "faster"), (944, "noise"), (1000, "same"), (1056, "noise"), (1057, "slower")]
)
def test_fewer_steps_count_by_the_contests_own_test(claim, steps, verdict):
    comparison = claim({}, {"steps": steps, "seconds": 500}, STEPS)
    assert (comparison["unit"], comparison["ratio"], comparison["verdict"]) == (
        "steps",
        steps / 1000,
        verdict,
    )
    assert comparison["record"]["is_record"] == (verdict == "faster")


@pytest.mark.parametrize(("steps", "verdict"), [(900, "faster"), (999, "noise")])
def test_without_the_worth_of_a_step_the_old_curves_decide(claim, tmp_path, steps, verdict):
    on_mean = "{step_worth: null, margin: null, p: 0.001}"
    rules = f"extends: {STEPS}\nbenchmarks: {{gpt2_small: {{on_mean: {on_mean}}}}}"
    assert claim({}, {"steps": steps}, write_text(tmp_path / "r.yaml", rules))["verdict"] == verdict


@pytest.mark.parametrize("ruleset", [SHORT, STEPS])
@pytest.mark.parametrize(("losses", "status"), [((*PASSING, *PASSING, 3.2805), 0), (MISSING, 1)])
def test_the_gate_judges_the_mean_and_not_single_runs(tmp_path, cli, ruleset, losses, status):
    sides = write_entry(tmp_path / "old"), write_entry(tmp_path / "new", losses)
    assert cli("compare", *sides, "--ruleset", ruleset).status == 0
    done = cli("compare", *sides, "--ruleset", ruleset, "--fail-above", 5)
    assert (done.status, "NO RECORD" in done.out) == (status, True)


@pytest.fixture
def track(tmp_path):
    entries = {"first": (90, 1), "second": (80, 2), "late": (85, 3), "third": (70, 5)}
    for name, (seconds, month) in entries.items():
        date = f"Mon {['Jan', 'Feb', 'Mar', 'Apr', 'May'][month - 1]}  2 10:00:00 2026"
        write_entry(tmp_path / "track_1_short" / name, seconds=seconds, date=date)
    write_entry(tmp_path / "track_1_short/lucky", PASSING[:1], seconds=60, date="Thu Apr  2 10:00:00 2026")
    write_entry(tmp_path / "track_1_short/undated", seconds=75, date="")
    return tmp_path / "track_1_short"


def test_an_entry_meets_the_best_valid_result_other_than_itself(track, cli, tmp_path):
    done = cli("compare", track, track / "third", "--fail-above", 1)
    assert done.status == 0
    assert "RECORD: track_1_short/third is valid, and beats track_1_short/undated by 6.7%" in done.out
    assert "Better, but invalid: track_1_short/lucky (1.000)" in done.out
    waivers = {"format": 1, "waivers": [{"code": "not-significant", "result": "lucky", "reason": "Kernels"}]}
    done = cli("compare", track, track / "third", "--waivers", write_text("w.yaml", json.dumps(waivers)))
    assert "NO RECORD: track_1_short/third against track_1_short/lucky: it is slower" in done.out


def test_tracks_are_not_compared_with_each_other(track, cli, tmp_path):
    done = cli("compare", track / "first", write_entry(tmp_path / "track_3_optimization/a"))
    assert (done.status, "name one --ruleset" in done.err) == (2, True)


def test_the_summary_ranks_the_entries_and_lists_the_records(track, cli, tmp_path):
    records = cli("summary", track).out.partition("Records over time")[2].split("\n\n")[1]
    assert [line.split() for line in records.splitlines()[2:]] == [
        ["2026-01-02", "first", "1.500"],
        ["2026-02-02", "second", "1.334", "11.1%"],
        ["2026-05-02", "third", "1.167", "12.5%"],
    ]
    cli("summary", track, "-o", "s.json", "-o", "s.csv", "-o", "s.xlsx")
    summary = json.loads((tmp_path / "s.json").read_text())
    jsonschema.validate(summary, load_schema("summary"))
    assert [(each["system"], each["ranks"]["time"], each["set_a_record"]) for each in summary["results"]] == [
        ("third", 1, True),
        ("undated", 2, False),
        ("second", 3, True),
        ("late", 4, False),
        ("first", 5, True),
        ("lucky", None, False),
    ]


@pytest.mark.parametrize("width", [390, 1280])
def test_the_page_plots_the_records_at_their_dates(track, cli, visit, tmp_path, width):
    cli("report", track, "-o", "board.html")
    page = visit(tmp_path / "board.html", viewport={"width": width, "height": 900})
    _, others, records = page.locator("[data-plot=progress] .js-plotly-plot").evaluate("graph => graph.data")
    assert [date[:10] for date in records["x"]] == ["2026-01-02", "2026-02-02", "2026-05-02"]
    assert [*records["y"], *others["y"]] == pytest.approx(
        [each / 60 for each in (90.02, 80.02, 70.02, 85.02)]
    )
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    page.click(".board a:text-is('third')")
    assert "The target is a mean val_loss at most 3.28." in page.inner_text("dialog")
