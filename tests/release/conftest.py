import shutil

import pytest

from release.examples import write_examples


@pytest.fixture(autouse=True)
def alone(monkeypatch, tmp_path):
    """A folder of the test's own, and nothing in the environment that changes the output."""
    monkeypatch.chdir(tmp_path)
    for name in ("FORCE_COLOR", "GITHUB_WORKSPACE"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="session")
def examples(tmp_path_factory):
    root = tmp_path_factory.mktemp("examples")
    write_examples(root)
    return root


@pytest.fixture
def in_examples(alone, examples, monkeypatch):
    """The inputs are shared, so commands write only into out/, which each test finds empty."""
    monkeypatch.chdir(examples)
    (examples / "out").mkdir()
    yield
    shutil.rmtree(examples / "out")
