"""Deliver lines through a ``logging.Logger``, for scripts that bring one or touch ``.logger``."""

import logging
import os
import sys
from collections.abc import Sequence
from typing import TextIO

from .. import constants
from .sinks import Console, File
from .warning import warn


class _SinkHandler(logging.Handler):
    sink: Console | File

    def emit(self, record: logging.LogRecord) -> None:
        self.sink.write(f"{self.format(record)}\n".encode(errors="backslashreplace"))


# The two subclasses let scripts pick handlers out with isinstance, as they do with mlperf-logging's.
class _ConsoleHandler(_SinkHandler, logging.StreamHandler):  # type: ignore[type-arg]
    def __init__(self, sink: Console) -> None:
        logging.Handler.__init__(self, logging.INFO)
        self.sink = sink

    @property
    def stream(self) -> TextIO:
        return sys.stdout


class _FileHandler(_SinkHandler, logging.FileHandler):
    def __init__(self, sink: File) -> None:
        logging.FileHandler.__init__(self, sink.path, delay=True)
        self.setLevel(logging.INFO)
        self.sink = sink


def default_logger(*, shared: bool) -> logging.Logger:
    name = constants.DEFAULT_LOGGER_NAME
    logger = logging.getLogger(name) if shared else logging.Logger(name)
    logger.propagate = False
    if logger.level == logging.NOTSET:
        logger.setLevel(logging.INFO)
    return logger


class Bridge:
    """Obeys what was set on this logger and its handlers, but nothing that silences loggers wholesale:
    ``logging.disable``, the root's level, or ``dictConfig`` disabling existing loggers.
    """

    def __init__(self, logger: logging.Logger, *, from_script: bool) -> None:
        self.logger = logger
        self._warn_if_unheard = from_script
        self._handlers: dict[Console | File, _SinkHandler] = {}

    def attach(self, sinks: Sequence[Console | File]) -> None:
        """Add and remove handlers to match ``sinks``. One that the script has removed stays removed."""
        old_handlers = self._handlers
        self._handlers = {}
        for sink in reversed(sinks):  # scripts expect standard output's handler first
            handler = old_handlers.pop(sink, None)
            if handler is None:
                handler = _FileHandler(sink) if isinstance(sink, File) else _ConsoleHandler(sink)
                if not self._already_writes(handler):
                    self.logger.addHandler(handler)
            self._handlers[sink] = handler
        for handler in old_handlers.values():
            self.logger.removeHandler(handler)

    def _already_writes(self, ours: logging.Handler) -> bool:
        """Whether a handler of the script's own has the same file."""
        if not isinstance(ours, _FileHandler):
            return False
        return any(
            isinstance(other, logging.FileHandler)
            and os.path.realpath(other.baseFilename) == os.path.realpath(ours.baseFilename)
            for other in self.logger.handlers
        )

    def reaches(self, sink: File) -> bool:
        return self._handlers[sink] in self.logger.handlers

    def write(self, line: bytes) -> None:
        logger = self.logger
        if logger.level > logging.INFO:
            return
        sinks = self._sinks_to_write_directly()
        if sinks:
            for sink in reversed(sinks):  # files first, in case standard output blocks
                sink.write(line)
            return
        if self._warn_if_unheard and not logger.hasHandlers():
            self._warn_if_unheard = False
            warn(f"events are lost: logger {logger.name!r} has no handler. Add one, or give a filename")
        message = line[:-1].decode()  # each handler adds the newline again
        record = logger.makeRecord(logger.name, logging.INFO, "mllog", 0, message, (), None)
        if logger.filter(record):
            logger.callHandlers(record)

    def _sinks_to_write_directly(self) -> list[Console | File]:
        """The sinks, if nothing is set that would need a ``LogRecord``, which costs more than the event."""
        logger = self.logger
        if logger.propagate or logger.filters:
            return []
        sinks = []
        for handler in logger.handlers:
            if not isinstance(handler, _SinkHandler):
                return []
            if handler.formatter or handler.filters or handler.level > logging.INFO:
                return []
            sinks.append(handler.sink)
        return sinks
