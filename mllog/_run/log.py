"""Where a run's events go, and on which ranks. A log stops once."""

import os
import threading
from collections.abc import Mapping

from .. import constants as c
from .._write import distributed
from .._write.logger import MLLogger
from .._write.sinks import File
from .._write.warning import user_depth


class RunLog:
    def __init__(
        self, logger: MLLogger, path: str | os.PathLike[str] | None, rank: int | None, *, all_ranks: bool
    ) -> None:
        self._logger = logger
        self._unopened_path = None if path is None else os.fspath(path)
        self._file: File | None = None
        self._rank = rank
        self._all_ranks = all_ranks
        self._stop_once = threading.Lock()
        self.outcome: str | None = None
        self.keys: set[str] = set()  # that were written here

    @property
    def rank(self) -> int:
        return distributed.rank() if self._rank is None else self._rank

    @property
    def is_written_here(self) -> bool:
        return self._all_ranks or self.rank == 0

    def open(self) -> None:
        """Open the run's file, if it has one, the first time that this is called."""
        path, self._unopened_path = self._unopened_path, None
        if path is not None:
            self._logger._output.owners.claim(self)
            self._file = self._logger._output.add_file(path.replace("{rank}", str(self.rank)), self)

    def close(self) -> None:
        self._logger._output.owners.release(self)
        if self._file is not None:
            self._logger._output.close_file(self._file)

    def write(
        self,
        event_type: str,
        key: str,
        value: object = None,
        metadata: Mapping[str, object] | None = None,
        *,
        all_ranks: bool = False,
        time_ms: int | None = None,
    ) -> None:
        if all_ranks or self.is_written_here:
            self.keys.add(key)
            self._logger._output.owners.claim(self)
            self._logger._log(
                event_type, key, value, metadata, time_ms=time_ms, stack_offset=user_depth(), any_rank=True
            )

    def write_unless_stopped(
        self, event_type: str, key: str, value: object = None, metadata: Mapping[str, object] | None = None
    ) -> None:
        if self.outcome is None:
            self.write(event_type, key, value, metadata)

    def stop(self, status: str, metadata: Mapping[str, object], time_ms: int | None) -> None:
        # The lock is never released, so that a signal or another thread cannot log a second run_stop.
        if self._stop_once.acquire(blocking=False):
            self.outcome = status
            self.write(c.INTERVAL_END, c.RUN_STOP, None, {c.STATUS: status, **metadata}, time_ms=time_ms)
