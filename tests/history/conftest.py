import json
from types import SimpleNamespace

import pytest

from invented_history import write_history
from mlaudit._cli.main import main


@pytest.fixture
def command(capsys, monkeypatch, tmp_path):
    """`rows` stand in for the bundled history."""
    monkeypatch.delenv("FORCE_COLOR", raising=False)

    def run(*arguments, rows=None):
        if rows is not None:
            arguments = (*arguments, "--history", write_history(tmp_path / "invented.csv", rows))
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return run


@pytest.fixture
def answer(command):
    def run(*arguments, rows=None):
        done = command(*arguments, "--format", "json", rows=rows)
        assert done.status < 2, done.err
        return json.loads(done.out)

    return run
