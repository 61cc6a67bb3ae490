"""Act on SIGTERM, then let it do what it would have done."""

import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any


class _Handler:
    """One serves all actions: of two that were chained, each would leave ending the process to the other."""

    def __init__(self, previous: Any) -> None:
        self.previous = previous
        self.actions: list[Callable[[], None]] = []

    def __call__(self, number: int, frame: FrameType | None) -> None:
        for action in tuple(self.actions):
            action()
        if callable(self.previous):
            self.previous(number, frame)
        elif signal.getsignal(number) is self:  # else a later handler called this one, and it decides
            signal.signal(number, signal.SIG_DFL)
            os.kill(os.getpid(), number)


@contextmanager
def on_sigterm(action: Callable[[], None]) -> Iterator[None]:
    current = signal.getsignal(signal.SIGTERM)
    if isinstance(current, _Handler):
        handler = current
    # Only the main thread may set a handler, and one that was set outside Python (None) cannot be called.
    elif _in_main_thread() and current not in (signal.SIG_IGN, None):
        handler = _Handler(current)
        signal.signal(signal.SIGTERM, handler)
    else:
        yield
        return
    handler.actions.append(action)
    try:
        yield
    finally:
        handler.actions.remove(action)
        is_in_place = signal.getsignal(signal.SIGTERM) is handler
        if is_in_place and not handler.actions and _in_main_thread():
            signal.signal(signal.SIGTERM, handler.previous)


def _in_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()
