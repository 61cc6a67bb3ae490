"""The `mlaudit` command. Only the module of the chosen command is imported."""

import argparse
import importlib
import io
import os
import sys
from collections.abc import Sequence

from mlaudit._base.errors import MlauditError, os_reason
from mlaudit._render.terminal import Terminal

from .interrupts import unwind_on_interrupts

_CHECKER = "mlaudit._cli"
_REFERENCE = "mlaudit_reference._commands"
COMMANDS = {
    "check": (_CHECKER, "check and score logs, a package or a round"),
    "plan": (_CHECKER, "check a configuration before any training"),
    "watch": (_CHECKER, "check a log while its job runs"),
    "explain": (_CHECKER, "say what a finding's code means"),
    "rules": (_CHECKER, "show what a ruleset requires, or what changed"),
    "init": (_CHECKER, "lay out a new package"),
    "select": (_CHECKER, "pick the runs to submit from more than enough"),
    "pack": (_CHECKER, "check a package and write its archive"),
    "waive": (_CHECKER, "record that a committee accepts a finding"),
    "summary": (_CHECKER, "make the table of results"),
    "report": (_CHECKER, "write a review report as one HTML file"),
    "diff": (_CHECKER, "compare two revisions of a submissions repository"),
    "compare": (_CHECKER, "say whether training got slower, and why"),
    "history": (_CHECKER, "show published results, their trends, and where yours would rank"),
    "estimate": (_CHECKER, "estimate the time to train on a system without a result"),
    "record": (_CHECKER, "add results to a history file"),
    "export": (_CHECKER, "write a run as a trace, a table of events or a DAWNBench entry"),
    "calibrate": (_CHECKER, "turn reference runs into convergence points and times"),
    "run": (_REFERENCE, "train the mini suite or your workload, then check and score it"),
    "sweep": (_REFERENCE, "measure how settings change the time to the target"),
    "probe": (_REFERENCE, "time basic operations on this machine"),
    "play": (_REFERENCE, "play the Go workload's game, and save it to score the agent on"),
}
_NOTHING_CHECKED = 2
_INTERRUPTED = 130
_PIPE_CLOSED = 141
_STDOUT, _STDERR = 1, 2


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"mlaudit {version('mlaudit')}")
        parser.exit()


def _parser(chosen: str) -> argparse.ArgumentParser:
    description = "Checks and scores time-to-quality training benchmarks, such as MLPerf Training logs."
    parser = argparse.ArgumentParser(prog="mlaudit", description=description, allow_abbrev=False)
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, (package, summary) in COMMANDS.items():
        if chosen not in COMMANDS:
            commands.add_parser(name, help=summary)
        elif name == chosen:
            module = importlib.import_module(f"{package}.{name}")
            command = commands.add_parser(name, description=module.__doc__, allow_abbrev=False)
            module.add_arguments(command)
            command.set_defaults(run_command=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv) or ["--help"]
    _stand_in_for_closed_streams()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    if argv is None:
        unwind_on_interrupts()
    try:
        args = _parser(arguments[0]).parse_args(arguments)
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
