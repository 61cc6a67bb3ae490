"""The speedrun's rulesets, and through them what a rule file can say of text."""

import gzip
import shutil

import pytest
from scipy.stats import ttest_1samp

import mlaudit
from recorded import write_text
from speedrun import PASSING, SCRIPT, evaluations, head, write_entry

SHORT = "nanogpt-short"
FLAG = "torch._inductor.config.coordinate_descent_tuning = True\n"


def found(report):
    return sorted({(each.severity, each.code, each.key) for each in report.findings}, key=str)


def test_an_honest_entry_passes(tmp_path, answer):
    report = answer("check", write_entry(tmp_path), "--ruleset", SHORT)
    (result,) = report["results"]
    assert (result["valid"], report["findings"], len(result["runs"])) == (True, [], 5)
    assert result["score"] == pytest.approx(80.02 / 60)
    assert result["significance"]["mean"] == pytest.approx(3.2775)
    assert result["significance"]["p"] == pytest.approx(ttest_1samp(PASSING, 3.28, alternative="less").pvalue)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("\n", " \t\n").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("step:", "\x1b[32mstep:\x1b[0m").encode(),
        lambda text: text.replace("Running", "filler\n" * 9350 + "Running").encode(),
        lambda text: text.replace("learning_rate", "\n" * 65_400 + "learning_rate").encode(),
    ],
)
def test_a_log_as_it_is_really_saved_is_the_same_run(tmp_path, saved):
    clean = mlaudit.check(write_entry(tmp_path), SHORT).results[0]
    write_text(tmp_path / "0.txt", saved((tmp_path / "0.txt").read_text()))
    write_text(tmp_path / "1.txt.gz", gzip.compress((tmp_path / "1.txt").read_bytes()))
    (tmp_path / "1.txt").unlink()
    report = mlaudit.check(tmp_path, SHORT)
    assert (report.findings, report.results[0].significance) == ((), clean.significance)


def test_a_clock_that_stands_at_zero_does_not_lower_the_score(tmp_path):
    write_text(write_entry(tmp_path / "entry") / "5.txt", head() + evaluations(3.2776, seconds=0))
    report = mlaudit.check(tmp_path / "entry", SHORT)
    assert (report.results[0].valid, report.results[0].score) == (False, None)
    assert "stands at zero" in report.findings[0].message
    assert (
        not mlaudit.compare(write_entry(tmp_path / "record"), report, SHORT).comparisons[0].record.is_record
    )


def test_one_file_holds_many_runs_with_or_without_a_first_evaluation(tmp_path):
    runs = [evaluations(loss, unit="s") for loss in PASSING]
    runs[1] = runs[1].partition("\n")[2]
    runs[0] = head() + runs[0]
    runs[3] = head() + runs[3].partition("\n")[2]
    report = mlaudit.check(write_text(tmp_path / "all.txt", "".join(runs)), SHORT)
    assert report.findings == ()
    assert [(run.quality, 60 * run.minutes) for run in report.results[0].runs] == [
        (loss, 80) for loss in PASSING
    ]


def test_runs_that_are_evaluated_only_at_their_end_are_told_apart(tmp_path):
    lines = [f"step:9/9 val_loss:{loss} train_time:{80_000 + ms}ms\n" for ms, loss in enumerate(PASSING)]
    report = mlaudit.check(write_text(tmp_path / "all.txt", head() + "".join(lines)), SHORT)
    assert [run.quality for run in report.results[0].runs] == list(PASSING)


def test_what_the_script_quotes_is_neither_an_evaluation_nor_the_hardware(tmp_path):
    quoted = f'{SCRIPT}"""\nstep:1000/1000 val_loss:3.0000 train_time:1ms\n'
    quoted += "".join(f"|   {number}  NVIDIA H100 |\n" for number in range(8)) + '"""\n'
    report = mlaudit.check(write_entry(tmp_path, script=quoted, gpus=()), SHORT)
    assert [run.quality for run in report.results[0].runs] == list(PASSING)
    assert found(report) == [
        ("error", "required-text", "hardware"),
        ("warning", "evaluation-in-script", None),
    ]


def test_a_comment_in_the_output_hides_no_evaluation(tmp_path):
    for number, loss in enumerate(PASSING):
        write_text(tmp_path / f"{number}.txt", f"{head()}# warming up\n{evaluations(loss)}")
    assert mlaudit.check(tmp_path, SHORT).findings == ()


@pytest.mark.parametrize(
    ("gpus", "has"),
    [
        (["H200"] * 8, 'has "H200" 8 times'),
        (["H100"], 'has "H100" once'),
        (["H100"] * 7 + ["B200"], 'has "H100" 7 times and "B200" once'),
        ([], "does not show it"),
    ],
)
def test_other_hardware_is_named(tmp_path, gpus, has):
    write_entry(write_entry(tmp_path), PASSING[:1], gpus=gpus)
    report = mlaudit.check(tmp_path, SHORT)
    (finding,) = report.findings
    assert (finding.severity, finding.path, report.results[0].valid) == ("error", "0.txt", False)
    assert finding.message.startswith(f'hardware: the log {has}, but the rules require "H100" 8 times')
    assert report.results[0].significance.passed


