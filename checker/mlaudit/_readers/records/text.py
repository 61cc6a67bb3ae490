"""Plain text, in which a user's pattern finds the evaluations by named groups."""

import re
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from mlaudit._base.errors import MlauditError
from mlaudit._base.files import open_text, without_gzip

from .reader import RecordReader
from .recording import Query, Recording
from .rows import Rows

if TYPE_CHECKING:
    from regex import Pattern

LONGEST_PATTERN = 1000

_SUFFIXES = (".txt", ".log", ".out", ".err")
_LONGEST_PIECE = 1 << 20  # of a line
_ANY_METRIC = "value"
_SECONDS_IN = {"seconds": 1, "ms": 0.001, "minutes": 60, "hours": 3600}
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_REPEATS = re.compile(r"\{(\d{1,9})")
_MOST_REPEATS = 100_000  # multiplied, as compiling writes nested ones out
# A search that has taken longer than this, by the text that it has passed, is taken to be endless.
_SECONDS_AT_FIRST = 2.0
_SECONDS_A_CHARACTER = 2e-6


def compile_pattern(pattern: str) -> "Pattern[str]":
    """Raises ValueError, with words that follow the pattern's name."""
    import regex  # unlike `re`, it can give up a search

    repeats = 1
    for count in _REPEATS.findall(pattern[:LONGEST_PATTERN]):
        repeats *= max(int(count), 1)
    if len(pattern) > LONGEST_PATTERN or repeats > _MOST_REPEATS:
        raise ValueError(
            f"may have {LONGEST_PATTERN} characters, and counts that multiply to {_MOST_REPEATS}"
        )
    try:
        compiled = regex.compile(pattern)
    except (regex.error, ValueError, OverflowError, RecursionError, KeyError) as error:
        raise ValueError(f"is not a regular expression: {error}") from None
    if not compiled.groupindex:
        raise ValueError(r"needs named groups, as in step (?P<step>\d+): loss (?P<loss>\S+)")
    return compiled


class TextReader(RecordReader):
    name = "text"

    def records_in_file(self, file: Path, query: Query, *, is_named: bool) -> Sequence[Path]:
        return [file] if is_named or without_gzip(file.name).lower().endswith(_SUFFIXES) else []

    def read(self, record: Path, recording: Recording) -> None:
        query = recording.query
        pattern = compile_pattern(query.how.pattern or "")
        names = {group: group for group in pattern.groupindex}
        if query.metric and query.metric not in names and _ANY_METRIC in names:
            names[_ANY_METRIC] = query.metric
        rows = Rows(recording, names.values())
        if unit := next((name for name in _SECONDS_IN if name in names and not query.how.seconds), None):
            rows.seconds = unit
        rows.seconds_in_a_unit = _SECONDS_IN.get(rows.seconds, 1)
        position: dict[str, str] = {}  # the step and the time may stand on an earlier line than the value
        for line, groups, last_group in _matches(record, pattern):
            row = {names[group]: text for group, text in groups.items()}
            if last_group and rows.seems_cut(names[last_group], groups[last_group]):
                recording.add_cut_line(line)
                return
            position |= {name: row.pop(name) for name in (rows.step, rows.seconds) if name and name in row}
            rows.add(position | row, line)


def _matches(file: Path, pattern: "Pattern[str]") -> Iterator[tuple[int, dict[str, str], str | None]]:
    """Each with its line, its groups, and the group that the file ends in, if any."""
    seconds_left = _SECONDS_AT_FIRST
    line = 1
    with open_text(file) as stream:
        while piece := stream.readline(_LONGEST_PIECE):
            text = _COLOUR.sub("", piece.rstrip("\r\n"))
            seconds_left += _SECONDS_A_CHARACTER * len(piece)
            began = time.process_time()
            try:
                matches = list(pattern.finditer(text, timeout=max(seconds_left, 0)))
            except TimeoutError:
                problem = f"the pattern takes too long at {file}:{line}"
                raise MlauditError(f"{problem}; avoid repeats inside repeats, such as (.*)*") from None
            seconds_left -= time.process_time() - began
            is_last = not piece.endswith(("\n", "\r"))
            for match in matches:
                groups = {name: found for name, found in match.groupdict().items() if found is not None}
                at_the_end = (name for name in groups if is_last and match.end(name) == len(text))
                yield line, groups, next(at_the_end, None)
            line += piece.endswith("\n")
