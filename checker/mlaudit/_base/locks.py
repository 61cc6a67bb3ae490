"""Keeps two commands from changing one file or folder at once."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from .errors import MlauditError, os_reason


@contextlib.contextmanager
def locked(path: Path, *, waits: bool = True) -> Iterator[None]:
    """Waits for its turn, or else raises MlauditError. A process that dies gives its lock up."""
    target = Path(os.path.realpath(path))
    beside = target.with_name(f".{target.name}.lock")  # since the file itself gets replaced
    lock = FileLock(beside, blocking=waits)
    try:
        os.stat(target.parent)  # a misspelt folder is an error, and the library would make it
        lock.acquire()
    except Timeout:
        raise MlauditError(f"another command is writing {path}; let it finish, or write elsewhere") from None
    except OSError as error:
        raise MlauditError(f"{path} cannot be written: {os_reason(error)}") from None
    try:
        yield
    finally:
        with contextlib.suppress(OSError):
            beside.unlink()  # while it is held: whoever waits for it notices, and makes another
        lock.release()
