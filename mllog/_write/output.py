"""A logger's set of sinks. ``logging`` costs more than an event, so it takes part only on request."""

import atexit
import logging

from .. import constants
from .bridge import Bridge, default_logger
from .distributed import rank
from .owners import EventOwners
from .sinks import Console, File, RunFile

_open_files: set[File] = set()


@atexit.register
def flush_files() -> None:
    for file in list(_open_files):
        file.flush()  # not closed: a later exit handler may still log


class Output:
    def __init__(self, *, stdout: bool, logger: logging.Logger | None = None, shared: bool = False) -> None:
        self._shared = shared
        self.owners = EventOwners()
        self._console = Console()
        self._stdout = stdout
        self._files: list[File] = []
        self._sinks: tuple[Console | File, ...] = ()
        self._bridge: Bridge | None = None
        self._update_sinks()
        if logger is not None:
            self._connect_logger(logger)

    def write(self, line: bytes) -> None:
        if self._bridge is not None:
            self._bridge.write(line)
        elif self._shared and constants.DEFAULT_LOGGER_NAME in logging.root.manager.loggerDict:
            # The script has asked `logging` for the default logger by its name.
            self._connect_logger().write(line)
        else:
            for sink in self._sinks:
                sink.write(line)

    @property
    def logger(self) -> logging.Logger:
        bridge = self._bridge or self._connect_logger()
        return bridge.logger

    def _connect_logger(self, logger: logging.Logger | None = None) -> Bridge:
        """Send lines through ``logger`` from now on, or else through the default logger."""
        if logger is None:
            bridge = Bridge(default_logger(shared=self._shared), from_script=False)
        else:
            bridge = Bridge(logger, from_script=True)
        bridge.attach(self._sinks)
        self._bridge = bridge
        return bridge

    def set_stdout(self, enabled: bool) -> None:
        self._stdout = enabled
        self._update_sinks()

    def add_file(self, path: str, run: object = None) -> File | None:
        """Open a file, for one run or for all events, and return it unless those already go there."""
        self._forget_removed_files()
        file = File(path) if run is None else RunFile(path, run, self.owners)
        covering = self._files
        if run is not None:  # another run's file takes none of this one's events
            covering = [other for other in covering if not isinstance(other, RunFile)]
        if any(file.is_same(other) for other in covering):
            file.close()
            return None
        file.prepare_to_append(warn_of_earlier_run=rank() == 0)
        _open_files.add(file)
        self._files.append(file)
        self._update_sinks()
        return file

    def close_file(self, file: File) -> None:
        if file in self._files:
            self._files.remove(file)
            self._update_sinks()
            _open_files.discard(file)
            file.close()

    def close_files(self) -> None:
        for file in list(self._files):
            self.close_file(file)

    def redirect(self, logger: logging.Logger) -> None:
        """Put another logger in place of the present one and of standard output. Files stay."""
        if self._bridge is not None:
            if logger is self._bridge.logger:
                return
            self._forget_removed_files()
            self._bridge.attach(())
            self._bridge = None
        self.set_stdout(logger.name == constants.DEFAULT_LOGGER_NAME)
        self._connect_logger(logger)

    def _forget_removed_files(self) -> None:
        """Scripts written for mlperf-logging end a file by removing its handler from ``.logger``."""
        bridge = self._bridge
        if bridge is None:
            return
        for file in list(self._files):
            if not bridge.reaches(file):
                self.close_file(file)

    def _update_sinks(self) -> None:
        if self._stdout and not any(file.is_stdout for file in self._files):
            # Files first: a blocked pipe on standard output must not hold an event back from them.
            self._sinks = (*self._files, self._console)
        else:
            self._sinks = tuple(self._files)
        if self._bridge is not None:
            self._bridge.attach(self._sinks)
