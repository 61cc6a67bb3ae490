"""Puts a log back that was deleted or replaced while it was open. Its descriptor still has every line."""

import os
import threading

from .encode import MARKER
from .warning import warn

_MARKER = MARKER.encode()


class Keeper:
    """Watches the path of a regular file, which its owner appends to through ``descriptor``."""

    def __init__(self, path: str, descriptor: int) -> None:
        self._path = path
        self._descriptor = descriptor
        self._reader = open(path, "rb", buffering=0)  # noqa: SIM115
        self._least_size = 0
        self._is_watching = True
        self._looking = threading.Lock()

    def look(self) -> None:
        # Never waits: the lock's holder may be the code that a signal handler interrupted.
        if not self._is_watching or not self._looking.acquire(blocking=False):
            return
        try:
            self._look()
        except (OSError, ValueError) as error:
            if self._is_watching:  # else another thread has just closed the log
                self._is_watching = False
                warn(f"{self._path} was deleted or replaced, and cannot be restored: {error}")
        finally:
            self._looking.release()

    def look_a_last_time(self) -> None:
        """A log that was deleted after its last event is meant to be gone."""
        try:
            own = os.fstat(self._descriptor)
        except OSError:
            return
        if own.st_mtime_ns >= own.st_ctime_ns:
            self.look()

    def close(self) -> None:
        self._is_watching = False
        self._reader.close()

    def _look(self) -> None:
        path = self._path
        own = os.fstat(self._descriptor)
        at_path = _status_of(path)
        if at_path and os.path.samestat(at_path, own):
            if own.st_size < self._least_size:
                warn(f"{path} was cut while it was being written, and has lost its earlier events")
            self._least_size = own.st_size
        elif at_path and not self._is_another_log():
            self._restore(path)
            warn(f"{path} was replaced while it was being written. The new file gets every event")
        elif own.st_nlink and not self._is_kept_by_nfs(own):
            self._is_watching = False
            warn(f"{path} was moved while it was being written. Events still go to the moved file")
        elif at_path:
            self._restore(f"{path}.recovered-{os.getpid()}")
            warn(f"{path} was replaced by another log. This one is whole in {self._path}, and goes on there")
        else:
            self._restore(path)
            warn(f"{path} was deleted while it was being written. It has been restored, whole")

    def _is_kept_by_nfs(self, own: os.stat_result) -> bool:
        """NFS renames an open file in place of deleting it."""
        folder = os.path.dirname(self._path)
        names = os.listdir(folder) if os.path.isdir(folder) else []
        hidden = (os.path.join(folder, name) for name in names if name.startswith(".nfs"))
        return any(os.path.samestat(os.stat(path), own) for path in hidden)

    def _is_another_log(self) -> bool:
        with open(self._path, "rb") as other:
            events = _events_in(other.read())
        return bool(events) and events.isdisjoint(self._own_text().splitlines())

    def _restore(self, path: str) -> None:
        """Appends what follows the last event that ``path`` has already, and goes on writing there."""
        import fcntl  # Windows lacks it, and lets no open file be deleted

        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "a+b") as new:
            fcntl.flock(new, fcntl.LOCK_EX)  # other processes may be restoring the same log
            new.seek(0)
            there = new.read()
            own = self._own_text()
            if there and not there.endswith(b"\n"):
                new.write(b"\n")
            new.write(_after_last(own, _events_in(there)))
            new.flush()
            os.dup2(new.fileno(), self._descriptor, inheritable=False)
            new.write(self._own_text(len(own)))  # what other threads wrote meanwhile
            new.flush()
            fcntl.flock(new, fcntl.LOCK_UN)
            os.dup2(new.fileno(), self._reader.fileno(), inheritable=False)
        self._path = path
        self._least_size = 0
        # Some file systems give one file another number each time, so that it always seems replaced.
        self._is_watching = os.path.samestat(os.stat(path), os.fstat(self._descriptor))

    def _own_text(self, start: int = 0) -> bytes:
        # By position, because forked processes share the descriptor's own.
        descriptor = self._reader.fileno()
        return os.pread(descriptor, os.fstat(descriptor).st_size - start, start)


def _status_of(path: str) -> os.stat_result | None:
    try:
        return os.stat(path)
    except OSError:
        return None


def _events_in(text: bytes) -> set[bytes]:
    return {line for line in text.splitlines() if _MARKER in line}


def _after_last(text: bytes, known: set[bytes]) -> bytes:
    lines = text.splitlines(keepends=True)
    last = max((index for index, line in enumerate(lines) if line.rstrip(b"\r\n") in known), default=-1)
    return b"".join(lines[last + 1 :])
