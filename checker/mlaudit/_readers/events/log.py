"""A finished log of events, and all that can be asked of its file."""

import hashlib
import itertools
import re
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from mlaudit._base.files import open_unpacked
from mlaudit._model.event import Event
from mlaudit._rules.conventions import conventions
from mlaudit._rules.spec import DEFAULT_LOG_FORMAT

from .formats import FORMATS, detect_log_format
from .launches import Launch, find_launches
from .parser import LineParser

_PIECE_BYTES = 1 << 20
_START_OF_AN_EVENT = re.compile(rb":::MLLOG \s*\{|:::MLL \d|:::MLPv0\.5\.0 \w+ \d")


class EventLog:
    """Each pass reads the file anew, in bounded memory, and may raise OSError."""

    def __init__(self, file: Path, log_format: str | None) -> None:
        """`log_format` is None for a file that shows none."""
        self.file = file
        self.has_marker = log_format is not None
        self.log_format = log_format or DEFAULT_LOG_FORMAT
        self.line_format = FORMATS[self.log_format]
        self.seen = LineParser(self.log_format)  # what the latest pass found beside the events

    def batches(self) -> Iterator[list[Event]]:
        self.seen = LineParser(self.log_format)
        with open_unpacked(self.file) as stream:
            yield from self.seen.batches(stream)

    def events(self) -> Iterator[Event]:
        return itertools.chain.from_iterable(self.batches())

    def launches(self) -> list[Launch]:
        return find_launches(self.events())

    def mentions_early(self, key: str) -> bool:
        """Much quicker than looking through the events."""
        with open_unpacked(self.file) as stream:
            return key.encode() in stream.read(_PIECE_BYTES)

    def has_other_output(self) -> bool:
        """Beside its events and the launcher's lines. Most logs show that within a few lines."""
        from_launcher = re.compile(conventions().launcher_lines.encode())
        with open_unpacked(self.file) as stream:
            lines = iter(lambda: stream.readline(_PIECE_BYTES), b"")
            return any(b":::" not in line and not from_launcher.search(line) for line in lines)

    def digest(self) -> bytes:
        digest = hashlib.sha256()
        with open_unpacked(self.file) as stream:
            while piece := stream.read(_PIECE_BYTES):
                digest.update(piece)
        return digest.digest()

    def copy_to(self, file: Path) -> None:
        """Uncompressed."""
        with open_unpacked(self.file) as stream, file.open("wb") as copy:
            shutil.copyfileobj(stream, copy)

    def split(self, launches: Sequence[Launch], files: Sequence[Path]) -> list["EventLog"]:
        """Writes each launch to a file of its own."""
        lengths = [later.first_line - earlier.first_line for earlier, later in itertools.pairwise(launches)]
        with open_unpacked(self.file) as stream:
            for file, length in itertools.zip_longest(files, lengths):  # the last takes the rest
                with file.open("wb") as piece:
                    piece.writelines(itertools.islice(stream, length))
        return [EventLog(file, self.log_format) for file in files]


def event_log(file: Path) -> EventLog:
    """In the format that the file shows. Raises OSError."""
    with open_unpacked(file) as stream:
        return EventLog(file, detect_log_format(stream))


def quotes_an_event(text: bytes) -> bool:
    return _START_OF_AN_EVENT.search(text) is not None
