import pytest

import mlaudit
from generated import RULESET, write_log, write_package
from mlaudit._cli.main import main


@pytest.fixture
def check_log(tmp_path):
    """Checks one log, given as events, text or bytes."""
    return lambda content, ruleset=RULESET: mlaudit.check(
        write_log(tmp_path / "result_0.txt", content), ruleset
    )


@pytest.fixture
def check_package(tmp_path):
    """Checks a package of one result. Takes write_package's arguments, and check's as `options`."""

    def check(runs=None, *, options=None, **arguments):
        package = write_package(tmp_path, runs, **arguments)
        return mlaudit.check(package, arguments.get("ruleset", RULESET), **(options or {}))

    return check


@pytest.fixture
def command(capsys):
    """Runs the command in this process, and returns its status, output and errors."""

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run
