"""docs/own-suite.md, followed to the letter."""

import os
import re
import subprocess
import sys
from pathlib import Path

import mlaudit

GUIDE = (Path(__file__).parents[2] / "docs/own-suite.md").read_text(encoding="utf-8")


def test_the_guide_ends_in_a_result_that_is_held_against_its_own_reference(tmp_path):
    for name, content in re.findall(r"`(\S+)`:\n\n```\w+\n(.*?)```", GUIDE, re.DOTALL):
        (tmp_path / name).write_text(content, encoding="utf-8")
    commands = "".join(re.findall(r"```sh\n(.*?)```", GUIDE, re.DOTALL))
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

    subprocess.run(["sh", "-ec", commands], cwd=tmp_path, env=os.environ | {"PATH": path}, check=True)

    report = mlaudit.check(tmp_path / "line_fit", tmp_path / "suite.yaml")
    assert [finding.message for finding in report.findings if finding.severity != "note"] == []
    assert report.results[0].convergence.passed
    assert report.results[0].convergence.lowest_mean > 0
