"""Finds the mistakes in a rule file's `records` that only the readers can tell."""

import re
from collections.abc import Iterator
from datetime import datetime, timezone

from mlaudit._base.words import suggest
from mlaudit._readers import RECORD_READERS, compile_pattern, require_named_groups
from mlaudit._rules.document import Place
from mlaudit._rules.schema_mistakes import Mistake
from mlaudit._rules.spec import RecordsSpec


def reading_mistakes(records: RecordsSpec) -> Iterator[Mistake]:
    known = [reader.name for reader in RECORD_READERS]
    for name in records.formats:
        if name not in known:
            yield ("records", "formats"), f"no such format: {name}; {suggest(name, known)}"
    if records.pattern is not None:
        yield from _text_mistakes(records)
        return
    for field in ("script", "date", "require", "forbid"):
        if getattr(records, field):
            yield ("records", field), "looks at text, so it needs a pattern for the evaluations too"


def _text_mistakes(records: RecordsSpec) -> Iterator[Mistake]:
    if records.formats:
        yield ("records", "formats"), "a pattern reads only text; leave out one of the two"
    for place, pattern in _patterns_of(records).items():
        check = require_named_groups if place == ("pattern",) else compile_pattern
        try:
            if pattern is not None:
                check(pattern)
        except ValueError as error:
            yield ("records", *place), str(error)
    if records.date and not _gives_a_day(records.date.format):
        yield ("records", "date", "format"), "needs the year, the month and the day, as %Y-%m-%d has"
    for kind, rules in (("require", records.require), ("forbid", records.forbid)):
        for name, rule in rules.items():
            place = ("records", kind, name)
            if rule.within != "log" and records.script is None:
                yield (*place, "in"), "needs script, which says where that lies in a log"
            if rule.since and records.date is None:
                yield (*place, "since"), "needs date, which says how a log gives its own"
            if kind == "forbid" and (rule.times or rule.equals is not None):
                yield place, "forbids every match, so it takes neither times nor equals"


def _patterns_of(records: RecordsSpec) -> dict[Place, str | None]:
    patterns: dict[Place, str | None] = {("pattern",): records.pattern}
    if records.script:
        patterns |= {
            ("script", field): getattr(records.script, field) for field in ("begins", "ends", "ignoring")
        }
    if records.date:
        patterns["date", "pattern"] = records.date.pattern
    patterns |= {("require", name, "pattern"): rule.pattern for name, rule in records.require.items()}
    return patterns | {("forbid", name, "pattern"): rule.pattern for name, rule in records.forbid.items()}


def _gives_a_day(date_format: str) -> bool:
    day = datetime(2025, 12, 24, tzinfo=timezone.utc)
    try:
        return datetime.strptime(day.strftime(date_format), date_format).date() == day.date()
    except (ValueError, re.error):  # the second for a field that is there twice
        return False
