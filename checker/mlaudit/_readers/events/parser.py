"""Finds the events in a log, in one pass and in bounded memory."""

import contextlib
import io
import itertools
import re
from collections.abc import Iterator
from typing import BinaryIO

import msgspec

from mlaudit._model.event import MAX_EVENT_BYTES, UNREADABLE, Event, unreadable_event

from .formats import FORMATS, LASTING_CAUSES, SHALLOW_BYTES, LineFormat
from .launcher import IN_EVERY_STAMP, LauncherStamps
from .secrets import LogSecrets

_CHUNK_BYTES = 1 << 20
_HEAD_BYTES = 1 << 20  # that are kept, to say why a log has no events
_MARKERS_IN_A_VALUE = 64
_MOST_UNREADABLE_ON_A_LINE = 100
_COLOUR = re.compile(r"\x1b\[[0-9;]{0,40}[mK]")
_decode = msgspec.json.Decoder(Event).decode

COMPRESSED_STREAMS = {
    b"\x1f\x8b": "compressed with gzip",
    b"BZh": "compressed with bzip2",
    b"\xfd7zXZ": "compressed with xz",
    b"\x28\xb5\x2f\xfd": "compressed with zstd",
}
_ZIP = b"PK\x03\x04"  # as checkpoints and workbooks are too
_OTHER_CONTENT = {
    **COMPRESSED_STREAMS,
    _ZIP: "compressed as a zip archive",
    b"\xff\xfe": "saved as UTF-16",
    b"\xfe\xff": "saved as UTF-16",
    b"version https://git-lfs": "a Git LFS pointer, not the log itself",
}


class LineParser:
    """Turns successive pieces of a log into events with their line numbers, and without secrets."""

    def __init__(self, log_format: str, first_line: int = 1) -> None:
        self._format = FORMATS[log_format]
        self._next_line = first_line
        self._head = b""
        self._last: Event | None = None
        self._has_readable = False
        self.bytes_read = 0
        self.stamps = LauncherStamps()
        self.secrets = LogSecrets()

    def batches(self, file: BinaryIO) -> Iterator[list[Event]]:
        marker = self._format.marker
        carried = b""
        while chunk := file.read(_CHUNK_BYTES):
            rest_of_line = b"" if chunk.endswith(b"\n") else file.readline(MAX_EVENT_BYTES)
            chunk = carried + chunk + rest_of_line
            carried = b""
            if len(rest_of_line) == MAX_EVENT_BYTES and not rest_of_line.endswith(b"\n"):
                # A line without end: hold back the event, or the marker, that may be unfinished.
                cut = chunk.rfind(marker, -MAX_EVENT_BYTES)
                if cut < 0:
                    cut = len(chunk) - len(marker)
                chunk, carried = chunk[:cut], chunk[cut:]
            yield self.events(chunk)
        if carried:
            yield self.events(carried)

    def events(self, chunk: bytes) -> list[Event]:
        """The events of the next piece, which must not end inside one."""
        self.bytes_read += len(chunk)
        self._head += chunk[: _HEAD_BYTES - len(self._head)]
        marker = self._format.marker
        found = []
        # A short line of plain JSON breaks no limit, so it can be decoded in one call.
        quick_below = SHALLOW_BYTES if self._format.is_json else 0
        # Every marker and stamp has it. Looking for this one byte first saves a round 9%.
        letter = ord("M")
        number = self._next_line
        for number, line in enumerate(io.BytesIO(chunk), self._next_line):
            if letter not in line:
                continue
            _, marked, rest = line.partition(marker)
            if not marked:
                if line.find(IN_EVERY_STAMP) >= 0:  # `in` first tries bytes as a number
                    self.stamps.read(line, number)
                continue
            if len(rest) < quick_below:
                try:
                    event = _decode(rest)
                except (ValueError, RecursionError):
                    pass
                else:
                    event.line = number
                    event.raw = rest
                    found.append(event)
                    continue
            found += _events_of_line(rest, number, self._format)
        self.secrets.mask(chunk, self._next_line, found)
        self._next_line = number + 1 if chunk.endswith(b"\n") else number
        self._count_columns_on(found)
        self._has_readable = self._has_readable or any(event.key != UNREADABLE for event in found)
        return found

    def _count_columns_on(self, found: list[Event]) -> None:
        """A line that comes in several pieces keeps its events in order."""
        if last := self._last:
            for event in itertools.takewhile(lambda event: event.line == last.line, found):
                event.column += last.column + 1
        if found:
            self._last = found[-1]

    def may_hide_events(self) -> bool:
        """Whether what was read may be a log in a form that cannot be read."""
        if self._has_readable:
            return False
        if self._last:
            return self._last.value in LASTING_CAUSES
        return self._other_content() is not None and not self._head.startswith(_ZIP)

    def _other_content(self) -> str | None:
        for magic, content in _OTHER_CONTENT.items():
            if self._head.startswith(magic):
                return content
        if self._format.marker.decode().encode("utf-16-le")[:-1] in self._head:
            return "saved as UTF-16"
        return None

    def why_no_events(self) -> str:
        head = self._head
        if self._last:
            return f"an event cannot be read, nor can any other: {self._last.value}"
        if not head.strip():
            return "the file is empty"
        if content := self._other_content():
            return f"the file is {content}"
        marker = self._format.marker.decode()
        for other in FORMATS.values():
            if other.marker in head:
                return (
                    f"its events start with {other.marker.decode()}as in another round, not {marker.strip()}"
                )
        return f"no line holds {marker.strip()}"


def _events_of_line(after_marker: bytes, number: int, line_format: LineFormat) -> Iterator[Event]:
    """The careful way, for colours, trailing text, NaN, several events, and whatever is broken."""
    marker = line_format.marker.decode()
    pieces = _COLOUR.sub("", after_marker.decode(errors="replace")).split(marker)
    index = 0
    failures = 0
    while index < len(pieces):
        if not pieces[index].strip() and index + 1 < len(pieces):  # a log handler that adds the marker again
            index += 1
            continue
        events, used = _parse_pieces(pieces[index : index + _MARKERS_IN_A_VALUE], line_format)
        if not used:
            failures += 1
            if failures > _MOST_UNREADABLE_ON_A_LINE:
                return
            used = 1
        raw = marker.join(pieces[index : index + used]).encode()
        for event in events:
            event.line = number
            event.column = index
            event.raw = raw
            yield event
        index += used


def _parse_pieces(pieces: list[str], line_format: LineFormat) -> tuple[list[Event], int]:
    """The events that start with the first piece, and how many pieces they take: 0 if none can be read."""
    text = pieces[0]
    try:
        return list(line_format.parse(text)), 1
    except ValueError as error:
        reason = str(error)
    # The next markers may be inside one of this event's strings.
    for used, piece in enumerate(pieces[1:], 2):
        if len(text) > MAX_EVENT_BYTES:
            break
        text += line_format.marker.decode() + piece
        with contextlib.suppress(ValueError):
            return list(line_format.parse(text)), used
    return [unreadable_event(reason)], 0
