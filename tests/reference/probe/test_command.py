"""`mlaudit probe` as a user starts it, with the real frameworks and very little work."""

import json
import subprocess
import sys

import pytest


def mlaudit(*arguments):
    done = subprocess.run(
        [sys.executable, "-m", "mlaudit", *arguments], capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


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
