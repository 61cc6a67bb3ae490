"""Follow docs/guide.md as its reader would: save its files, then run its commands."""

import os
import re
import subprocess
import sys
from pathlib import Path

GUIDE = (Path(__file__).parents[2] / "docs/guide.md").read_text()


def test_the_guide_works(tmp_path):
    for name, text in re.findall(r"^`(\S+)`:\n\n```\w+\n(.*?)^```", GUIDE, re.M | re.S):
        (tmp_path / name).write_text(text)
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    outputs = []
    for commands in re.findall(r"^```sh\n(.*?)^```", GUIDE, re.M | re.S):
        done = subprocess.run(["sh", "-ec", commands], env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        outputs.append(done)

    one_run, result, forbidden, test = outputs
    assert re.findall(r"^(?:warning|error)\[.*?\]: (\w+)", one_run.stdout, re.M) == ["cache_clear"]
    assert "1 of 1 result valid" in result.stdout
    assert "opt_base_learning_rate" in forbidden.stderr
    assert "run_start" not in forbidden.stdout
    assert len(list(tmp_path.glob("half_plane/result_*.txt"))) == 3
    assert "1 passed" in test.stdout
