"""The bundled table, and the data that it is read with."""

import pytest

import mlaudit
from invented_history import rows_of
from mlaudit._history.row import fastest, timed
from mlaudit._history.table import bundled_rows_like, read_history
from mlaudit._history.versions import latest_names, version_of
from mlaudit._rules.accelerators import known_model

ROWS = read_history()


def test_it_has_every_round_from_the_first_to_5_1():
    rounds = {name for name in mlaudit.ruleset_names() if name.startswith(("training", "hpc"))}
    assert rounds - {row.round for row in ROWS} == {"training-6.0", "training-6.1"}
    assert sum(row.round == "training-5.0" for row in ROWS) == 201


def test_a_row_has_a_score_and_a_system_or_says_why_not():
    for row in ROWS:
        assert row.published
        if row.score is None:
            assert row.note
        else:
            assert row.division
            assert row.accelerators is not None
            assert bool(row.accelerator) == bool(row.accelerators)


@pytest.mark.parametrize(
    ("described", "model"),
    [
        ("NVIDIA Rubin GPU", "NVIDIA Rubin (VR200)"),
        ("VR200-NVL72", "NVIDIA Rubin (VR200)"),
        ("TPU7x (Ironwood)", "Google TPU7x (Ironwood)"),
        ("TPU v7", "Google TPU7x (Ironwood)"),
    ],
)
def test_the_accelerators_of_round_6_1_are_known(described, model):
    assert known_model(described).name == model


def test_every_model_is_a_known_one():
    models = {row.accelerator for row in ROWS} - {""}
    assert {known_model(name).name for name in models} == models


@pytest.mark.parametrize(
    ("round_name", "benchmark", "size", "minutes"),
    [
        ("training-0.6", "resnet", 1024, 1.28),
        ("training-3.0", "gpt3", 3584, 10.94),
        ("training-5.1", "llama31_405b", 5120, 10.00),
    ],
)
def test_best_times_are_the_announced_ones(round_name, benchmark, size, minutes):
    best = fastest(timed(row for row in ROWS if (row.round, row.benchmark) == (round_name, benchmark)))
    assert (best.size, best.minutes) == (size, pytest.approx(minutes, abs=0.006))


def test_its_csv_reads_back_unchanged(command, tmp_path):
    text = command("history", "--format", "csv").out
    assert len(rows_of(text)) == sum(row.score is not None for row in ROWS)
    (tmp_path / "all.csv").write_text(text, encoding="utf-8")
    assert command("history", "--history", tmp_path / "all.csv", "--format", "csv").out == text


def test_a_check_reads_the_same_rows_of_a_model():
    kind = ("bert", "closed", "NVIDIA H100")
    alike = [row for row in ROWS if (row.benchmark, row.division, row.accelerator) == kind]
    assert bundled_rows_like([alike[0]]) == alike


def test_the_rulesets_and_the_history_agree_on_renamed_benchmarks():
    renamed = {
        former: benchmark.name
        for name in mlaudit.ruleset_names()
        for benchmark in mlaudit.load_ruleset(name).benchmarks.values()
        for former in benchmark.formerly
    }
    assert renamed == latest_names()


@pytest.mark.parametrize(
    ("one", "other", "comparable"),
    [
        (("ssd", "training-2.0"), ("retinanet", "training-5.1"), True),
        (("ssd", "training-1.1"), ("ssd", "training-2.0"), False),
        (("gnn", "training-4.0"), ("rgat", "training-5.0"), True),
        (("resnet", "training-0.5"), ("resnet", "training-0.6"), False),
        (("bert", "training-0.7"), ("bert", "training-1.0"), False),
        (("rnnt", "training-1.0"), ("rnnt", "training-1.1"), False),
        (("minigo", "training-0.6"), ("minigo", "training-0.7"), False),
        (("cosmoflow", "hpc-1.0"), ("cosmoflow", "hpc-2.0"), False),
        (("llama31_8b", "training-5.1"), ("llama31_8b", "training-6.0"), True),
        (("llama31_8b", "training-6.0"), ("llama31_8b", "training-6.1"), False),
        (("resnet", "training-4.0"), ("resnet", "my-rules.yaml"), False),
    ],
)
def test_only_the_compatibility_table_joins_rounds(one, other, comparable):
    assert (version_of(*one) == version_of(*other)) == comparable


def test_what_is_missing_is_said(command):
    said = command("history", "--view", "missing").out
    assert "Clemson/7x8xH100-SXM5-80GB" in said
    assert "training-6.0 and training-6.1: no copy" in said
    assert "hpc-0.7" in said


def test_lacking_runs_are_explained_only_where_some_lack(command):
    assert "Most lack runs" in command("history", "--benchmark", "resnet", "--view", "missing").out
    assert "Most lack runs" not in command("history", "--benchmark", "flux1", "--view", "missing").out
