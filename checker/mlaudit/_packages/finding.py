"""Finds what there is to check under a path: packages and their logs, or entries."""

from pathlib import Path

from mlaudit._readers import READERS, Proof, reader_of
from mlaudit._rules.ruleset import Ruleset

from .discovery import find_logs
from .entries import entry_suffixes, find_entries
from .layout import Layout


def has_entries(ruleset: Ruleset) -> bool:
    """In place of packages, with their systems and divisions."""
    return reader_of(ruleset).proof == Proof.STATEMENT


def find_results(target: Path, ruleset: Ruleset | None) -> Layout:
    """`target` is absolute. Without a ruleset, logs are looked for first."""
    if ruleset:
        return find_entries(target, reader_of(ruleset)) if has_entries(ruleset) else find_logs(target)
    logs = find_logs(target)
    for reader in READERS:
        # Any file that is named by itself is taken for a log, an entry's too.
        may_be_entries = reader.proof == Proof.STATEMENT and all(
            place.is_lone_log and place.location.suffix in entry_suffixes(reader) for place in logs.folders
        )
        if may_be_entries and (entries := find_entries(target, reader)).has_anything_to_check:
            return entries
    return logs
