"""Checks one log file."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

from .._files import why_unreadable
from .._findings import Findings
from .._log.event import Event
from .._log.reader import LogReader
from .._rules.formula import Settings
from .._rules.ruleset import Ruleset
from .._values import respelt
from .engine import RunCheck, unusable_run
from .facts import Expectation, RunFacts
from .history import Group

_GROUP_BYTES = 4 << 20  # of events; nearly every real log is one group


def check_log(file: Path, path: str, ruleset: Ruleset, expected: Expectation) -> RunFacts:
    """`path` is how findings name the file."""
    findings = Findings(ruleset._severities, path)
    try:
        with file.open("rb") as stream:
            reader = LogReader(ruleset._log_format)
            check = _checked(reader, stream, path, ruleset, expected, {})
            if check and _was_told_too_late(check):
                stream.seek(0)
                known = first_values(check.history.events)
                check = _checked(LogReader(ruleset._log_format), stream, path, ruleset, expected, known)
        if check:
            return check.finish()
        findings.add("no-events", f"the log has no events: {reader.why_no_events()}")
    except OSError as error:
        findings.add("unreadable-file", f"the log cannot be read: {why_unreadable(file, error)}")
    return unusable_run(path, findings)


def grouped(events: Iterable[Event]) -> Group:
    group = defaultdict(list)
    for event in events:
        group[event.key].append(event)
    return dict(group)


def first_values(group: Group) -> Settings:
    return {key: respelt(events[0].value) for key, events in group.items()}


def _checked(
    reader: LogReader, stream: BinaryIO, path: str, ruleset: Ruleset, expected: Expectation, known: Settings
) -> RunCheck | None:
    check = None
    for group in _groups(reader.batches(stream)):
        if check:
            check.history.thin(ruleset._keys_to_keep)
        else:
            check = RunCheck(ruleset, path, known or first_values(group), expected)
        check.add(group)
    return check


def _groups(batches: Iterator[list[Event]]) -> Iterator[Group]:
    held, size = next(batches, []), 0
    for batch in batches:
        held += batch
        size += sum([len(event.raw) for event in batch])
        if size > _GROUP_BYTES:
            yield grouped(held)
            held, size = [], 0
    if held:
        yield grouped(held)


def _was_told_too_late(check: RunCheck) -> bool:
    """Only a huge log can name its benchmark, or a formula's input, after checking has had to begin."""
    context = check.context
    return any(key in check.history.events and key not in context.settings for key in context.rules.keys_read)
