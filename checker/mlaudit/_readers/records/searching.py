"""Searches a text file with users' patterns, for a limited time."""

import functools
import re
import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from mlaudit._base.errors import MlauditError
from mlaudit._base.files import open_text

if TYPE_CHECKING:
    from regex import Match, Pattern

LONGEST_PATTERN = 1000

_BLOCK = 1 << 16  # of characters. A search for each line would take ten times as long
_LONGEST_PIECE = 1 << 20  # of a line
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_LINE = re.compile(r"^.*", re.MULTILINE)
_REPEATS = re.compile(r"\{(\d{1,9})")
_MOST_REPEATS = 100_000  # multiplied, as compiling writes nested ones out
# Searches that have taken longer than this, by the text that they have passed, are taken to be endless.
_SECONDS_AT_FIRST = 2.0
_SECONDS_A_CHARACTER = 2e-6


class Text(NamedTuple):
    """Some whole lines of a file."""

    content: str
    line: int  # the number of the first
    is_script: bool = False

    def split_at(self, index: int) -> tuple["Text", "Text"]:
        before = self.content[:index]
        return Text(before, self.line), Text(self.content[index:], self.line + before.count("\n"))


class Hit(NamedTuple):
    match: "Match[str]"
    line: int

    @property
    def captured(self) -> str:
        """By its first group that matched anything, or else all of it."""
        return str(next(filter(None, self.match.groups()), self.match[0])).strip()


@functools.lru_cache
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
        return regex.compile(pattern, regex.MULTILINE)
    except (regex.error, ValueError, OverflowError, RecursionError, KeyError) as error:
        raise ValueError(f"is not a regular expression: {error}") from None


class Search:
    """All patterns share one limit of time for the file. No match goes beyond its line."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._seconds_left = _SECONDS_AT_FIRST

    def texts(self) -> Iterator[Text]:
        """Without colours. A bare carriage return ends a line for a pattern, but is not counted as one."""
        line = 1
        with open_text(self._file) as stream:
            while block := stream.read(_BLOCK):
                block += stream.readline(_LONGEST_PIECE)
                self._seconds_left += _SECONDS_A_CHARACTER * len(block)
                *overwritten, last = _COLOUR.sub("", block).replace("\r\n", "\n").split("\r")
                for content in overwritten:
                    yield Text(f"{content}\n", line)
                    line += content.count("\n")
                yield Text(last, line)
                line += last.count("\n")

    def hits(self, pattern: str, text: Text) -> Iterator[Hit]:
        matches = self._matches(pattern, text, 0, len(text.content))
        if any("\n" in match[0] for match in matches):
            lines = _LINE.finditer(text.content)
            matches = [match for line in lines for match in self._matches(pattern, text, *line.span())]
        line, counted = text.line, 0
        for match in matches:
            line += text.content.count("\n", counted, match.start())
            counted = match.start()
            yield Hit(match, line)

    def first(self, pattern: str, text: Text) -> Hit | None:
        return next(self.hits(pattern, text), None)

    def without(self, pattern: str, text: Text) -> str:
        kept, start = [], 0
        for match, _ in self.hits(pattern, text):
            kept.append(text.content[start : match.start()])
            start = match.end()
        return "".join([*kept, text.content[start:]])

    def _matches(self, pattern: str, text: Text, start: int, end: int) -> list["Match[str]"]:
        compiled = compile_pattern(pattern)
        began = time.process_time()
        try:
            return list(compiled.finditer(text.content, start, end, timeout=max(self._seconds_left, 0)))
        except (TimeoutError, MemoryError):
            problem = f"the pattern {pattern} takes too long in {self._file}, from line {text.line}"
            raise MlauditError(f"{problem}; avoid repeats inside repeats, such as (.*)*") from None
        finally:
            self._seconds_left -= time.process_time() - began
