"""Both commands as a user starts them, with the real frameworks and very little work."""

import csv
import json
import subprocess
import sys

import matplotlib.image
import pytest


def mlaudit(*arguments):
    done = subprocess.run(
        [sys.executable, "-m", "mlaudit", *arguments], capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_sweep_trains_then_resumes_with_nothing_to_do(tmp_path):
    options = ["--vary", "global_batch_size=4,8", "--set", "max_samples=16", "--seeds", "1"]
    command = ["sweep", "question_answering", *options, "--output", tmp_path]

    first = mlaudit(*command)

    with (tmp_path / "runs.csv").open(newline="") as file:
        runs = [(row["global_batch_size"], row["converged"], row["samples"]) for row in csv.DictReader(file)]
    assert runs == [("4", "false", "16"), ("8", "false", "16")]
    assert matplotlib.image.imread(tmp_path / "plot.png").std() > 0
    assert mlaudit(*command) == first


@pytest.mark.parametrize(
    ("framework", "all_reduce"), [("pytorch", "allreduce"), ("tensorflow", "allreduce-in-process")]
)
def test_every_operation_is_measured(framework, all_reduce):
    cases = ["matmul=8x8x8", "conv=1x4x2x2x3", "lstm=1x2x4", "gru=1x2x4", "allreduce=100x2"]

    probes = json.loads(
        mlaudit("probe", *cases, "--framework", framework, "--seconds", "0", "--format", "json")
    )

    assert [each["operation"] for each in probes["measurements"]] == [
        "matmul",
        "conv",
        "lstm",
        "gru",
        all_reduce,
    ]
    for each in probes["measurements"]:
        assert 0 < each["p25_ms"] <= each["median_ms"] <= each["p75_ms"]
