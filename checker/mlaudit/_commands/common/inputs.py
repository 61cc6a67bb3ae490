"""Tells whether a file looks like one that mlaudit reads, so that no output takes its place."""

import re
from pathlib import Path

from mlaudit._history.table import is_history
from mlaudit._packages.entries import is_record_of_an_entry
from mlaudit._packages.names import (
    FLAGS_FILE,
    POWER_FOLDER,
    PRIVATE_ID_FILE,
    SCALING_FILE,
    SYSTEMS_FOLDER,
    archive_stem,
    is_compressed_log,
    is_log_name,
)
from mlaudit._readers import COMPRESSED_STREAMS, holds_recorded_runs, quotes_an_event

_HEAD_BYTES = 16 << 20
_RULE_FILE = re.compile(rb"(?m)^(?:\xef\xbb\xbf)?(?:extends|benchmarks|waivers):")
_JSON_OBJECT = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{\s*"')
_OUR_JSON = re.compile(rb'\{\s*"schema":|\{"log": ".*", "line": |\{"run": ".*, "meets_target": ')
_OUR_TABLE = b"run,metric,step,seconds,value,meets_target"
_SUMMARY = re.compile(rb'(?s)\{\s*"schema":.*\n  "public_ids_given": [1-9]')
_HEADING_BYTES = 1 << 16
_TAR_MAGIC = slice(257, 262)


def input_kind(file: Path) -> str | None:
    """What an existing file looks like, such as `a log`. None if it is not there, or may be an output."""
    if not file.is_file():
        return None
    return _kind_by_name(file) or _kind_by_name(file.resolve()) or kind_by_content(file)


def _kind_by_name(file: Path) -> str | None:
    name = file.name
    if is_log_name(name) or is_compressed_log(name):
        return "a log"
    if file.parent.parent.name == POWER_FOLDER:
        return "a power log"
    if archive_stem(name) is not None:
        return "an archive"
    if name in (SCALING_FILE, FLAGS_FILE, PRIVATE_ID_FILE):
        return "a part of a package"
    if file.parent.name == SYSTEMS_FOLDER and file.suffix == ".json":
        return "a system description"
    if file.suffix.lower() in (".yaml", ".yml", ".toml"):
        return "a rule file or a configuration"
    return None


def kind_by_content(file: Path) -> str | None:
    with file.open("rb") as stream:
        head = stream.read(_HEAD_BYTES)
    if head.startswith(tuple(COMPRESSED_STREAMS)) or head[_TAR_MAGIC] == b"ustar":
        return "an archive or a compressed log"
    if is_history(head[:_HEADING_BYTES]):
        return "a history file"
    if _SUMMARY.match(head):
        return "a summary with public ids"
    # Our own JSON, JSON Lines and pages may quote a broken event.
    if _OUR_JSON.match(head) or head.lstrip().startswith(b"<!doctype html>"):
        return None
    if quotes_an_event(head):
        return "a log"
    if _JSON_OBJECT.match(head):
        return "a description, an entry or a file of reference points"
    if _RULE_FILE.search(head):
        return "a rule file or a file of waivers"
    if is_record_of_an_entry(file):
        return "the table of an entry"
    if not head.startswith(_OUR_TABLE) and holds_recorded_runs(file):
        return "a record of a run"
    return None
