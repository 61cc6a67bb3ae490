import json

import pytest

import mlaudit
from generated import codes, write_log

ENTRY = {
    "author": "A. Team",
    "framework": "PyTorch",
    "hardware": "1 GPU",
    "model": "ResNet",
    "costPerHour": 3,
}
TABLE = "epoch\thours\ttop1Accuracy\n1\t0.25\t80\n2\t0.5\t94.0\n3\t0.75\t95\n"


@pytest.fixture
def check_entry(tmp_path):
    def check(table=TABLE, place="CIFAR10/train", **fields):
        write_log(tmp_path / place / "entry.json", json.dumps({**ENTRY, **fields}))
        if table is not None:
            write_log(tmp_path / place / "entry.tsv", table)
        return mlaudit.check(tmp_path)

    return check


@pytest.mark.parametrize(
    "table",
    [
        TABLE,
        "\ufeff" + TABLE.replace("\n", "\r\n"),
        TABLE.replace("\n", "\r"),
        "Our best run\n\n" + TABLE,
        TABLE.replace("\t", " \t ").replace("\n", "\t\n\n"),
        "top1Accuracy\tepoch\thours\n\t1\t0.25\n94\t2\t0.5\n",
    ],
)
def test_training_time_is_that_of_the_first_row_at_the_target(table, check_entry):
    report = check_entry(table)
    (result,) = report.results
    assert (report.ruleset, report.findings) == ("dawnbench-1.0", ())
    assert (result.path, result.minutes, result.usd) == ("CIFAR10/train/entry.json", 30, 1.5)


@pytest.mark.parametrize(
    ("table", "code", "line"),
    [
        (None, "entry-table", None),
        (TABLE.replace("\t", ","), "entry-table", 1),
        (TABLE.replace("0.5", "0,5"), "entry-table", 3),
        (TABLE.encode("utf-16"), "entry-table", None),
        (TABLE.replace("94.0", "93").replace("95", "93.9"), "target-missed", 4),
    ],
    ids=range(5),
)
def test_a_faulty_table_is_named_and_gives_no_time(table, code, line, check_entry):
    report = check_entry(table)
    assert [(finding.code, finding.line) for finding in report.findings] == [(code, line)]
    assert (report.results[0].valid, report.results[0].score) == (False, None)


@pytest.mark.parametrize("table", [TABLE.replace("0.25", "0.6"), TABLE + "total\tn\tx\n"])
def test_a_doubt_that_leaves_the_time_readable_is_a_warning(table, check_entry):
    report = check_entry(table)
    assert (report.passed, codes(report), report.results[0].minutes) == (True, {"entry-table"}, 30)


def test_an_inference_entry_needs_its_quality(check_entry):
    (result,) = check_entry(None, "SQuAD/inference", latency=7.9, cost=2e-6, f1Score=82.5).results
    assert (result.valid, result.quality, result.inference.mean_ms) == (True, 0.825, 7.9)
    assert result.inference.usd_per_10000 == pytest.approx(0.02)
    assert codes(check_entry(None, "SQuAD/inference", latency=7.9, f1Score=70)) == {"target-missed"}
    assert codes(check_entry(None, "SQuAD/inference", f1Score=0.8)) == {"missing-event"}


@pytest.mark.parametrize(
    ("table", "cause", "fix"),
    [
        (TABLE.replace("top1Accuracy", "top1_accuracy"), "top1_accuracy must be", "rename top1_accuracy to"),
        (TABLE.replace("\t", ","), "commas", "tabs"),
        (TABLE.replace("\t", "  "), "spaces", "tabs"),
        (TABLE.replace("top1", "top5"), 'no column top1Accuracy, only "epoch"', "named top1Accuracy"),
        (TABLE.replace("hours", "minutes"), "no column hours", "time in hours"),
        ("epoch,hours\n1,2\n", "commas between them, not tabs; it has no column top1Accuracy", "tabs"),
        (TABLE.replace("epoch", "hours"), "hours more than once", "keep one"),
        ("1\t0.5\t94\n", "no line names", "start it with"),
    ],
    ids=range(8),
)
def test_a_header_in_other_words_gets_its_cause_and_its_fix(table, cause, fix, check_entry):
    (finding,) = check_entry(table).findings
    assert (finding.code, finding.severity, finding.line) == ("entry-table", "error", 1)
    assert cause in finding.message
    assert fix in finding.help


def test_an_inference_quality_under_another_name(check_entry):
    (finding,) = check_entry(None, "SQuAD/inference", latency=7.9, f1_score=0.8).findings
    assert (finding.severity, finding.key) == ("error", "f1Score")
    assert "f1_score" in finding.help


@pytest.mark.parametrize(
    ("file", "named"),
    [("CIFAR10/train/alone.tsv", "CIFAR10/train/alone.tsv"), ("SQuAD/Training/a.json", "SQuAD/Training")],
)
def test_files_that_make_no_entry_are_named(file, named, check_entry, tmp_path):
    write_log(tmp_path / file, "")
    assert [(each.code, each.path) for each in check_entry().findings] == [("unchecked-path", named)]
