"""The low-level calls: one event at a time, with the arguments of ``mlperf_logging.mllog``."""

import logging
import os
import sys
import threading
import time
from collections.abc import Callable, Mapping
from types import FrameType
from typing import Any

from .. import constants
from .distributed import rank
from .encode import encode_event
from .output import Output
from .warning import warn

Path = str | os.PathLike[str]

# Each is given every line of every logger.
listeners: list[Callable[[str], None]] = []

_shared_output = Output(stdout=True, shared=True)
_config_lock = threading.RLock()


def _outermost_frame() -> FrameType:
    frame = sys._getframe()
    while frame.f_back:
        frame = frame.f_back
    return frame


def trim_root(file: str, root_dir: Path) -> str:
    return file.removeprefix(os.fspath(root_dir).rstrip(os.sep) + os.sep)


class MLLogger:
    """Writes events. Most scripts use the shared one, from ``get_mllogger()``.

    Args:
        logger: a ``logging.Logger`` that receives the lines in place of standard output.
        default_namespace: the namespace of events that name none.
        default_stack_offset: whose file and line an event names: 1 is the caller, 2 the caller's caller.
        default_clear_line: whether to start each event with a newline, to get clear of a progress bar.
        root_dir: a folder to cut from the front of the caller's file name.
        filename: a file to append to.
        stdout: whether to print the lines.

    With none of ``logger``, ``filename`` and ``stdout``, it writes wherever ``config()`` sends the shared
    logger's lines. With any of them, it has destinations of its own.
    """

    def __init__(
        self,
        logger: logging.Logger | None = None,
        default_namespace: str = constants.DEFAULT_NAMESPACE,
        default_stack_offset: int = 1,
        default_clear_line: bool = False,
        root_dir: Path | None = None,
        *,
        filename: Path | None = None,
        stdout: bool | None = None,
    ) -> None:
        _require_logger(logger)
        self.default_namespace = default_namespace
        self.default_stack_offset = default_stack_offset
        self.default_clear_line = default_clear_line
        self.root_dir = root_dir
        self._all_ranks = True
        self._output = _shared_output
        if logger is not None or filename is not None or stdout is not None:
            if stdout is None:
                stdout = logger is None  # a logger takes the place of standard output
            self._output = Output(stdout=stdout, logger=logger)
        if filename is not None:
            self._output.add_file(os.fspath(filename))

    @property
    def logger(self) -> logging.Logger:
        """The ``logging.Logger`` behind this one. Its handlers, filters and own level take effect."""
        return self._output.logger

    @logger.setter
    def logger(self, logger: logging.Logger) -> None:
        _require_logger(logger)
        if self._output is _shared_output and self is not mllogger:
            # Redirecting the shared output would move every other logger's lines too.
            self._output = Output(stdout=False, logger=logger)
        else:
            self._output.redirect(logger)

    def start(
        self,
        key: str,
        value: object = None,
        metadata: Mapping[str, object] | None = None,
        namespace: str | None = None,
        time_ms: float | None = None,
        stack_offset: int | None = None,
        clear_line: bool | None = None,
    ) -> None:
        """Log the start of an interval. The arguments are those of ``event``."""
        self._log(
            constants.INTERVAL_START, key, value, metadata, namespace, time_ms, stack_offset, clear_line
        )

    def end(
        self,
        key: str,
        value: object = None,
        metadata: Mapping[str, object] | None = None,
        namespace: str | None = None,
        time_ms: float | None = None,
        stack_offset: int | None = None,
        clear_line: bool | None = None,
    ) -> None:
        """Log the end of an interval. The arguments are those of ``event``."""
        self._log(constants.INTERVAL_END, key, value, metadata, namespace, time_ms, stack_offset, clear_line)

    def event(
        self,
        key: str,
        value: object = None,
        metadata: Mapping[str, object] | None = None,
        namespace: str | None = None,
        time_ms: float | None = None,
        stack_offset: int | None = None,
        clear_line: bool | None = None,
    ) -> None:
        """Log a point in time. The line has left the process when this returns.

        Args:
            key: the event's name; see ``constants``.
            value: anything. Tensors, numpy values, paths, enums and decimals become plain JSON.
            metadata: further fields, beside the caller's ``file`` and ``lineno``.
            namespace: overrides ``default_namespace``.
            time_ms: milliseconds since 1970; now by default.
            stack_offset: overrides ``default_stack_offset``.
            clear_line: overrides ``default_clear_line``.
        """
        self._log(constants.POINT_IN_TIME, key, value, metadata, namespace, time_ms, stack_offset, clear_line)

    def close(self) -> None:
        """Close this logger's files. Later events go only to its other destinations."""
        self._output.close_files()

    def _log(
        self,
        event_type: str,
        key: str,
        value: object,
        metadata: Mapping[str, object] | None,
        namespace: str | None = None,
        time_ms: float | None = None,
        stack_offset: int | None = None,
        clear_line: bool | None = None,
        any_rank: bool = False,
    ) -> None:
        if not self._all_ranks and not any_rank and rank() != 0:
            return
        if time_ms is None:
            time_ms = time.time_ns() // 1_000_000
        if stack_offset is None:
            stack_offset = self.default_stack_offset
        try:
            frame = sys._getframe(stack_offset + 1)
        except ValueError:
            frame = _outermost_frame()
        file = frame.f_code.co_filename
        if self.root_dir is not None:
            file = trim_root(file, self.root_dir)
        if metadata is None:
            metadata = {}
        elif not isinstance(metadata, Mapping):
            warn(f"{key}: metadata should be a mapping; it is logged as the field 'metadata'")
            metadata = {"metadata": metadata}
        if namespace is None:
            namespace = self.default_namespace
        line = encode_event(namespace, time_ms, event_type, key, value, metadata, file, frame.f_lineno)
        for listener in tuple(listeners):
            listener(line)
        if clear_line is None:
            clear_line = self.default_clear_line
        if clear_line:
            line = "\n" + line
        self._output.write(line.encode())


