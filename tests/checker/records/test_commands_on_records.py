"""What each command makes of other tools' records."""

import csv
import io
import json
import re
import shlex
import threading
from pathlib import Path

import jsonschema
import openpyxl
import pytest

from mlaudit._rules.bundled import load_schema
from recorded import TARGET, codes_in, curve, runs_in, write_events, write_table, write_text

RULES = "records: {step: step}\nbenchmarks:\n  digits:\n    target: {key: acc, at_least: 0.9}\n"


@pytest.fixture
def sides(cli):
    """Writes three runs each under runs/old and runs/new. The new ones need twice the steps."""

    def write(*, clock):
        for side, every in {"old": 100, "new": 200}.items():
            for seed in range(3):
                rows = curve(every + seed, (every + seed) * 0.6, (0.5 + seed / 10, 0.8, 0.85, 0.92, 0.95))
                write_table(f"runs/{side}/seed-{seed}/metrics.csv", rows, clock=clock)
                write_text(f"runs/{side}/seed-{seed}/hparams.yaml", f"lr: {10 / every}\nseed: {seed}\n")
        return "runs/old", "runs/new"

    return write


def test_the_first_command_lists_what_there_is_and_gives_the_next(cli):
    for name in ("a", "b c"):
        write_events(Path("my runs", name), 0, curve(values=(3, 2, 1.234 * len(name))), tag="val loss")
        write_events(Path("my runs", name), 1, curve(), tag="lr")
    status, output, _ = cli("check", "my runs")
    assert (status, "my runs/b c" in output, "\nlr " in output) == (2, True, True)
    command = re.search(r"mlaudit (check .*)", output)[1]
    assert command == "check 'my runs' --metric 'val loss' --at-most 2"
    assert cli(*shlex.split(command)).status == 0
    assert "--metric 'val loss'" in cli("summary", "my runs").err
    assert cli("check", "my runs", "--format", "json").out == ""


def test_a_misspelt_metric_gets_the_nearest_names(cli):
    write_text("a.csv", "epoch,val_acc,val_loss,lr\n0,1,1,1\n")
    status, _, error = cli("check", "a.csv", "--metric", "Val/Acc", "--at-least", 1)
    assert (status, "did you mean val_acc" in error, "lr" in error) == (2, True, False)


def test_a_run_that_misses_shows_its_best_and_leaves_no_score(cli, answer):
    write_table("runs/good.csv", curve())
    write_table("runs/bad.csv", curve(values=(0.5, 0.875, 0.6)))
    write_text("runs/crashed.csv", "step,loss\n1,2.5\n")
    write_text("runs/labels.csv", "id,label\n1,2\n")
    report = answer("check", "runs", *TARGET)
    jsonschema.validate(report, load_schema("report"))
    (result,) = report["results"]
    runs = {run["file"]: (run["minutes"], run["quality"]) for run in result["runs"]}
    assert runs == {"good.csv": (4, 0.92), "bad.csv": (None, 0.875), "crashed.csv": (None, None)}
    assert (result["score"], result["valid"], cli("check", "runs", *TARGET).status) == (None, False, 1)


def test_a_kind_of_record_without_the_metric_is_named_and_not_counted(cli, answer):
    for seed in range(2):
        write_table(f"runs/{seed}/val.csv", curve(every=100 + seed))
        write_text(f"runs/{seed}/train.csv", "step,loss\n1,2\n")
    Path("runs/latest").symlink_to("1")
    report = answer("check", "runs", *TARGET)
    assert [len(result["runs"]) for result in report["results"]] == [2]
    assert codes_in(report) == [("warning", "record-left-out")] * 2


def test_a_path_without_a_record_is_an_error(cli, answer):
    write_table("runs/a.csv", curve())
    Path("empty").mkdir()
    assert codes_in(answer("check", "runs", "empty", *TARGET)) == [("error", "unchecked-path")]
    assert cli("check", "empty", *TARGET).status == 2


def test_one_run_without_a_clock_puts_the_score_in_steps(cli, answer):
    write_table("runs/a.csv", curve())
    write_table("runs/b.csv", curve(every=200), clock=False)
    (result,) = answer("check", "runs", *TARGET)["results"]
    assert (result["score"], result["unit"], result["minutes"]) == (600, "steps", None)


@pytest.mark.parametrize("form", ["text", "json", "github", "markdown", "junit"])
def test_every_format_of_check_says_that_it_is_not_audited(form, sides, cli):
    assert cli("check", *sides(clock=True), *TARGET, "--format", form).out.count("Not audited") >= 1


