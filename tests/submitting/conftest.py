import json
import os
import subprocess
from typing import NamedTuple

import pytest

from mlaudit._cli.main import main


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out, parse_constant=pytest.fail)


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Runs the command in an empty folder, outside any repository."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))
    for name in ("GITHUB_WORKSPACE", "FORCE_COLOR"):
        monkeypatch.delenv(name, raising=False)

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture
def git(tmp_path, monkeypatch):
    """Runs git in a new repository at tmp_path/repo."""
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    (tmp_path / "repo").mkdir()

    def run(*arguments):
        command = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", *arguments]
        done = subprocess.run(command, cwd=tmp_path / "repo", check=True, capture_output=True, text=True)
        return done.stdout.strip()

    run("init", "-q")
    return run


@pytest.fixture
def commit(git):
    def run():
        git("add", "-A")
        git("commit", "-q", "--allow-empty", "-m", "Submit")
        return git("rev-parse", "HEAD")

    return run


@pytest.fixture
def snapshot():
    """Everything under a folder, to show that it was left alone."""

    def take(folder):
        return {
            path: (path.read_bytes(), path.stat().st_mtime_ns) if path.is_file() else None
            for path in folder.rglob("*")
        }

    return take
