import json
import os
import shutil
import socket
import subprocess
from typing import NamedTuple

import pytest
from playwright.sync_api import sync_playwright

import mlaudit
from generated import RULESET, with_output, write_log, write_package
from invented_history import write_history
from mlaudit._cli.main import main

QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
QUIET += ["--disable-background-networking", "--disable-component-update"]


@pytest.fixture
def check_log(tmp_path):
    """Checks one log, given as events, text or bytes."""

    def check(content, ruleset=RULESET):
        content = with_output(content) if isinstance(content, list) else content
        return mlaudit.check(write_log(tmp_path / "result_0.txt", content), ruleset)

    return check


@pytest.fixture
def check_package(tmp_path):
    """Checks a package of one result. Takes write_package's arguments, and check's as `options`."""

    def check(runs=None, *, options=None, **arguments):
        package = write_package(tmp_path, runs, **arguments)
        return mlaudit.check(package, arguments.get("ruleset", RULESET), **(options or {}))

    return check


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out, parse_constant=pytest.fail)


@pytest.fixture
def command(capsys, monkeypatch, tmp_path):
    """Runs the command in this process. `rows` stand in for the bundled history."""
    monkeypatch.delenv("FORCE_COLOR", raising=False)

    def run(*arguments, rows=None):
        if rows is not None:
            arguments = (*arguments, "--history", write_history(tmp_path / "invented.csv", rows))
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture
def answer(command):
    def run(*arguments, rows=None):
        done = command(*arguments, "--format", "json", rows=rows)
        assert done.status < 2, done.err
        return json.loads(done.out)

    return run


@pytest.fixture
def cli(command, tmp_path, monkeypatch):
    """Runs the command in an empty folder, outside any repository."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)
    return command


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


def installed(variable, *names):
    program = os.environ.get(variable) or next(filter(None, map(shutil.which, names)), None)
    if not program:
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop(f"no {names[0]}: put it on PATH, or set {variable} to its path")
    return program


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    """Playwright drives only its own build, so this goes through Mozilla's Marionette."""
    from marionette_driver.marionette import Marionette

    program = os.path.realpath(installed("MLAUDIT_FIREFOX", "firefox-esr", "firefox"))
    folder = tmp_path_factory.mktemp("firefox")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    driver = Marionette(bin=program, port=port, headless=True, workspace=str(folder), gecko_log=str(folder))
    driver.start_session()
    yield driver
    driver.cleanup()


@pytest.fixture(scope="module")
def browser():
    program = installed("MLAUDIT_CHROMIUM", "chromium", "chromium-browser")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def visit(browser):
    """Opens a page. The test fails on a console error or a network request."""
    faults, pages = [], []

    def open_page(file, address="", **options):
        page = browser.new_page(offline=True, **options)
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on(
            "request",
            lambda request: request.url.startswith((file.as_uri(), "blob:")) or faults.append(request.url),
        )
        page.goto(file.as_uri() + address)
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not faults
