"""`mlaudit sweep` as a user starts it, with a real framework and very little work."""

import csv
import subprocess
import sys

import matplotlib.image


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
