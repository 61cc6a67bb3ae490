"""Compares text with a stored copy.

After a change that was meant, run the tests with UPDATE_SNAPSHOTS=1 to write the copies again, and review
them with `git diff`.
"""

import difflib
import os
from pathlib import Path

import pytest

_HOW_TO_RENEW = "run the test with UPDATE_SNAPSHOTS=1 to write it"


def assert_snapshot(file: Path, text: str) -> None:
    __tracebackhide__ = True
    if os.environ.get("UPDATE_SNAPSHOTS") == "1":
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8", newline="\n")
    if not file.exists():
        pytest.fail(f"{file} does not exist; {_HOW_TO_RENEW}")
    stored = file.read_text(encoding="utf-8")
    if text != stored:
        lines = difflib.unified_diff(stored.split("\n"), text.split("\n"), "stored", "now", lineterm="")
        pytest.fail("\n".join([f"{file} differs; if that is meant, {_HOW_TO_RENEW}", *lines]))
