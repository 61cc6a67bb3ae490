"""Act on SIGTERM, then let it do what it would have done."""

from __future__ import annotations

import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType


@contextmanager
def on_sigterm(action: Callable[[], None]) -> Iterator[None]:
    previous = signal.getsignal(signal.SIGTERM)
    in_main_thread = threading.current_thread() is threading.main_thread()
    # Only the main thread may set a handler, and one that was set outside Python (None) cannot be called.
    if not in_main_thread or previous in (signal.SIG_IGN, None):
        yield
        return

    def handler(number: int, frame: FrameType | None) -> None:
        action()
        if callable(previous):
            previous(number, frame)
        elif signal.getsignal(number) is handler:  # else a later handler called this one, and it decides
            signal.signal(number, signal.SIG_DFL)
            os.kill(os.getpid(), number)

    signal.signal(signal.SIGTERM, handler)
    try:
        yield
    finally:
        if signal.getsignal(signal.SIGTERM) is handler:
            signal.signal(signal.SIGTERM, previous)