def test_a_rule_file_says_the_same(sides, cli, answer):
    sides(clock=True)
    ruled = answer("check", "runs", "--ruleset", write_text("rules.yaml", RULES))
    assert runs_in(ruled) == runs_in(answer("check", "runs", *TARGET))
    assert [(result["path"], result["benchmark"]) for result in ruled["results"]] == [
        ("new", "digits"),
        ("old", "digits"),
    ]


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        (RULES.replace("step: step", "formats: [tensorbord]"), "1: records.formats: .*tensorboard"),
        (RULES.replace("step: step", "pattern: '('"), "1: records.pattern: is not a regular"),
        (RULES + "    closed: {seed: {}}\n", "5: benchmarks.digits.closed: needs logs of events"),
        (RULES.partition("\n")[2], "2: benchmarks.digits: 'runs' is a required"),
    ],
)
def test_a_mistake_in_such_a_rule_file(rules, message, cli):
    assert re.search(
        f"rules.yaml:{message}", cli("check", ".", "--ruleset", write_text("rules.yaml", rules)).err
    )


def test_a_waiver_lapses_when_a_record_that_is_a_folder_changes(cli, answer):
    write_events(Path("runs/a"), 0, [*curve()[:3], *curve()[1:]])
    flags = ("--ruleset", write_text("rules.yaml", RULES), "--waivers", "w.yaml")
    assert cli("waive", "runs", "resumed-record", ".", "--reason", "known", *flags).status == 0
    assert codes_in(answer("check", "runs", *flags)) == [("note", "resumed-record")]
    write_events(Path("runs/a"), 5000)
    assert ("warning", "lapsed-waiver") in codes_in(answer("check", "runs", *flags))


@pytest.mark.parametrize("clock", [True, False])
def test_compare_and_its_gate(clock, sides, cli, answer):
    old, new = sides(clock=clock)
    report = answer("compare", old, new, *TARGET)
    jsonschema.validate(report, load_schema("comparison"))
    (comparison,) = report["comparisons"]
    assert comparison["ratio"] == pytest.approx(201 / 101, rel=1e-3)
    assert (comparison["cause"], comparison["unit"]) == ("convergence", "minutes" if clock else "steps")
    assert comparison["settings"] == [{"key": "lr", "old": 0.1, "new": 0.05}]
    assert cli("compare", old, new, *TARGET, "--fail-above", 5).status == 1
    assert cli("compare", new, old, *TARGET, "--fail-above", 5).status == 0


def test_a_new_miss_fails_the_gate_and_the_other_runs_are_still_compared(sides, cli):
    old, new = sides(clock=True)
    write_table("runs/old/seed-9/metrics.csv", curve(values=(0.5, 0.625)))
    status, output, _ = cli("compare", new, old, *TARGET, "--fail-above", 5)
    assert (status, "at best 0.625" in output, "is faster" in output) == (1, True, True)


def test_epochs_that_count_from_zero_do_not_look_like_another_pace(cli, answer):
    for side, epochs in {"old": 2, "new": 4}.items():
        values = [0.5] * (epochs - 1) + [0.95]
        write_table(f"{side}.csv", [(epoch, 60 * (epoch + 1), value) for epoch, value in enumerate(values)])
    (comparison,) = answer("compare", "old.csv", "new.csv", *TARGET)["comparisons"]
    factors = {effect["part"]: effect["factor"] for effect in comparison["effects"]}
    assert factors == pytest.approx({"throughput": 1, "convergence": 2})


@pytest.mark.parametrize("form", ["text", "json", "github", "markdown"])
def test_compare_shows_settings_and_tracked_figures(form, cli):
    for side, memory in {"old": 1111, "new": 2222}.items():
        write_text(f"{side}/metrics.csv", f"step,acc,gpu_mem\n1,0.5,{memory}\n2,0.95,{memory}\n")
        write_text(
            f"{side}/hparams.yaml", f"optimiser: {side}est\nurl: https://me:{side}Pass9word@example.com\n"
        )
    output = cli("compare", "old", "new", *TARGET, "--format", form, "-o", "page.html").out
    for text in (output, Path("page.html").read_text()):
        assert all(word in text for word in ("oldest", "newest", "1111", "2222", "Not audited"))
        assert "Pass9word" not in text


def test_without_a_clock_nothing_speaks_of_minutes(sides, cli, visit):
    old, new = sides(clock=False)
    write_table("runs/missed/a.csv", curve(values=(0.1, 0.2)), clock=False)
    files = ("-o", "summary.md", "-o", "summary.xlsx", "--publish", "published.md")
    texts = [
        cli("check", "runs", *TARGET, "-v").out,
        cli("summary", "runs", *TARGET).out,
        cli("summary", "runs", *TARGET, *files).out,
        cli("compare", old, new, *TARGET, "-o", "compare.html").out,
        cli("report", "runs", *TARGET, "-o", "report.html").out,
        Path("summary.md").read_text(),
        Path("published.md").read_text(),
        visit(Path("compare.html").absolute()).inner_text("body"),
    ]
    page = visit(Path("report.html").absolute())
    page.click("#leaderboard a:text-is('old')")
    page.wait_for_selector("dialog .js-plotly-plot")
    for text in [*texts, page.inner_text("body")]:
        assert (re.findall(r"\bmin(?:utes)?\b", text), "Not audited" in text) == ([], True), text
    assert "unaudited" in str(list(openpyxl.load_workbook("summary.xlsx")["results"].values))


