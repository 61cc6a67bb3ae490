"""A progress bar: on a terminal, and only once the work has proved long."""

import contextlib
import sys
import time
from collections.abc import Iterator

from mlaudit._check.workers import Progress

_SECONDS_BEFORE_A_BAR = 0.3


@contextlib.contextmanager
def progress_bar() -> Iterator[Progress | None]:
    if not sys.stderr.isatty():
        yield None
        return
    import rich.progress  # a pipe does without it, as in the Terminal

    bar = rich.progress.Progress(console=rich.console.Console(stderr=True), transient=True)
    task = bar.add_task("Reading logs")
    due = time.monotonic() + _SECONDS_BEFORE_A_BAR

    def update(done: int, total: int) -> None:
        bar.update(task, completed=done, total=total)
        if done < total and time.monotonic() > due:
            bar.start()

    try:
        yield update
    finally:
        if bar.live.is_started:
            bar.stop()
