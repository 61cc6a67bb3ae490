"""Checks the run in a submission's record, by what that can prove."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec.structs import replace

from mlaudit._base.files import why_unreadable
from mlaudit._check.policy import has_error
from mlaudit._model.event import Event
from mlaudit._model.faults import Faults, Subject
from mlaudit._readers import EventLog, reader_of
from mlaudit._rules.formula import Settings
from mlaudit._rules.ruleset import Ruleset

from .engine import RunCheck, unusable_run
from .facts import Expectation, RunFacts
from .history import EventsByKey, first_values
from .series import check_series

# A piece ends at either of these. Nearly every real log is one piece.
_PIECE_BYTES = 4 << 20  # of its events' text
_PIECE_EVENTS = 20_000


def check_record(record: Path, subject: Subject, ruleset: Ruleset, expected: Expectation) -> RunFacts:
    """For an entry's table, `expected` has to name the benchmark."""
    benchmark = ruleset.find_benchmark(expected.benchmark)
    target = benchmark.target(expected.division or "closed") if benchmark else None
    try:
        run = reader_of(ruleset).read(record, ruleset.log_format, target)
        if isinstance(run, EventLog):
            return _check_events(run, subject, ruleset, expected)
    except OSError as error:
        message = f"the log cannot be read: {why_unreadable(record, error)}"
        return unusable_run(Faults(subject).add("unreadable-file", message))
    assert benchmark
    assert target
    return check_series(run, subject, ruleset, benchmark, target)


def _check_events(log: EventLog, subject: Subject, ruleset: Ruleset, expected: Expectation) -> RunFacts:
    def read(settings: Settings) -> RunCheck | None:
        check = None
        for piece in _pieces(log.batches()):
            if check is None:
                check = RunCheck(ruleset, subject, settings or first_values(piece), expected)
            else:
                check.history.thin(ruleset)
            check.add(piece)
        return check

    check = read(settings={})
    if check and _learnt_a_setting_too_late(check):
        check = read(first_values(check.history.events))
    if check:
        facts = check.finish(stamps=log.seen.stamps)
    else:
        message = f"the log has no events: {log.seen.why_no_events()}"
        facts = unusable_run(Faults(subject).add("no-events", message))
    of_the_text = Faults(subject)
    log.seen.secrets.report(of_the_text)
    if facts.run.settings and ruleset.framework_output == "wanted" and not log.has_other_output():
        of_the_text.add("only-events", "the log has none of the framework's own output")
    run = replace(facts.run, valid=facts.run.valid and not has_error(of_the_text.items, ruleset))
    return replace(facts, run=run, faults=[*facts.faults, *of_the_text.items])


def _pieces(batches: Iterator[list[Event]]) -> Iterator[EventsByKey]:
    held: list[Event] = []
    size = 0
    for index, batch in enumerate(batches):
        held += batch
        if index > 0:  # most logs are one batch, and adding up its size would cost a round 1%
            size += sum([len(event.raw) for event in batch])
        if size > _PIECE_BYTES or len(held) > _PIECE_EVENTS:
            yield _by_key(held)
            held = []
            size = 0
    if held:
        yield _by_key(held)


def _by_key(events: Iterable[Event]) -> EventsByKey:
    """Spelt out, because `group_by`'s call for each event costs a round 1%."""
    by_key = defaultdict(list)
    for event in events:
        by_key[event.key].append(event)
    return dict(by_key)


def _learnt_a_setting_too_late(check: RunCheck) -> bool:
    """Only a huge log can name its benchmark, or a formula's input, after checking has had to begin."""
    context = check.context
    return any(key in check.history.events and key not in context.settings for key in context.rules.keys_read)
