"""Turns YAML into a document.

The data is built from the parser's events because PyYAML's own constructor reads `1e-8` as text and `no` as
false, keeps the last of two equal keys silently, and sets no limit on aliases or nesting.
"""

import json
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml
from msgspec import Struct

from mlaudit._base.errors import RuleFileError

from .document import MAX_DEPTH, MAX_ENTRIES, Document, Place

_WORDS = {
    "": None,
    "~": None,
    "null": None,
    "true": True,
    "false": False,
    ".inf": math.inf,
    "-.inf": -math.inf,
}
_NUMBER = re.compile(
    r"[-+]?(?:(?P<integer>\d(?:_?\d){0,99})|(?:\d{1,99}\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)", re.ASCII
)
# JSON writes an emoji like this, which YAML does not allow.
_SURROGATE_PAIR = re.compile(rb"(?<!\\)\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}")
# What the parser's own message does not name, and an editor does not show.
_SLIPS = {
    rb"(?m)^ *\t": "indent with spaces, not tabs",
    rb"(?m)(^ *|:)\xc2\xa0": "it has a no-break space where a plain one belongs",
    rb"(?m)^```": "remove the lines of ``` around it",
}
_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def parse_document(path: Path, content: bytes, expected: str) -> Document:
    language = "JSON" if path.suffix.lower() == ".json" else "YAML"
    if language == "JSON":
        content = _SURROGATE_PAIR.sub(lambda pair: json.loads(b'"%s"' % pair[0]).encode(), content)
    try:
        return _Builder(path, yaml.parse(content, _Loader)).document(expected)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        slips = (advice for slip, advice in _SLIPS.items() if language == "YAML" and re.search(slip, content))
        hint = "".join(f"; {advice}" for advice in slips)
        raise RuleFileError(f"{path}:{line}: not valid {language}: {error.problem}{hint}") from None
    except (yaml.YAMLError, UnicodeError) as error:
        raise RuleFileError(f"{path}: not UTF-8 text: {str(error).splitlines()[0]}") from None


def parse_value(text: str) -> Any:
    """One that was typed on a command line: a number, a switch, a list in brackets, or text."""
    if not text.startswith(("[", '"', "'")):
        return _scalar(text)
    try:
        return (
            _Builder(Path(text), yaml.parse(f"value: {text}", _Loader))
            .document("not one value")
            .data["value"]
        )
    except (yaml.YAMLError, UnicodeError):
        raise RuleFileError(f"{text} is not a list such as [1, 2], or text in quotes") from None


class _Anchored(Struct, frozen=True):
    value: Any
    entries: int
    height: int  # how many levels lie below it


class _Builder:
    def __init__(self, path: Path, events: Iterator[Any]) -> None:
        self._events = events
        self._document = Document(path, {}, {(): 1})
        self._anchors: dict[str, _Anchored] = {}
        self._entries = 0
        self._deepest = 0

    def document(self, expected: str) -> Document:
        documents = []
        for event in self._events:
            if isinstance(event, yaml.DocumentStartEvent):
                data = self._value(next(self._events), ())
                if data is not None:
                    documents.append(data)
        if len(documents) != 1 or not isinstance(documents[0], dict):
            raise self._document.error((), expected)
        return self._document._replace(data=documents[0])

    def _value(self, event: Any, place: Place) -> Any:
        self._document.lines.setdefault(place, _line(event))
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise self._document.error(place, f"no anchor &{event.anchor} ends before this alias")
            anchored = self._anchors[event.anchor]
            self._count(place, anchored.entries, depth=len(place) + anchored.height)
            return anchored.value
        entries_before = self._entries
        deepest_before = self._deepest
        self._deepest = 0
        self._count(place, 1, depth=len(place))
        if isinstance(event, yaml.ScalarEvent):
            is_quoted = event.style or event.tag
            value = event.value if is_quoted else _scalar(event.value)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._value(item, (*place, index)) for index, item in enumerate(self._children())]
        else:
            value = self._map(place)
        if event.anchor:
            entries = self._entries - entries_before
            self._anchors[event.anchor] = _Anchored(value, entries, height=self._deepest - len(place))
        self._deepest = max(self._deepest, deepest_before)
        return value

    def _map(self, place: Place) -> dict[str, Any]:
        entries: dict[str, Any] = {}
        lines = self._document.lines
        for event in self._children():
            if not isinstance(event, yaml.ScalarEvent):
                raise self._document.error(place, "a key must be a name; quote text that starts with { or [")
            key = event.value
            earlier = lines.get((*place, key))
            lines[(*place, key)] = _line(event)
            if key in entries:
                raise self._document.error((*place, key), f"given twice, first on line {earlier}")
            entries[key] = self._value(next(self._events), (*place, key))
        if isinstance(entries.get("<<"), dict):  # YAML's merge key
            merged_in = entries.pop("<<")
            return {**merged_in, **entries}
        return entries

    def _children(self) -> Iterator[Any]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _count(self, place: Place, entries: int, depth: int) -> None:
        self._entries += entries
        self._deepest = max(self._deepest, depth)
        if self._entries > MAX_ENTRIES:
            raise self._document.error(
                place, f"over the limit of {MAX_ENTRIES} entries, counting aliases in full"
            )
        if depth > MAX_DEPTH:
            raise self._document.error(place, f"nested deeper than the limit of {MAX_DEPTH} levels")


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1


def _scalar(text: str) -> Any:
    if number := _NUMBER.fullmatch(text):
        return int(text) if number["integer"] else float(text)
    return _WORDS.get(text.lower(), text)
