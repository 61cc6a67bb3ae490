"""A CI runner takes commands from a job's output. This writes ours, and keeps users' text from being one."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, TextIO, cast

from .spans import escape_controls

# GitHub obeys `::name` at the start of a line and `##[name]` anywhere. Azure and TeamCity have their own.
_START_OF_A_COMMAND = re.compile(r"^([^\S\n]*):(?=:\w)|#(?=#(?:vso|teamcity)?\[)", re.MULTILINE)
_AS_IN_JSON = "\\u{:04x}"
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def without_commands(text: str, escape: str = _AS_IN_JSON) -> str:
    """With the first character of each written by its number. JSON reads back as it was."""
    if "::" not in text and "##" not in text:
        return text
    return _START_OF_A_COMMAND.sub(lambda found: found[0][:-1] + escape.format(ord(found[0][-1])), text)


def workflow_command(kind: str, lines: Iterable[str], properties: Mapping[str, str]) -> str:
    text = "\n".join(map(escape_controls, lines))
    joined = ",".join(
        f"{name}={value.translate(_IN_PROPERTY)}" for name, value in properties.items() if value
    )
    return f"::{kind} {without_commands(joined)}::{without_commands(text).translate(_IN_MESSAGE)}"


class _GuardedStream:
    def __init__(self, stream: TextIO) -> None:
        self.unguarded = stream

    def write(self, text: str) -> int:
        return self.unguarded.write(without_commands(text))

    def __getattr__(self, name: str) -> Any:
        return getattr(self.unguarded, name)


def guarded(stream: TextIO) -> TextIO:
    """A stream through which no command passes."""
    return cast(TextIO, _GuardedStream(unguarded(stream)))


def unguarded(stream: TextIO) -> TextIO:
    """For commands of our own."""
    return stream.unguarded if isinstance(stream, _GuardedStream) else stream
