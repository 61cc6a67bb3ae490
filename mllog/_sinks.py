"""Where lines go. A sink hands each line to the operating system at once, and never raises."""

from __future__ import annotations

import os
import stat
import sys
import threading

from ._encode import MARKER
from ._warning import warn

# A launch script or another rank may write these before the run's own process opens the file.
_PRELUDE = (b'"cache_clear"', b'"init_start"')
_MOST_BYTES_SEARCHED = 16 << 20

# Re-entrant, because a signal handler may log in the middle of a write.
_console_lock = threading.RLock()


def _renew_console_lock() -> None:
    global _console_lock
    _console_lock = threading.RLock()


if hasattr(os, "register_at_fork"):
    # A child forked between another thread's write and flush would print that line again.
    os.register_at_fork(
        before=lambda: _console_lock.acquire(),
        after_in_parent=lambda: _console_lock.release(),
        after_in_child=_renew_console_lock,
    )


class Console:
    """Standard output, whatever ``sys.stdout`` is at the time."""

    def __init__(self) -> None:
        self._failed = False

    def write(self, data: bytes) -> None:
        stream = sys.stdout
        try:
            with _console_lock:
                if sys.stdout is not sys.__stdout__:
                    stream.write(data.decode())
                    stream.flush()
                    return
                # Writing past Python's buffer is faster, and safe in a signal handler.
                try:  # noqa: SIM105
                    stream.flush()
                except RuntimeError:  # the signal interrupted a print()
                    pass
                while (written := os.write(1, data)) < len(data):
                    data = data[written:]
        except (OSError, ValueError, AttributeError) as error:
            if not self._failed:
                self._failed = True
                warn(f"cannot write events to standard output: {error}")


class File:
    """A log file. Each line is one appending write, so threads and processes cannot mix or overwrite lines.

    What a full disk refuses is kept, and written before the next line once there is room.
    """

    def __init__(self, path: str) -> None:
        self.path = os.path.abspath(path)
        os.makedirs(os.path.dirname(self.path), exist_ok=True)
        self._file = open(self.path, "ab", buffering=0)  # noqa: SIM115
        self._backlog: list[tuple[int, bytes]] = []  # with the process that owes each line
        self._backlog_lock = threading.RLock()
        self._status = os.fstat(self._file.fileno())
        self.is_stdout = self._share_with_stdout()

    def _share_with_stdout(self) -> bool:
        """After ``> log``, write through the shell's descriptor: two offsets would overwrite each other."""
        try:
            stdout = sys.stdout.fileno()
            if not os.path.samestat(self._status, os.fstat(stdout)):
                return False
        except (OSError, ValueError, AttributeError):
            return False
        os.dup2(stdout, self._file.fileno(), inheritable=False)
        return True

    def is_same(self, other: File) -> bool:
        return os.path.samestat(self._status, other._status)

    def prepare_to_append(self, *, warn_of_earlier_run: bool) -> None:
        """End a line that a killed writer left unfinished, and say if the file already holds a run."""
        size = self._status.st_size
        if not (stat.S_ISREG(self._status.st_mode) and size and os.access(self.path, os.R_OK)):
            return
        with open(self.path, "rb") as earlier:
            lines = earlier.read(_MOST_BYTES_SEARCHED).splitlines() if warn_of_earlier_run else []
            earlier.seek(size - 1)
            if earlier.read(1) != b"\n":
                self.write(b"\n")
        marker = MARKER.encode()
        if any(marker in line and not any(key in line for key in _PRELUDE) for line in lines):
            warn(
                f"{self.path} already holds events, and new ones are appended. A log with two runs fails "
                "the check: give each run a file of its own"
            )

    def write(self, data: bytes) -> None:
        if not self._backlog:
            try:
                while (written := self._file.write(data)) < len(data):
                    data = data[written:]
                return
            except ValueError:  # another thread has just closed the log
                return
            except OSError as error:
                self._backlog.append((os.getpid(), data))
                warn(f"cannot write to {self.path}: {error.strerror}. Events wait in memory until it works")
                return
        self._backlog.append((os.getpid(), data))
        self._retry()

    def _retry(self) -> None:
        if self._backlog and self._backlog[0][0] != os.getpid():  # forked: the parent writes its own lines
            self._backlog = [entry for entry in self._backlog if entry[0] == os.getpid()]
            self._backlog_lock = threading.RLock()
        with self._backlog_lock:
            while self._backlog:
                owner, data = self._backlog[0]
                try:
                    written = self._file.write(data)
                except (OSError, ValueError):
                    return
                self._backlog[:1] = [(owner, data[written:])] if written < len(data) else []

    def flush(self) -> None:
        """Try the backlog a last time, and print what is still unwritten where it can be recovered."""
        self._retry()
        unwritten, self._backlog = self._backlog, []
        if unwritten:
            warn(
                f"{self.path} is incomplete: it lacks {len(unwritten)} events, which follow on standard error"
            )
            try:
                sys.stderr.write(b"".join(data for _, data in unwritten).decode(errors="replace"))
            except (OSError, ValueError):  # standard error may be on the same full disk
                return

    def close(self) -> None:
        self.flush()
        try:
            self._file.close()
        except OSError as error:  # network file systems report a full disk only now
            warn(f"{self.path} may be incomplete: {error.strerror}")
