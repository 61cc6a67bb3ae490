"""Where lines go. A sink hands each line to the operating system at once, and never raises."""

from __future__ import annotations

import os
import stat
import sys
import threading
from contextlib import ExitStack, suppress
from time import monotonic

from .encode import MARKER
from .keeper import Keeper
from .owners import EventOwners
from .sigterm import on_sigterm
from .warning import warn

# A launch script or another rank may write these before the run's own process opens the file.
_PRELUDE_KEYS = (b'"cache_clear"', b'"init_start"')
_MOST_BYTES_SEARCHED = 16 << 20
_SECONDS_BETWEEN_LOOKS = 0.001  # at a file's path, so that a burst of events pays for one

# Re-entrant, because a signal handler may log in the middle of a write.
_console_lock = threading.RLock()


def _renew_console_lock() -> None:
    global _console_lock
    _console_lock = threading.RLock()


if hasattr(os, "register_at_fork"):
    # A child forked between another thread's write and flush would print that line again.
    # The lambdas look the lock up each time, because a child has a new one.
    os.register_at_fork(
        before=lambda: _console_lock.acquire(),
        after_in_parent=lambda: _console_lock.release(),
        after_in_child=_renew_console_lock,
    )


class Console:
    """Standard output, whatever ``sys.stdout`` is at the time."""

    def __init__(self) -> None:
        self._has_warned = False

    def write(self, data: bytes) -> None:
        stream = sys.stdout
        try:
            with _console_lock:
                if sys.stdout is not sys.__stdout__:
                    stream.write(data.decode())
                    stream.flush()
                    return
                # Writing past Python's buffer is faster, and safe in a signal handler.
                with suppress(RuntimeError):  # the signal interrupted a print()
                    stream.flush()
                while (written := os.write(1, data)) < len(data):
                    data = data[written:]
        except (OSError, ValueError, AttributeError) as error:
            if not self._has_warned:
                self._has_warned = True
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
        self._stat = os.fstat(self._file.fileno())
        self._printed = 0  # how many lines of the backlog have gone to standard error
        self._sigterm_guard: ExitStack | None = None
        self.is_stdout = self._share_with_stdout()
        self._is_readable = stat.S_ISREG(self._stat.st_mode) and os.access(self.path, os.R_OK)
        self._keeper = Keeper(self.path, self._file.fileno()) if self._is_readable else None
        self._next_look = 0.0

    def _share_with_stdout(self) -> bool:
        """After ``> log``, write through the shell's descriptor: two offsets would overwrite each other."""
        try:
            stdout = sys.stdout.fileno()
            if not os.path.samestat(self._stat, os.fstat(stdout)):
                return False
        except (OSError, ValueError, AttributeError):
            return False
        os.dup2(stdout, self._file.fileno(), inheritable=False)
        return True

    def is_same(self, other: File) -> bool:
        return os.path.sameopenfile(self._file.fileno(), other._file.fileno())

    def prepare_to_append(self, *, warn_of_earlier_run: bool) -> None:
        """End a line that a killed writer left unfinished, and say if the file already holds a run."""
        size = self._stat.st_size
        if size == 0 or not self._is_readable:
            return
        lines = []
        with open(self.path, "rb") as earlier:
            if warn_of_earlier_run:
                lines = earlier.read(_MOST_BYTES_SEARCHED).splitlines()
            earlier.seek(size - 1)
            if earlier.read(1) != b"\n":
                self.write(b"\n")
        if _holds_a_run(lines):
            warn(
                f"{self.path} already holds events, and new ones are appended. A log with two runs fails "
                "the check: give each run a file of its own"
            )

    def write(self, data: bytes) -> None:
        if self._backlog:
            self._backlog.append((os.getpid(), data))
            self._write_backlog()
        else:
            try:
                while (written := self._file.write(data)) < len(data):
                    data = data[written:]
            except ValueError:  # another thread has just closed the log
                return
            except OSError as error:
                self._begin_backlog(data, error)
        if monotonic() > self._next_look and self._keeper:
            self._keeper.look()
            self._next_look = monotonic() + _SECONDS_BETWEEN_LOOKS

    def _begin_backlog(self, data: bytes, error: OSError) -> None:
        self._backlog.append((os.getpid(), data))
        if self._sigterm_guard is None:
            self._sigterm_guard = ExitStack()
            self._sigterm_guard.enter_context(on_sigterm(self.flush))
        warn(f"cannot write to {self.path}: {error.strerror}. Events wait in memory until it works")

    def _forget_parents_backlog(self) -> None:
        """After a fork, the parent writes its own lines."""
        pid = os.getpid()
        if not self._backlog:
            return
        first_owner, _ = self._backlog[0]
        if first_owner != pid:
            self._backlog = [(owner, data) for owner, data in self._backlog if owner == pid]
            self._backlog_lock = threading.RLock()
            self._printed = 0

    def _write_backlog(self) -> None:
        self._forget_parents_backlog()
        with self._backlog_lock:
            while self._backlog:
                owner, data = self._backlog[0]
                try:
                    written = self._file.write(data)
                except (OSError, ValueError):
                    return
                # Slices, because a signal handler that logs may have emptied the backlog meanwhile.
                if written < len(data):
                    self._backlog[:1] = [(owner, data[written:])]
                else:
                    del self._backlog[:1]
                    self._printed = max(self._printed - 1, 0)

    def flush(self) -> None:
        """Try the backlog a last time, and print what is still unwritten where it can be recovered."""
        self._write_backlog()
        if self._keeper:
            self._keeper.look_a_last_time()
        # The backlog stays, since a script may survive SIGTERM until there is room.
        unwritten = self._backlog[self._printed :]
        self._printed += len(unwritten)
        if unwritten:
            warn(
                f"{self.path} is incomplete: it lacks {len(unwritten)} events, which follow on standard error"
            )
            try:
                sys.stderr.write(b"".join(data for _, data in unwritten).decode(errors="replace"))
                sys.stderr.flush()
            except (OSError, ValueError, AttributeError):  # it may be closed, or on the same full disk
                return

    def close(self) -> None:
        self.flush()
        if self._sigterm_guard:
            self._sigterm_guard.close()
        if self._keeper:
            self._keeper.close()
        try:
            self._file.close()
        except OSError as error:  # network file systems report a full disk only now
            warn(f"{self.path} may be incomplete: {error.strerror}")


class RunFile(File):
    """The file of one run, which takes no event of another that is open at the same time."""

    def __init__(self, path: str, run: object, owners: EventOwners) -> None:
        super().__init__(path)
        self._run = run
        self._owners = owners

    def write(self, data: bytes) -> None:
        if self._owners.owns_next_event(self._run):
            super().write(data)


def _holds_a_run(lines: list[bytes]) -> bool:
    marker = MARKER.encode()
    events = [line for line in lines if marker in line]
    return not all(_is_prelude(event) for event in events)


def _is_prelude(event: bytes) -> bool:
    return any(key in event for key in _PRELUDE_KEYS)
