"""The events of a watched launch so far, and a file that holds just that launch."""

import contextlib
import io
import itertools
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from mlaudit._check.sources import is_pipe
from mlaudit._families.mlperf.formats import detect_log_format
from mlaudit._families.mlperf.launches import find_launches
from mlaudit._families.mlperf.reader import LogReader
from mlaudit._model.event import MAX_EVENT_BYTES, UNREADABLE, Event
from mlaudit._rules.spec import DEFAULT_LOG_FORMAT

from .tail import FileTail, PipeTail, ReplacedError, Tail

_JUST_LAUNCHED_MS = 10_000  # a job that was started together with the watcher may have been quicker


class Feed:
    """Without a `log_format`, the log has to show it. With `only_new`, earlier launches are passed over."""

    def __init__(
        self, log: Path, log_format: str | None, cleanup: contextlib.ExitStack, *, only_new: bool
    ) -> None:
        self._log = log
        self._cleanup = cleanup
        self.log_format = log_format
        self.grown_at = time.monotonic()
        self.has_events = False
        self._only_new = only_new
        self.tail: Tail = PipeTail(log, cleanup) if is_pipe(log) else FileTail(log)
        self._begin(_size_of_earlier_launches(log) if only_new and log.is_file() and not is_pipe(log) else 0)

    def _begin(self, to_skip: int) -> None:
        self.skips_a_launch = to_skip > 0
        self._bytes_to_skip = to_skip
        self._next_line = 1
        self._unfinished = b""
        self._reader: LogReader | None = None
        self._copy: BinaryIO | None = None
        self.file = self._log
        if to_skip or is_pipe(self._log):
            folder = self._cleanup.enter_context(tempfile.TemporaryDirectory(prefix="mlaudit-"))
            self.file = Path(folder, self._log.name)
            self._copy = self._cleanup.enter_context(self.file.open("wb", buffering=0))

    def poll(self) -> Iterator[Event]:
        """One by one, because a log may be huge before it is first looked at."""
        has_grown = False
        try:
            for new in self.tail.read():
                has_grown = has_grown or bool(new)
                yield from self._take(self._without_skipped(new))
        except ReplacedError:
            if not self._only_new or self.has_events:
                raise
            self.tail = FileTail(self._log)  # the new launch has a new file
            self._begin(0)
        if has_grown:
            self.grown_at = time.monotonic()
        else:
            yield from self._take_whole_last_line()

    def _without_skipped(self, new: bytes) -> bytes:
        """Skipped lines are left empty, so that the others keep their numbers."""
        skipped, rest = new[: self._bytes_to_skip], new[self._bytes_to_skip :]
        self._bytes_to_skip -= len(skipped)
        return b"\n" * skipped.count(b"\n") + rest

    def _take(self, new: bytes) -> list[Event]:
        if self._copy:
            self._copy.write(new)
        text = self._unfinished + new
        end = max(text.rfind(b"\n"), text.rfind(b"\r")) + 1
        if len(text) - end > MAX_EVENT_BYTES:
            end = len(text)
        self._unfinished = text[end:]
        return self._events(text[:end])

    def _take_whole_last_line(self) -> list[Event]:
        """A line that lacks only its newline."""
        line = self._unfinished
        log_format = self.log_format or detect_log_format(io.BytesIO(line))
        events = LogReader(log_format).events(line) if log_format else []
        if not events or any(event.key == UNREADABLE for event in events):
            return []
        self._unfinished = b""
        return self._events(line)

    def _events(self, text: bytes) -> list[Event]:
        self.log_format = self.log_format or detect_log_format(io.BytesIO(text))
        if self._reader is None and self.log_format:
            self._reader = LogReader(self.log_format, first_line=self._next_line)
        self._next_line += text.count(b"\n")
        events = self._reader.events(text) if self._reader else []
        self.has_events = self.has_events or bool(events)
        return events


def _size_of_earlier_launches(log: Path) -> int:
    with log.open("rb") as stream:
        launches = find_launches(LogReader(DEFAULT_LOG_FORMAT).each_event(stream))
        if not launches:
            return 0
        last = launches[-1]
        if last.has_stopped or abs(1000 * time.time() - (last.began_ms or 0)) > _JUST_LAUNCHED_MS:
            return stream.tell()
        stream.seek(0)
        return sum(map(len, itertools.islice(stream, last.first_line - 1)))
