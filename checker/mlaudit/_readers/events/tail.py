"""What is new in a growing file or in a pipe."""

import contextlib
import os
import select
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

from mlaudit._base.errors import MlauditError
from mlaudit._base.files import STANDARD_INPUT

_READ_BYTES = 8 << 20
_COMPARED_BYTES = 4096
_SECONDS_TO_COME_BACK = 2.0  # editors and the logger put a file back in several steps
_SECONDS_FOR_THE_WRITER = 0.005  # to fill a pipe again, so that a job is not held up by the polling
_SECONDS_OF_ONE_READ = 0.25


class ReplacedError(MlauditError):
    """The file no longer continues what was read of it."""


class Tail(Protocol):
    has_ended: bool

    def read(self) -> Iterator[bytes]: ...

    def seconds_since_written(self) -> float: ...


class FileTail:
    """The file need not exist yet. A copy may take its place, as when the logger restores it."""

    has_ended = False

    def __init__(self, file: Path) -> None:
        self._file = file
        self._position = 0
        self._last_read = b""
        self._missing_since: float | None = None

    def read(self) -> Iterator[bytes]:
        try:
            stream = self._file.open("rb")
        except FileNotFoundError:
            if self._position:
                self._wait_for_it("deleted or moved")
            return
        with stream:
            stream.seek(self._position - len(self._last_read))
            if stream.read(len(self._last_read)) != self._last_read:
                self._wait_for_it("replaced or cut")
                return
            self._missing_since = None
            while new := stream.read(_READ_BYTES):
                self._position += len(new)
                self._last_read = (self._last_read + new[-_COMPARED_BYTES:])[-_COMPARED_BYTES:]
                yield new

    def seconds_since_written(self) -> float:
        return time.time() - self._file.stat().st_mtime

    def _wait_for_it(self, mishap: str) -> None:
        self._missing_since = self._missing_since or time.monotonic()
        if time.monotonic() - self._missing_since > _SECONDS_TO_COME_BACK:
            raise ReplacedError(f"{self._file} was {mishap} while it was being watched")


class PipeTail:
    def __init__(self, pipe: Path, cleanup: contextlib.ExitStack) -> None:
        self.has_ended = False
        self._written_at = time.monotonic()
        # Without O_NONBLOCK, opening would wait for a writer, and no timeout could end that.
        self._descriptor = os.dup(0) if pipe == STANDARD_INPUT else os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
        cleanup.callback(os.close, self._descriptor)

    def read(self) -> Iterator[bytes]:
        until = time.monotonic() + _SECONDS_OF_ONE_READ
        while time.monotonic() < until and not self.has_ended and self._is_ready():
            new = os.read(self._descriptor, _READ_BYTES)
            self.has_ended = not new
            self._written_at = time.monotonic()
            yield new

    def seconds_since_written(self) -> float:
        return float("inf") if self.has_ended else time.monotonic() - self._written_at

    def drain(self) -> None:
        """Leaves a reader behind, or the job's next line would kill it."""
        if not self.has_ended and not os.isatty(self._descriptor):
            os.set_blocking(self._descriptor, True)
            subprocess.Popen(
                ["cat"], stdin=self._descriptor, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
            )

    def _is_ready(self) -> bool:
        readable, _, _ = select.select([self._descriptor], [], [], _SECONDS_FOR_THE_WRITER)
        return bool(readable)
