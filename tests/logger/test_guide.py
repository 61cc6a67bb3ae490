"""Follow the guides as their readers would: save the files, then run the commands."""

import os
import re
import subprocess
import sys
from pathlib import Path

import mlaudit

DOCS = Path(__file__).parents[2] / "docs"


def follow(guide, folder):
    text = (DOCS / guide).read_text()
    for name, content in re.findall(r"^`(\S+)`:\n\n```\w+\n(.*?)^```", text, re.M | re.S):
        (folder / name).write_text(content)
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    outputs = []
    for commands in re.findall(r"^```sh\n(.*?)^```", text, re.M | re.S):
        done = subprocess.run(["sh", "-ec", commands], env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        outputs.append(done)
    return outputs


def test_the_lora_guide_works_and_types_no_value_of_the_rules(tmp_path):
    planned, watched, checked = follow("lora.md", tmp_path)
    assert "lora_rank: 16" in planned.stdout
    assert "finish expected at" in watched.stdout
    assert "PASS: the run is valid" in watched.stdout
    assert "1 of 1 log valid" in checked.stdout
    plan = mlaudit.plan("training-5.1", "llama2_70b_lora", batch_size=8)
    (run,) = mlaudit.check(tmp_path / "result_0.txt", "training-5.1").results[0].runs
    assert {key: run.settings[key] for key in plan.required} == plan.required
    assert [each.amount for each in run.evaluations[:3]] == [1536, 1920, 2304]
    typed = set(re.findall(r"\d[\d.]*", (tmp_path / "train.py").read_text()))
    assert typed.isdisjoint(map(str, [*plan.required.values(), 0.925, 384, 1536, 48, 192]))


def test_the_guide_works(tmp_path):
    one_run, result, forbidden, test = follow("guide.md", tmp_path)
    assert re.findall(r"^(?:warning|error)\[.*?\]: (\w+)", one_run.stdout, re.M) == ["cache_clear"]
    assert "1 of 1 result valid" in result.stdout
    assert "opt_base_learning_rate" in forbidden.stderr
    assert "run_start" not in forbidden.stdout
    assert len(list(tmp_path.glob("half_plane/result_*.txt"))) == 3
    assert "1 passed" in test.stdout