def _require_logger(logger: object) -> None:
    _require_type("logger", logger, logging.Logger, "a logging.Logger")


def _require_type(name: str, value: object, kind: Any, wanted: str) -> None:
    # ValueError rather than TypeError, because scripts written for mlperf-logging catch that.
    if value is not None and not isinstance(value, kind):
        raise ValueError(f"{name} must be {wanted}, not {value!r}")


mllogger = MLLogger()


def get_mllogger() -> MLLogger:
    """The logger that all modules of a process share."""
    return mllogger


def config(
    *,
    logger: logging.Logger | None = None,
    filename: Path | None = None,
    default_namespace: str | None = None,
    default_stack_offset: int | None = None,
    default_clear_line: bool | None = None,
    root_dir: Path | None = None,
    stdout: bool | None = None,
    all_ranks: bool | None = None,
) -> None:
    """Change the shared logger. What is not given stays as it is; the arguments are those of ``MLLogger``.

    ``filename`` adds a file to those already open, unless it is one of them; ``get_mllogger().close()``
    ends them. With ``all_ranks=False``, the low-level calls do nothing on any rank but 0.
    """
    _require_logger(logger)
    _require_type("filename", filename, str | os.PathLike, "a path")
    _require_type("default_namespace", default_namespace, str, "a string")
    _require_type("default_stack_offset", default_stack_offset, int, "an integer")
    _require_type("default_clear_line", default_clear_line, bool, "True or False")
    _require_type("root_dir", root_dir, str | os.PathLike, "a path")
    _require_type("stdout", stdout, bool, "True or False")
    _require_type("all_ranks", all_ranks, bool, "True or False")
    with _config_lock:
        if logger is not None:
            mllogger.logger = logger
        if default_namespace is not None:
            mllogger.default_namespace = default_namespace
        if default_stack_offset is not None:
            mllogger.default_stack_offset = default_stack_offset
        if default_clear_line is not None:
            mllogger.default_clear_line = default_clear_line
        if root_dir is not None:
            mllogger.root_dir = root_dir
        if all_ranks is not None:
            mllogger._all_ranks = all_ranks
        if stdout is not None:
            mllogger._output.set_stdout(stdout)
        if filename is not None:
            mllogger._output.add_file(os.fspath(filename))