def test_summary_ranks_the_folders(sides, cli):
    sides(clock=True)
    cli("summary", "runs", *TARGET, "-o", "summary.json")
    summary = json.loads(Path("summary.json").read_text())
    jsonschema.validate(summary, load_schema("summary"))
    assert [(each["system"], each["ranks"]["time"]) for each in summary["results"]] == [
        ("old", 1),
        ("new", 2),
    ]


def test_the_page_plots_the_time_to_each_quality(sides, cli, visit):
    cli("compare", *sides(clock=True), *TARGET, "-o", "page.html")
    page = visit(Path("page.html").absolute())
    traces = page.eval_on_selector("[data-plot=reach] .js-plotly-plot", "plot => plot.data")
    low, high, mean = (dict(zip(each["x"], each["y"], strict=True)) for each in traces[:3])
    assert (low[0.85], mean[0.85], high[0.85]) == pytest.approx((3, 3.03, 3.06))
    assert (low[0.6], high[0.6]) == pytest.approx((1.01, 2))
    assert [each["name"] for each in traces if "name" in each] == ["old", "new"]


def test_export_gives_every_evaluation(cli):
    write_table("runs/=a.csv", curve(values=[0.5] * 2999 + [0.95]))
    rows = list(csv.reader(io.StringIO(cli("export", "runs", *TARGET, "--format", "csv").out)))
    assert (len(rows), rows[-1][:5]) == (3001, ["'=a.csv", "acc", "300000", "180000.0", "0.95"])
    for name in ("out.csv", "out.jsonl", "out.json") * 2:
        assert cli("export", "runs", *TARGET, "-o", name).status == 0
    spans = [each for each in json.loads(Path("out.json").read_text())["traceEvents"] if each["ph"] == "X"]
    assert [span["dur"] for span in spans] == [180_000e6]


def test_export_replaces_no_record_and_makes_up_no_clock(cli):
    write_table("a.csv", curve(), clock=False)
    write_table("b.csv", curve())
    assert [cli("export", "a.csv", *TARGET, "-o", name).status for name in ("a.csv", "b.csv", "t.json")] == [
        2
    ] * 3


def test_export_of_a_record_as_an_entry(cli, answer):
    write_table("a.csv", curve())
    flags = ("--metric", "acc", "--at-least", 0.94, "--task", "CIFAR10", "-o", "entries")
    assert cli("export", "a.csv", *flags).status == 0
    assert answer("check", "entries")["results"][0]["score"] == pytest.approx(5)


def test_watch_does_not_pass_a_job_for_the_run_before_it(cli):
    write_table("now.csv", curve())
    status, output, _ = cli("watch", "now.csv", *TARGET, "--timeout", 0)
    assert (status, "waits for its next run" in output) == (1, True)
    assert cli("watch", "now.csv", *TARGET, "--finished").status == 0
    threading.Timer(1, write_table, [Path("now.csv").absolute(), curve() + curve(seconds=30)]).start()
    assert "in 2.000 minutes" in cli("watch", "now.csv", *TARGET, "--timeout", 60).out


def test_watch_follows_a_record_and_forecasts_by_runs_like_it(sides, cli):
    old, _ = sides(clock=True)
    write_table("now.csv", curve(seconds=120)[:2])
    threading.Timer(1, write_table, [Path("now.csv").absolute(), curve(seconds=120)]).start()
    status, output, _ = cli("watch", "now.csv", *TARGET, "--like", old, "--timeout", 60, "--format", "jsonl")
    lines = [json.loads(line) for line in output.splitlines()]
    forecast = next(line["forecast"] for line in lines if line.get("amount") == 200)
    low, high = forecast["minutes_range"]
    assert (forecast["minutes"], low < 8 < high) == (pytest.approx(8.08, rel=0.02), True)
    assert (status, lines[-1]["minutes"]) == (0, 8)


@pytest.mark.parametrize("flags", [("--finished",), ("--timeout", 0), ("--max-minutes", 1)])
def test_watch_passes_no_record_that_has_not_met_the_target(flags, cli):
    assert cli("watch", write_table("now.csv", curve()[:2]), *TARGET, *flags).status == 1
