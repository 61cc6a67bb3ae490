"""Whole outputs, as the user sees them. UPDATE_SNAPSHOTS=1 writes them again."""

import json
import re
from pathlib import Path

import pytest

from release.examples import run
from snapshots import assert_snapshot

pytestmark = pytest.mark.usefixtures("in_examples")

SNAPSHOTS = Path(__file__).parent / "snapshots"
LOG = "ExampleOrg/results/box/llama2_70b_lora/result_4.txt"
REAL_LOG = "submissions_example/ExamplePyTorch/results/epyc-pytorch/image_classification/result_2.txt"

COMMANDS = {
    "check/examples": "check submissions_example --ruleset mini-1.0",
    "check/faulty-package": "check faulty-package --ruleset mini-1.0",
    "check/faulty-package-verbose": "check faulty-package --ruleset mini-1.0 -v",
    "check/passing": "check passing",
    "check/failing": "check failing",
    "check/failing-verbose": "check failing -v",
    "check/failing-quiet": "check failing --quiet",
    "check/log-output": "check failing --usage training --ruleset 5.1.0 --quiet --log_output out/check.log",
    "check/warnings": "check doubtful",
    "check/werror": "check doubtful --werror",
    "check/too-few-runs": "check too-few",
    "check/too-fast": "check too-fast",
    "check/rcp-bypass": "check too-fast --rcp-bypass",
    "check/rcp-bypass-werror": "check too-fast --rcp-bypass --werror",
    "check/bypass-in-a-file": "check flags-file",
    "check/one-seed": "check one-seed --quiet",
    "check/seed-checker-bypass": "check one-seed --seed-checker-bypass",
    "check/dropped-run": "check one-failed",
    "check/dropped-run-werror": "check one-failed --werror",
    "check/too-many-failed-runs": "check two-failed",
    "check/lone-log": f"check passing/{LOG}",
    "check/lone-failed-log": f"check one-failed/{LOG}",
    "check/folder-of-logs": "check spare",
    "check/power": "check power -v",
    "check/power-lacking": "check power-lacking",
    "check/round": "check round",
    "check/round-selected": "check round --skip-organisation Bolt --skip-code other-organisation",
    "check/markdown": "check doubtful --format markdown",
    "check/github": "check failing --format github",
    "check/junit": "check round --format junit",
    "check/junit-failing": "check failing --format junit",
    "check/json": "check power-lacking --format json",
    "check/json-faulty-package": "check faulty-package --ruleset mini-1.0 --format json",
    "check/dawnbench": "check dawnbench",
    "check/dawnbench-json": "check dawnbench --format json",
    "check/hpc": "check hpc --ruleset hpc-2.0 -v",
    "check/hpc-json": "check hpc --ruleset hpc-2.0 --format json",
    "check/no-such-path": "check absent",
    "check/no-logs": "check out",
    "summary/examples": "summary submissions_example --ruleset mini-1.0",
    "summary/examples-markdown": "summary submissions_example --ruleset mini-1.0 --output out/summary.md",
    "summary/baseline": "summary submissions_example --ruleset mini-1.0 --baseline epyc-tensorflow "
    "--subset recommendation=2,sentiment_analysis",
    "summary/round": "summary round",
    "summary/markdown": "summary round --output out/summary.md",
    "summary/csv": "summary round --output out/summary.csv",
    "summary/official-csv": "summary round --csv out/official.csv",
    "summary/json": "summary round --output out/summary.json",
    "summary/published": "summary round --publish out/table.md --publish out/table.csv",
    "summary/hpc": "summary hpc --ruleset hpc-2.0",
    "summary/hpc-official-csv": "summary hpc --ruleset hpc-2.0 --csv out/official.csv",
    "summary/dawnbench": "summary dawnbench",
    "summary/dawnbench-files": "summary dawnbench -o out/summary.md -o out/summary.csv -o out/summary.json "
    "--csv out/official.csv",
    "rules/list": "rules",
    "rules/ruleset": "rules training-6.1",
    "rules/mini": "rules mini-1.0",
    "rules/dawnbench": "rules dawnbench-1.0",
    "rules/benchmark": "rules training-5.1 llama2_70b_lora",
    "rules/benchmark-with-formulas": "rules training-6.1 dlrmv4",
    "rules/benchmark-with-metrics": "rules training-4.0 stable_diffusion",
    "rules/since": "rules training-5.1 --since training-5.0",
    "rules/own-suite": "rules suite.yaml toy",
    "explain/list": "explain",
    "explain/code": "explain fixed-value",
    "explain/code-whose-severity-differs": "explain duplicate-run",
    "explain/unknown-code": "explain fixed-valu",
    "diff/changes": "diff old new",
    "diff/nothing": "diff passing passing",
    "diff/json": "diff old new --format json",
    "compare/regression": "compare regression/old regression/new --fail-above 5",
    "compare/markdown": "compare old new --format markdown",
    "compare/github": "compare passing one-failed --fail-above 5 --format github",
    "compare/json": "compare passing one-failed --format json",
    "compare/one-run": f"compare passing/{LOG} too-fast/{LOG} --fail-above 5",
    "select/median": "select spare",
    "select/copy": "select spare --output out/result",
    "select/no-valid-result": "select two-failed",
    "select/json": "select spare --format json",
    "pack/scaled": "pack round/Bolt --output out/Bolt.tar.gz",
    "pack/bypassed": "pack too-fast/ExampleOrg --rcp-bypass --output out/ExampleOrg.tar.gz",
    "pack/refused": "pack failing/ExampleOrg --quiet --output out/ExampleOrg.tar.gz",
    "export/entry": f"export {REAL_LOG} --ruleset mini-1.0 --task CIFAR10 --cost-per-hour 2 --output out",
    "export/refused": f"export one-failed/{LOG} --task CIFAR10 --output out",
    "export/csv": f"export {REAL_LOG} --output out/events.csv",
    "export/trace": f"export {REAL_LOG} --output out/trace.json",
    "calibrate/points": "calibrate reference-runs --ruleset suite.yaml --output out/points.json",
    "watch/passing": f"watch --finished passing/{LOG} --timeout 0",
    "watch/failing": f"watch --finished failing/{LOG} --timeout 0",
    "watch/not-converged": f"watch --finished one-failed/{LOG} --timeout 0 --quiet",
}


