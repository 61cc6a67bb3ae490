"""The forms of `mlaudit export` that write a log's events."""

import contextlib
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TextIO

from mlaudit._base.files import replace_file
from mlaudit._commands.common.outputs import refuse_replacing_input
from mlaudit._output.terminal import Terminal

from .events import named_log
from .outline import OutlinedLog, outline_of
from .rows import write_event_table, write_json_lines
from .trace import write_trace

WRITERS: dict[str, Callable[[Sequence[OutlinedLog], TextIO], None]] = {
    "trace": write_trace,
    "csv": write_event_table,
    "jsonl": write_json_lines,
}
FORMAT_BY_SUFFIX = {".json": "trace", ".csv": "csv", ".jsonl": "jsonl"}

_MOST_BROKEN_NAMED = 10


class _BrokenEvents:
    def __init__(self) -> None:
        self.count = 0
        self._terminal = Terminal(sys.stderr)

    def report(self, message: str) -> None:
        self.count += 1
        if self.count <= _MOST_BROKEN_NAMED:
            self._terminal.line(("warning", "bold yellow"), f": {message}")

    def conclude(self) -> None:
        if self.count > _MOST_BROKEN_NAMED:
            self._terminal.line(("warning", "bold yellow"), f": {self.count} events are left out in all")


def export_events(paths: Sequence[Path], form: str, output: Path | None) -> int:
    """To standard output, without `output`. The status is 1 if a broken event is left out."""
    if output:
        refuse_replacing_input(output)
    broken = _BrokenEvents()
    with contextlib.ExitStack() as cleanup:
        opened = [cleanup.enter_context(named_log(path)) for path in paths]
        logs = [OutlinedLog(log.name, outline_of(log.events()), log.events(broken.report)) for log in opened]
        WRITERS[form](logs, cleanup.enter_context(opened_output(output)))
    broken.conclude()
    report_written(output, form)
    return 1 if broken.count else 0


@contextlib.contextmanager
def opened_output(output: Path | None) -> Iterator[TextIO]:
    if output is None:
        yield sys.stdout
        return
    with (
        replace_file(output) as scratch,
        scratch.open("w", encoding="utf-8", errors="backslashreplace", newline="") as stream,
    ):
        yield stream


def report_written(output: Path | None, form: str) -> None:
    if output:
        advice = "; open it in Perfetto (ui.perfetto.dev)" if form == "trace" else ""
        Terminal().line(("Wrote", "bold"), f" {output}{advice}")
