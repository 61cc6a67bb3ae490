"""Finds the lines of a script at which an event can have been logged, in any language."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from mlaudit._rules.conventions import conventions

_LONGEST_LINE = 1000
_MOST_LINES_OF_A_CALL = 50
_TEXT_OR_COMMENT = re.compile(r""""[^"]*"|'[^']*'|#.*|^\s*//.*""")
_CALL = re.compile(r"(?<![\w.])(?<!def )(?<!class )[\w.]+(?= ?\(| <<)")
_DEFINITION = re.compile(r"\s*def (\w+)")
_ONLY_BRACKETS = re.compile(r"[\s)\]},]*")


class Call(NamedTuple):
    name: str
    first_line: int  # which Python names from 3.8 on
    last_line: int  # that has an argument, which it named before

    @property
    def logs(self) -> bool:
        return re.search(conventions().logging_calls, self.name) is not None


class Script:
    def __init__(self, text: str) -> None:
        self._lines = text.split("\n")

    def calls_at(self, lineno: int) -> list[Call]:
        """Those that begin at that line, or whose arguments end there."""
        if any(":::ML" in line for line in self._lines[lineno - 1 : lineno]):  # a shell script may echo one
            return [Call("print", lineno, lineno)]
        first = max(lineno - _MOST_LINES_OF_A_CALL, 1)
        lines = list(map(_bare, self._lines[first - 1 : lineno + _MOST_LINES_OF_A_CALL]))
        calls = (
            Call(found[0], number, number + _lines_of_arguments(lines[number - first :], found.end()))
            for number, line in enumerate(lines[: lineno - first + 1], first)
            for found in _CALL.finditer(line)
        )
        return [call for call in calls if lineno in (call.first_line, call.last_line)]

    def helpers(self, among: Collection[str]) -> Iterator[str]:
        """Those of these functions that it defines with a logging call. One may name its caller's line."""
        function = ""
        for line in self._lines:
            if defined := _DEFINITION.match(line):
                function = defined[1]
            elif line[:1].isalpha():
                function = ""
            if function in among and any(Call(name, 0, 0).logs for name in _CALL.findall(_bare(line))):
                yield function


def _bare(line: str) -> str:
    return _TEXT_OR_COMMENT.sub(lambda found: "" if found[0][0] not in "'\"" else "''", line[:_LONGEST_LINE])


def _lines_of_arguments(lines: Sequence[str], start: int) -> int:
    """After the first line, in which the call's bracket opens at `start`."""
    depth = last = 0
    for index, line in enumerate([lines[0][start:], *lines[1:]]):
        if not _ONLY_BRACKETS.fullmatch(line):
            last = index
        depth += line.count("(") - line.count(")")
        if depth <= 0:
            break
    return last
