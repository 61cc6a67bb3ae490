"""Checks one log file."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

from msgspec.structs import replace

from mlaudit._base.files import why_unreadable
from mlaudit._check.policy import has_error
from mlaudit._families.mlperf.opening import open_log
from mlaudit._families.mlperf.reader import LogReader
from mlaudit._model.event import Event
from mlaudit._model.faults import Faults, Subject
from mlaudit._rules.formula import Settings
from mlaudit._rules.ruleset import Ruleset

from .engine import RunCheck, unusable_run
from .facts import Expectation, RunFacts
from .history import EventsByKey, first_values

# A piece ends at either of these. Nearly every real log is one piece.
_PIECE_BYTES = 4 << 20  # of its events' text
_PIECE_EVENTS = 20_000


def check_log(file: Path, subject: Subject, ruleset: Ruleset, expected: Expectation) -> RunFacts:
    def read(reader: LogReader, stream: BinaryIO, settings: Settings) -> RunCheck | None:
        check = None
        for piece in _pieces(reader.batches(stream)):
            if check is None:
                check = RunCheck(ruleset, subject, settings or first_values(piece), expected)
            else:
                check.history.thin(ruleset)
            check.add(piece)
        return check

    faults = Faults(subject)
    try:
        with open_log(file) as stream:
            reader = LogReader(ruleset.log_format)
            check = read(reader, stream, settings={})
            if check and _learnt_a_setting_too_late(check):
                stream.seek(0)
                check = read(LogReader(ruleset.log_format), stream, first_values(check.history.events))
        if check:
            facts = check.finish(stamps=reader.stamps)
        else:
            facts = unusable_run(faults.add("no-events", f"the log has no events: {reader.why_no_events()}"))
    except OSError as error:
        message = f"the log cannot be read: {why_unreadable(file, error)}"
        return unusable_run(faults.add("unreadable-file", message))
    secrets = Faults(subject)
    reader.secrets.report(secrets)
    run = replace(facts.run, valid=facts.run.valid and not has_error(secrets.items, ruleset))
    return replace(facts, run=run, faults=[*facts.faults, *secrets.items])


def _pieces(batches: Iterator[list[Event]]) -> Iterator[EventsByKey]:
    held: list[Event] = []
    size = 0
    for index, batch in enumerate(batches):
        held += batch
        if index > 0:  # most logs are one batch, whose size need not be added up
            size += sum([len(event.raw) for event in batch])
        if size > _PIECE_BYTES or len(held) > _PIECE_EVENTS:
            yield _by_key(held)
            held = []
            size = 0
    if held:
        yield _by_key(held)


def _by_key(events: Iterable[Event]) -> EventsByKey:
    """Spelt out, because `group_by` would cost a call for each event of a round."""
    by_key = defaultdict(list)
    for event in events:
        by_key[event.key].append(event)
    return dict(by_key)


def _learnt_a_setting_too_late(check: RunCheck) -> bool:
    """Only a huge log can name its benchmark, or a formula's input, after checking has had to begin."""
    context = check.context
    return any(key in check.history.events and key not in context.settings for key in context.rules.keys_read)
