"""Adds a reader, a scoring method and a command to a copy of the checker, as docs/architecture.md says."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import mlaudit

PAGE = Path(__file__).parents[2] / "docs" / "architecture.md"
RULES = """\
records: {formats: [steps]}
scoring: fastest
benchmarks:
  toy: {target: {key: loss, at_most: 1}}
"""


def add_after(file, line, added):
    before, found, after = file.read_text().partition(f"{line}\n")
    assert found
    file.write_text(f"{before}{found}{added}\n{after}")


def test_each_takes_one_file_and_its_registration(tmp_path):
    copy = shutil.copytree(Path(mlaudit.__file__).parent, tmp_path / "source" / "mlaudit")
    (copy / "_commands/scores").mkdir()
    (copy / "_commands/scores/__init__.py").touch()
    for name, code in re.findall(r"`(\S+\.py)`:\n\n```python\n(.*?)```", PAGE.read_text(), re.DOTALL):
        (copy / name).write_text(code)
    readers, methods = copy / "_readers/records/registry.py", copy / "_scoring/registry.py"
    add_after(readers, "from .runs import runs_of", "from .steps import StepsReader")
    add_after(readers, "    MlflowReader(),", "    StepsReader(),")
    add_after(methods, "from .stated import Stated", "from .fastest import Fastest")
    add_after(methods, "    Stated(),", "    Fastest(),")
    add_after(copy / "_cli/commands.py", '    "for a submitter": {', '"scores": "list the scores",')

    (tmp_path / "rules.yaml").write_text(RULES)
    (tmp_path / "toy").mkdir()
    (tmp_path / "toy/a.steps").write_text("10,3\n300,0.9\n")
    (tmp_path / "toy/b.steps").write_text("10,3\n200,0.9\n400,0.5\n")
    done = subprocess.run(
        [sys.executable, "-m", "mlaudit", "scores", "toy", "--ruleset", "rules.yaml"],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(copy.parent)},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.splitlines()[-1].split() == ["toy", "200", "steps"]
