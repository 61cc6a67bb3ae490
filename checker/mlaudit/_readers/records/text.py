"""Plain text, in which a user's pattern finds the evaluations by named groups."""

from collections.abc import Sequence
from pathlib import Path

from mlaudit._base.files import without_gzip

from .reader import RecordReader
from .recording import TOTAL_STEPS_KEY, Query, Recording
from .rows import Rows
from .scripts import with_scripts_marked
from .searching import Hit, Search, compile_pattern
from .text_rules import Passage

_SUFFIXES = (".txt", ".log", ".out", ".err")
_ANY_METRIC = "value"
_SECONDS_IN = {"seconds": 1, "ms": 0.001, "minutes": 60, "hours": 3600}


def require_named_groups(pattern: str) -> None:
    """Raises ValueError, with words that follow the pattern's name."""
    if not compile_pattern(pattern).groupindex:
        raise ValueError(r"needs named groups, as in step (?P<step>\d+): loss (?P<loss>\S+)")


class TextReader(RecordReader):
    name = "text"

    def records_in_file(self, file: Path, query: Query, *, is_named: bool) -> Sequence[Path]:
        return [file] if is_named or without_gzip(file.name).lower().endswith(_SUFFIXES) else []

    def read(self, record: Path, recording: Recording) -> None:
        how = recording.query.how
        assert how.pattern  # without one, this reader is not chosen
        search = Search(record)
        evaluations = _Evaluations(recording, how.pattern)
        passage = Passage(recording, search, line=1)
        first_quoted = None
        for text in with_scripts_marked(search, how.script) if how.script else search.texts():
            if text.is_script and passage.has_evaluations:
                passage.report()
                passage = Passage(recording, search, text.line)
            passage.read(text)
            for hit in search.hits(how.pattern, text):
                if text.is_script:
                    first_quoted = first_quoted or hit.line
                else:
                    evaluations.add(hit)
                    passage.has_evaluations = True
        passage.report()
        if first_quoted:
            message = "this looks like an evaluation, but lies in the script, where none is counted"
            recording.add_flaw("evaluation-in-script", message, first_quoted)


class _Evaluations:
    def __init__(self, recording: Recording, pattern: str) -> None:
        self._recording = recording
        query = recording.query
        self._names = {group: group for group in compile_pattern(pattern).groupindex}
        if query.metric and query.metric not in self._names and _ANY_METRIC in self._names:
            self._names[_ANY_METRIC] = query.metric
        clocks = {name: _SECONDS_IN[name] for name in self._names if name in _SECONDS_IN}
        if named := query.how.seconds:
            clocks = {named: _SECONDS_IN.get(named, 1)}
        self._rows = Rows(recording, self._names.values(), clocks=clocks)
        # These may stand on an earlier line than the value.
        self._step: dict[str, str] = {}
        self._time: dict[str, str] = {}
        self._total_steps: str | None = None

    def add(self, hit: Hit) -> None:
        match, rows = hit.match, self._rows
        groups = {group: text for group, text in match.groupdict().items() if text is not None}
        at_the_end = (group for group in groups if match.end(group) == len(match.string))
        if any(rows.seems_cut(self._names[group], groups[group]) for group in at_the_end):
            self._recording.add_cut_line(hit.line)
            return
        row = {self._names[group]: text for group, text in groups.items()}
        total_steps = row.pop(TOTAL_STEPS_KEY, self._total_steps)
        if total_steps != self._total_steps:
            self._total_steps = total_steps
            self._recording.add_settings({TOTAL_STEPS_KEY: total_steps}, hit.line)
        if rows.step in row:
            self._step = {rows.step: row[rows.step]}
        self._time = {name: row[name] for name in rows.clocks if name in row} or self._time
        rows.add(self._step | self._time | row, hit.line)