def transcript(command):
    """The command, what it printed, its status, and the files that it wrote."""
    status, out, err = run(command)
    if "--format json" in command:
        out = json.dumps(json.loads(out), indent=2) + "\n"  # one long line would hide what changed
    text = f"$ mlaudit {command}\n{out}"
    if err:
        text += f"[standard error]\n{err}"
    text += f"[exit status {status}]\n"
    for file in sorted(Path("out").rglob("*.*")):
        text += f"[wrote {file.as_posix()}]\n"
        if file.suffix in (".csv", ".json", ".log", ".md", ".tsv"):
            text += file.read_text(encoding="utf-8")
    return rounded(text)


def rounded(text):
    """The last digits of a computed number depend on the machine's maths library."""
    return re.sub(r"\d+\.\d{11,}", lambda number: f"{float(number[0]):.11g}", text)


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_prints_what_is_stored(name):
    assert_snapshot(SNAPSHOTS / f"{name}.txt", transcript(COMMANDS[name]))


def test_init_prints_what_is_stored(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first = transcript("init Acme --ruleset training-5.1 --system box --benchmark llama2_70b_lora")
    again = transcript("init Acme --ruleset training-5.1 --system box --benchmark flux1")
    first = re.sub(r"in \d+ fields", "in N fields", first)  # machines tell more or less about themselves
    assert_snapshot(SNAPSHOTS / "init/twice.txt", first + again)