def test_each_script_in_a_file_needs_its_own_hardware_however_many_findings_precede(tmp_path):
    unsourced = [head(script="# gone") + evaluations(3.27 + run / 1e4) for run in range(30)]
    write_text(tmp_path / "all.txt", "".join([*unsourced, head("# gone", gpus=["A100"]), evaluations(3.27)]))
    (error,) = [each for each in mlaudit.check(tmp_path, SHORT).findings if each.severity == "error"]
    assert error.message.startswith('all.txt #31: hardware: the log has "A100" once')


@pytest.mark.parametrize(
    ("ruleset", "line", "date", "is_refused"),
    [
        (SHORT, FLAG, "Mon Mar  2 10:00:00 2026", True),
        (SHORT, FLAG, "Sat Feb  1 20:00:00 2025", False),
        (SHORT, FLAG, "", True),
        (SHORT, f"x = 1  # {FLAG}", "", False),
        (SHORT, "from torch._inductor import config\n", "", True),
        (SHORT, "model = torch.compile(\n    model, mode='max-autotune')\n", "", True),
        (SHORT, "model = torch.compile(model, 'x', options={'epilogue_fusion': True})\n", "", True),
        (SHORT, "model = torch.compile(model, dynamic=False, fullgraph=True)\n", "", False),
        ("nanogpt-medium", FLAG, "", False),
        ("nanogpt-medium", "torch._inductor.config.max_autotune = True\n", "", True),
        ("nanogpt-medium", "import torch._inductor.config as config\n", "", True),
        ("nanogpt-optimization", FLAG, "", False),
    ],
)
def test_compiler_flags(tmp_path, ruleset, line, date, is_refused):
    report = mlaudit.check(write_entry(tmp_path, script=SCRIPT + line, date=date), ruleset)
    lines = {each.line for each in report.findings if each.code == "forbidden-text"}
    assert lines == ({(SCRIPT + line).count("\n")} if is_refused else set())


def test_a_forbidden_flag_is_an_error_after_the_target_is_met_too(tmp_path):
    rules = write_text(
        tmp_path / "each.yaml", f"extends: {SHORT}\nbenchmarks: {{gpt2_small: {{on_mean: null}}}}"
    )
    log = write_text(tmp_path / "a.txt", head() + evaluations(3.27) + head(script=SCRIPT + FLAG))
    assert found(mlaudit.check(log, rules)) == [("error", "forbidden-text", "compiler settings")]


@pytest.mark.parametrize(
    ("other", "keys"),
    [
        ({"script": SCRIPT.replace("0.02", "0.03")}, ["script"]),
        ({"script": f"{SCRIPT}\n\n# a comment\nSEED = 7  \n"}, []),
        ({"steps": 990}, ["steps"]),
    ],
)
@pytest.mark.parametrize("ruleset", [SHORT, "nanogpt-optimization"])
def test_a_folder_that_mixes_experiments_is_named(tmp_path, other, keys, ruleset):
    write_entry(write_entry(tmp_path), PASSING[:2], **other)
    mixed = [each for each in mlaudit.check(tmp_path, ruleset).findings if each.code == "mixed-runs"]
    assert [each.key for each in mixed] == keys
    assert all("3 runs such as 2.txt" in each.message for each in mixed)


@pytest.mark.parametrize(
    "copy",
    [
        lambda text: text,
        lambda text: text.replace("train_time:80000ms", "train_time:79990ms"),
        lambda text: text.replace("val_loss:3.2765", "val_loss:3.2755"),
        lambda text: head() + text[text.index("step:375/") :],
        lambda text: head() + text[text.index("step:1000/") :],
    ],
)
def test_a_repeated_run_is_named_and_is_no_more_evidence(tmp_path, copy):
    write_text(tmp_path / "a.txt", head() + evaluations(3.2765, seconds=80.123))
    write_text(tmp_path / "b.txt", copy((tmp_path / "a.txt").read_text()))
    report = mlaudit.check(tmp_path, "nanogpt-optimization")
    (result,) = report.results
    assert ("error", "duplicate-run", None) in found(report)
    assert (result.significance.passed, [run.kept for run in result.runs]) == (False, [True, False])


