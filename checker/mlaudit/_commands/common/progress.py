"""A progress bar: on a terminal, and only once the work has proved long."""

import contextlib
import sys
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

from mlaudit._check.workers import Progress

if TYPE_CHECKING:
    import rich.progress

_SECONDS_BEFORE_A_BAR = 0.3


@contextlib.contextmanager
def progress_bar() -> Iterator[Progress | None]:
    if not sys.stderr.isatty():
        yield None
        return
    with contextlib.closing(_LateBar()) as bar:
        yield bar.update


class _LateBar:
    def __init__(self) -> None:
        self._due = time.monotonic() + _SECONDS_BEFORE_A_BAR
        self._bar: rich.progress.Progress | None = None

    def update(self, done: int, total: int) -> None:
        if self._bar is None and done < total and time.monotonic() > self._due:
            import rich.console
            import rich.progress

            self._bar = rich.progress.Progress(console=rich.console.Console(stderr=True), transient=True)
            self._bar.start()
            self._bar.add_task("Reading logs", total=total)
        if self._bar is not None:
            (task,) = self._bar.task_ids
            self._bar.update(task, completed=done, total=total)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.stop()
