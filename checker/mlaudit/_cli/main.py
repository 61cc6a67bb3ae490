"""The `mlaudit` command: runs the one that was chosen, and turns any failure into a message and a status."""

import contextlib
import io
import os
import sys
from collections.abc import Sequence

from mlaudit._base.errors import MlauditError, os_reason
from mlaudit._commands.common.collecting import without_collecting
from mlaudit._output.runners import guarded
from mlaudit._output.terminal import Terminal

from .interrupts import unwind_on_interrupts
from .parser import parser_for

_NOTHING_CHECKED = 2
_INTERRUPTED = 130
_PIPE_CLOSED = 141
_STDOUT, _STDERR = 1, 2


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv) or ["--help"]
    _stand_in_for_closed_streams()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    if argv is None:
        unwind_on_interrupts()
    with contextlib.redirect_stdout(guarded(sys.stdout)), contextlib.redirect_stderr(guarded(sys.stderr)):
        return _run(arguments)


def _run(arguments: list[str]) -> int:
    try:
        with without_collecting():
            args = parser_for(arguments[0]).parse_args(arguments)
        status: int = args.run_command(args)
        sys.stdout.flush()
        return status
    except MlauditError as error:
        return _failed(str(error), _NOTHING_CHECKED)
    except KeyboardInterrupt:
        return _failed("interrupted", _INTERRUPTED)
    except MemoryError:
        return _failed("out of memory", _NOTHING_CHECKED)
    except BrokenPipeError:
        _abandon(_STDOUT)
        return _failed("the output's reader went away before the end", _PIPE_CLOSED)
    except OSError as error:
        if not error.filename:
            _abandon(_STDOUT)
        return _failed(f"{error.filename or 'cannot write the output'}: {os_reason(error)}", _NOTHING_CHECKED)


def _stand_in_for_closed_streams() -> None:
    """After `>&-`, the output is not wanted but the status is. No file of ours may get that descriptor."""
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= _STDERR:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)
    if sys.stdout is None:
        sys.stdout = os.fdopen(_STDOUT, "w")
    if sys.stderr is None:
        sys.stderr = os.fdopen(_STDERR, "w")


def _abandon(descriptor: int) -> None:
    """Python would try to flush its stream once more on exit, and fail with a status of its own."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)


def _failed(message: str, status: int) -> int:
    try:
        terminal = Terminal(sys.stderr)
        for line in message.split("\n"):
            terminal.line(("error", "bold red"), f": {line}")
        terminal.flush()
    except OSError:
        _abandon(_STDERR)
    return status
