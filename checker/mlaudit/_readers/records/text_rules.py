"""What a text says of its runs beside their evaluations: script, date, and what the rules look for."""

import contextlib
from collections import Counter
from datetime import datetime, timezone

from mlaudit._base.dates import format_date, is_date
from mlaudit._base.secrets import Masker
from mlaudit._base.words import format_value, join_words
from mlaudit._readers.interface import Flaw
from mlaudit._rules.section import with_section
from mlaudit._rules.spec import DateSpec, TextRule

from .recording import SCRIPT_KEY, Recording
from .scripts import digest_of
from .searching import Search, Text, compile_pattern

_MOST_DIFFERENT = 100  # of the texts that one pattern captures


class _Found:
    """The matches of one rule's pattern."""

    def __init__(self, name: str, rule: TextRule) -> None:
        self.name = name
        self.rule = rule
        self.captured: Counter[str] = Counter()
        self.lines: dict[str, int] = {}  # the first of each

    def read(self, text: Text, search: Search, masker: Masker) -> None:
        if self.rule.within == ("output" if text.is_script else "script"):
            return
        for hit in search.hits(self.rule.pattern, text):
            captured = masker.text("", hit.captured)
            if captured not in self.captured and len(self.captured) >= _MOST_DIFFERENT:
                captured = "..."
            self.captured[captured] += 1
            self.lines.setdefault(captured, hit.line)

    def as_setting(self) -> str:
        return ", ".join(text if count == 1 else f"{count} x {text}" for text, count in self.captured.items())

    def worded(self) -> str:
        counted = (_times(format_value(text), count) for text, count in self.captured.items())
        return join_words(counted, most=3)


def _times(text: str, count: int | None) -> str:
    return text if count is None else f"{text} {'once' if count == 1 else f'{count} times'}"


class Passage:
    """The text from one script to the next, or all of a log without scripts. Its runs share what it says."""

    def __init__(self, recording: Recording, search: Search, line: int) -> None:
        self.has_evaluations = False
        self._recording = recording
        self._how = recording.query.how
        self._search = search
        self._line = line
        self._script: list[Text] = []
        self._date_ms: float | None = None
        self._required = [_Found(*named) for named in self._how.require.items()]
        self._forbidden = [_Found(*named) for named in self._how.forbid.items()]

    def read(self, text: Text) -> None:
        for found in (*self._required, *self._forbidden):
            found.read(text, self._search, self._recording.masker)
        if text.is_script:
            self._script.append(text)
        elif self._how.date and self._date_ms is None:
            self._date_ms = _date_in(text, self._how.date, self._search)

    def report(self) -> None:
        """Without evaluations it is no run, but it may be the script of those above it."""
        recording = self._recording
        for found in self._forbidden:
            if found.captured and recording.metrics and self._is_in_force(found.rule):
                text, line = next(iter(found.lines.items()))
                problem = f"the log has {format_value(text)}, which the rules forbid"
                self._add_flaw("forbidden-text", found, problem, line)
        if not self.has_evaluations:
            return
        for found in self._required:
            if self._is_in_force(found.rule):
                self._check_required(found)
            if compile_pattern(found.rule.pattern).groups:
                recording.add_settings({found.name: found.as_setting()}, self._line)
        if self._how.script and self._script:
            digest = digest_of(self._script, self._how.script, self._search)
            recording.add_settings({SCRIPT_KEY: digest}, self._line)
        recording.dates.append((self._line, self._date_ms))

    def _is_in_force(self, rule: TextRule) -> bool:
        """A log without a date is held to every rule."""
        day = format_date(self._date_ms, "%Y-%m-%d")
        return rule.since is None or day is None or day >= rule.since

    def _check_required(self, found: _Found) -> None:
        rule, count = found.rule, found.captured.total()
        others = [text for text in found.captured if rule.equals not in (None, text)]
        if count and not others and rule.times in (None, count):
            return
        wanted = _times(
            f"a match of {rule.pattern}" if rule.equals is None else format_value(rule.equals), rule.times
        )
        has = f"has {found.worded()}" if count else "does not show it"
        line = found.lines[others[0]] if others else next(iter(found.lines.values()), None)
        self._add_flaw("required-text", found, f"the log {has}, but the rules require {wanted}", line)

    def _add_flaw(self, code: str, found: _Found, problem: str, line: int | None) -> None:
        """Past the limit on a record's flaws too, since each may be the one that fails its result."""
        rule = found.rule
        message = with_section(f"{found.name}: {problem}", rule.section)
        self._recording.flaws.append(
            Flaw(code, message, line, rule.help, self._line, found.name, rule.severity)
        )


def _date_in(text: Text, date: DateSpec, search: Search) -> float | None:
    for hit in search.hits(date.pattern, text):
        with contextlib.suppress(ValueError):
            moment = datetime.strptime(hit.captured, date.format)
            time_ms = 1000 * moment.replace(tzinfo=moment.tzinfo or timezone.utc).timestamp()
            if is_date(time_ms):
                return time_ms
    return None
