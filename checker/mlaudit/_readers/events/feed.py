"""The events of a watched launch so far, and a file that holds just that launch."""

import contextlib
import io
import itertools
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, Literal, TypeAlias

from mlaudit._base.files import is_pipe
from mlaudit._model.event import MAX_EVENT_BYTES, UNREADABLE, Event
from mlaudit._rules.spec import DEFAULT_LOG_FORMAT

from .formats import detect_log_format
from .log import event_log
from .parser import LineParser
from .tail import FileTail, PipeTail, ReplacedError, Tail

_JUST_LAUNCHED_MS = 10_000  # a job that was started together with the watcher may have been quicker
_IDLE_SECONDS = 60

# Of the launches that a log already holds: only one that has just begun, one that is unfinished, or all.
Wanted: TypeAlias = Literal["new", "unfinished", "all"]


class Feed:
    """Without a `log_format`, the log has to show it. Launches before the wanted one are passed over."""

    def __init__(
        self, log: Path, log_format: str | None, cleanup: contextlib.ExitStack, wanted: Wanted
    ) -> None:
        self.log_format = log_format
        self.grown_at = time.monotonic()
        self.has_events = False
        self.tail: Tail = PipeTail(log, cleanup) if is_pipe(log) else FileTail(log)
        exists = log.is_file() and not is_pipe(log)
        to_skip = _size_of_earlier_launches(log, wanted) if exists else 0
        self._was_idle = exists and self.tail.seconds_since_written() > _IDLE_SECONDS
        self._polls_with_growth = 0
        self.skips_a_launch = to_skip > 0
        self._bytes_to_skip = to_skip
        self._next_line = 1
        self._unfinished = b""
        self._parser = LineParser(log_format or DEFAULT_LOG_FORMAT)
        self._copy: BinaryIO | None = None
        self.file = log
        if to_skip or is_pipe(log):
            folder = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="mlaudit-"))
            self.file = Path(folder, log.name)
            self._copy = cleanup.enter_context(self.file.open("wb", buffering=0))

    @property
    def is_left_from_earlier(self) -> bool:
        """Whether all that was read is of a job before the watched one, which may yet replace the file."""
        is_still_idle = self._was_idle and self._polls_with_growth <= 1
        return is_still_idle or (self.skips_a_launch and not self.has_events)

    @property
    def is_unreadable(self) -> bool:
        """Whether all that has come so far is in a form that cannot be read."""
        return self._parser.may_hide_events()

    def leave(self) -> None:
        """Lets the job go on writing."""
        if isinstance(self.tail, PipeTail):
            self.tail.drain()

    def poll(self) -> Iterator[Event]:
        """One by one, because a log may be huge before it is first looked at."""
        has_grown = False
        for new in self.tail.read():
            has_grown = has_grown or bool(new)
            yield from self._take(self._without_skipped(new))
        if self._bytes_to_skip:
            raise ReplacedError("it was replaced before it was read")
        if has_grown:
            self.grown_at = time.monotonic()
            self._polls_with_growth += 1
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
        events = LineParser(log_format).events(line) if log_format else []
        if not events or any(event.key == UNREADABLE for event in events):
            return []
        self._unfinished = b""
        return self._events(line)

    def _events(self, text: bytes) -> list[Event]:
        if self.log_format is None and (detected := detect_log_format(io.BytesIO(text))):
            self.log_format = detected
            self._parser = LineParser(detected, first_line=self._next_line)
        self._next_line += text.count(b"\n")
        events = self._parser.events(text)
        self.has_events = self.has_events or bool(events)
        return events


def _size_of_earlier_launches(file: Path, wanted: Wanted) -> int:
    log = event_log(file)
    launches = log.launches()
    if wanted == "new" and log.seen.may_hide_events():
        return log.seen.bytes_read
    if not launches or wanted == "all":
        return 0
    last = launches[-1]
    is_old = abs(1000 * time.time() - (last.began_ms or 0)) > _JUST_LAUNCHED_MS
    if last.has_stopped or (wanted == "new" and is_old):
        return log.seen.bytes_read
    with file.open("rb") as stream:
        return sum(map(len, itertools.islice(stream, last.first_line - 1)))