def test_each_folder_is_a_result_and_one_that_cannot_be_read_is_an_error(tmp_path):
    write_entry(tmp_path / "entry")
    write_entry(tmp_path / "entry/extra", PASSING[:1], steps=900)
    write_text(tmp_path / "entry/notes/ideas.txt", "val_loss: lower")
    write_text(tmp_path / "other/main.log", "s:100 tel:3.27")
    report = mlaudit.check(tmp_path, SHORT)
    assert [(each.path, each.valid) for each in report.results] == [("entry", True), ("entry/extra", False)]
    assert [(each.severity, each.path) for each in report.findings] == [
        ("error", "entry/extra"),
        ("warning", "entry/notes/ideas.txt"),
        ("error", "other"),
    ]


def test_the_folder_of_a_track_chooses_its_rules(tmp_path):
    entry = write_entry(tmp_path / "records/track_1_short/a")
    write_entry(tmp_path / "records/track_3_optimization/results/b")
    (tmp_path / "records/track_4").mkdir()
    assert mlaudit.check(entry).ruleset_reason == "its entries lie in track_1_short"
    report = mlaudit.check(tmp_path / "records")
    assert [(each.ruleset, each.unit) for each in report.results] == [
        (SHORT, "minutes"),
        ("nanogpt-optimization", "steps"),
    ]
    assert [(each.code, each.path) for each in report.findings] == [("unchecked-path", "track_4")]


@pytest.mark.parametrize("path", ["logs", "logs/0.txt"])
def test_elsewhere_the_rulesets_that_can_read_the_logs_are_offered(tmp_path, cli, path):
    write_entry(tmp_path / "logs")
    done = cli("check", path)
    assert (done.status, "nanogpt-optimization or nanogpt-short; name their ruleset" in done.err) == (2, True)


def test_a_metric_replaces_the_contests_rules(tmp_path, answer):
    write_entry(tmp_path, gpus=["H200"])
    report = answer("check", tmp_path, "--ruleset", SHORT, "--metric", "val_loss", "--at-most", 3.3)
    assert (report["passed"], report["results"][0]["significance"]) == (True, None)


def test_watch_follows_one_run_without_the_test(tmp_path, cli):
    done = cli("watch", write_entry(tmp_path) / "0.txt", "--ruleset", SHORT, "--finished")
    assert (done.status, "judge the mean of several runs" in done.out + done.err) == (0, True)


def test_a_waiver_is_stored_for_an_entry_whose_folder_chose_the_rules(tmp_path, cli):
    track = write_entry(tmp_path / "track_1_short/fast", PASSING[:1]).parent
    assert (
        cli("waive", track, "not-significant", "fast", "--reason", "Same", "--waivers", "w.yaml").status == 0
    )
    assert cli("check", track, "--waivers", "w.yaml").status == 0
    shutil.rmtree(track / "fast")
    write_entry(track / "fast", PASSING[:1])
    assert cli("check", track, "--waivers", "w.yaml").status == 1


ENDLESS = "'(a|aa)+$'"


@pytest.mark.parametrize(
    "records",
    [
        f"forbid: {{slow: {{pattern: {ENDLESS}}}}}",
        f"require: {{slow: {{pattern: {ENDLESS}}}}}",
        f"date: {{pattern: {ENDLESS}}}",
        f"script: {{ends: {ENDLESS}}}",
        f"script: {{ignoring: {ENDLESS}}}",
    ],
)
def test_no_pattern_of_a_rule_file_hangs_the_check(tmp_path, cli, monkeypatch, records):
    monkeypatch.setattr("mlaudit._readers.records.searching._SECONDS_AT_FIRST", 0.1)
    line = "a" * 80 + "!\n"
    write_entry(tmp_path / "logs", script=SCRIPT + line, date=line)
    write_text(tmp_path / "slow.yaml", f"extends: {SHORT}\nrecords: {{{records}}}")
    done = cli("check", "logs", "--ruleset", "slow.yaml")
    assert (done.status, "(a|aa)+$ takes too long in" in done.err) == (2, True)


def test_a_pattern_never_reaches_into_the_next_line(tmp_path, answer):
    write_text(tmp_path / "a.txt", "step 1 loss\n0.1\nstep 2 loss 0.2\n")
    pattern = r"step (?P<step>\d+) loss\s+(?P<loss>\S+)"
    report = answer("check", tmp_path, "--metric", "loss", "--at-most", 1, "--pattern", pattern)
    assert report["results"][0]["score"] == 2


def test_a_secret_that_a_rule_captures_is_masked(tmp_path, cli):
    token = "hf_" + "aB3dE5gH7j" * 3 + "K9mN"
    write_entry(tmp_path / "logs", script=f"{SCRIPT}login('{token}')\n")
    write_text(
        tmp_path / "r.yaml", f"extends: {SHORT}\nrecords: {{forbid: {{login: {{pattern: 'login.*'}}}}}}"
    )
    done = cli("check", "logs", "--ruleset", "r.yaml")
    assert ("login('***')" in done.out, token in done.out) == (True, False)
