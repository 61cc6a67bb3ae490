"""The manual's real regression."""

import re
import shlex
import shutil
from pathlib import Path

import yaml

DOCS = Path(__file__).parents[4] / "docs"


def blocks(page, language):
    text = (DOCS / page).read_text(encoding="utf-8")
    return [code for name, code in re.findall(r"```(\w*)\n(.*?)```", text, re.DOTALL) if name == language]


def test_the_workflows_gate_fails_and_leaves_its_files(cli):
    shutil.copytree(DOCS / "regression", "runs")
    steps = yaml.safe_load(blocks("ci.md", "yaml")[1])["jobs"]["compare"]["steps"]
    (command,) = [step["run"] for step in steps if step.get("run", "").startswith("mlaudit")]
    done = cli(*shlex.split(command)[1:])
    assert done.status == 1
    assert done.out.startswith("::error title=image_classification::pace is slower")
    assert Path("comparison.md").read_text(encoding="utf-8").startswith("**FAIL**")
    assert Path(steps[-1]["with"]["path"]).is_file()
