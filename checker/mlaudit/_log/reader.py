"""Finds the events in a log, in one pass and in bounded memory."""

import io
import re
from collections.abc import Iterator
from typing import BinaryIO

import msgspec

from .event import MAX_EVENT_BYTES, MAX_NESTING, Event, unreadable
from .formats import FORMATS, LineFormat

_CHUNK_BYTES = 1 << 20
_SHORT_EVENT_BYTES = 2 * MAX_NESTING  # too short to break any limit
_MARKERS_IN_A_VALUE = 64
_MOST_UNREADABLE_ON_A_LINE = 100
_COLOUR = re.compile(r"\x1b\[[0-9;]{0,40}[mK]")
_decode = msgspec.json.Decoder(Event).decode

_OTHER_CONTENT = {
    b"\x1f\x8b": "compressed with gzip",
    b"BZh": "compressed with bzip2",
    b"\xfd7zXZ": "compressed with xz",
    b"\x28\xb5\x2f\xfd": "compressed with zstd",
    b"PK\x03\x04": "compressed as a zip archive",
    b"\xff\xfe": "saved as UTF-16",
    b"\xfe\xff": "saved as UTF-16",
    b"version https://git-lfs": "a Git LFS pointer, not the log itself",
}


class LogReader:
    """Turns successive pieces of a log into events with their line numbers."""

    def __init__(self, log_format: str) -> None:
        self._format = FORMATS[log_format]
        self._is_json = log_format == "mllog"
        self._next_line = 1
        self._head = b""

    def batches(self, file: BinaryIO) -> Iterator[list[Event]]:
        marker, carried = self._format.marker, b""
        while chunk := file.read(_CHUNK_BYTES):
            rest = b"" if chunk.endswith(b"\n") else file.readline(MAX_EVENT_BYTES)
            chunk, carried = carried + chunk + rest, b""
            if len(rest) == MAX_EVENT_BYTES and not rest.endswith(b"\n"):
                # A line without end: hold back the event, or the marker, that may be unfinished.
                cut = chunk.rfind(marker, -MAX_EVENT_BYTES)
                cut = cut if cut >= 0 else len(chunk) - len(marker)
                chunk, carried = chunk[:cut], chunk[cut:]
            yield self.events(chunk)
        if carried:
            yield self.events(carried)

    def events(self, chunk: bytes) -> list[Event]:
        """The events of the next piece, which must not end inside one."""
        self._head = self._head or chunk
        marker, found = self._format.marker, []
        longest = _SHORT_EVENT_BYTES if self._is_json else 0
        letter = marker[-2]  # looking for one byte is so much quicker that it pays to do it first
        number = self._next_line
        for number, line in enumerate(io.BytesIO(chunk), self._next_line):
            if letter not in line:
                continue
            _, marked, rest = line.partition(marker)
            if not marked:
                continue
            if len(rest) < longest:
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
        self._next_line = number + chunk.endswith(b"\n")
        return found

    def why_no_events(self) -> str:
        head = self._head
        if not head.strip():
            return "the file is empty"
        for magic, content in _OTHER_CONTENT.items():
            if head.startswith(magic):
                return f"the file is {content}"
        marker = self._format.marker.decode()
        if marker.encode("utf-16-le")[:-1] in head:
            return "the file is saved as UTF-16"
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
    index = failures = 0
    while index < len(pieces):
        text = pieces[index]
        if not text.strip() and index + 1 < len(pieces):  # a log handler that adds the marker once more
            index += 1
            continue
        try:
            events = list(line_format.parse(text))
        except ValueError as error:
            events = [unreadable(str(error))]
            failures += 1
            if failures > _MOST_UNREADABLE_ON_A_LINE:
                return
            # The next markers may be inside one of this event's strings.
            joined = text
            for extra, piece in enumerate(pieces[index + 1 : index + _MARKERS_IN_A_VALUE], 1):
                if len(joined) > MAX_EVENT_BYTES:
                    break
                joined += marker + piece
                try:
                    events, text = list(line_format.parse(joined)), joined
                except ValueError:
                    continue
                index, failures = index + extra, failures - 1
                break
        for event in events:
            event.line, event.column, event.raw = number, index, text.encode()
            yield event
        index += 1
