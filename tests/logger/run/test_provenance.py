"""What a run logs of its code."""

import os
import subprocess

import pytest

SCRIPT = """
import sys, types, mllog
with mllog.Run("toy", "result_0.txt", org="Acme", platform="box") as run:
    sys.modules["jax"] = types.SimpleNamespace(__version__="0.9.1")
    {more}
    with run.init():
        pass
"""


@pytest.fixture
def logged(python, read, log, tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))

    def run(more=""):
        log.unlink(missing_ok=True)
        python(SCRIPT.format(more=more))
        return [
            (each["key"], each["value"])
            for each in read(log)
            if each["key"].startswith(("code_", "jax", "torch"))
        ]

    return run


def commit_all():
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for arguments in (["init", "-q"], ["add", "train.py"], ["commit", "-qm", "Train"], ["rev-parse", "HEAD"]):
        done = subprocess.run([*git, *arguments], check=True, capture_output=True, text=True)
    return done.stdout.strip()


def test_the_commit_the_state_of_the_tree_and_the_loaded_frameworks(logged):
    version = ("jax_version", "0.9.1")
    assert logged() == [version]
    commit = commit_all()
    assert logged() == [("code_commit", commit), ("code_dirty", False), version]
    assert logged("# edited") == [("code_commit", commit), ("code_dirty", True), version]
    assert logged("run.event('code_commit', 'mine')") == [("code_commit", "mine"), version]


def test_a_machine_without_git(logged, monkeypatch):
    logged()
    commit_all()
    monkeypatch.setenv("PATH", "")
    assert logged() == [("jax_version", "0.9.1")]
