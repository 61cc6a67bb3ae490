"""How a run ends, as its ``run_stop`` tells it."""

import os
import traceback
from collections.abc import Mapping
from typing import NamedTuple

from .. import constants as c
from .._checkpoint import Checkpoint
from .._secrets import Masker
from .._write.warning import is_users, masker

_LONGEST_MESSAGE = 500


class Stop(NamedTuple):
    status: str
    why: Mapping[str, object]
    checkpoint: Checkpoint | None = None  # that it is dated back to


ON_SIGTERM = Stop(c.ABORTED, {"reason": "SIGTERM"})


class Ending:
    """What decides a run's status."""

    def __init__(self, *, has_target: bool) -> None:
        self._has_target = has_target
        self._passing_checkpoint: Checkpoint | None = None
        self.has_succeeded = False
        self.is_resumed = False

    def note_success(self, checkpoint: Checkpoint | None = None) -> None:
        self.has_succeeded = True
        earlier = self._passing_checkpoint
        if checkpoint and (earlier is None or checkpoint.time_ms < earlier.time_ms):
            self._passing_checkpoint = checkpoint

    def is_exit_at_target(self, error: BaseException) -> bool:
        return self.has_succeeded and isinstance(error, SystemExit) and error.code in (0, None)

    def after_training(self) -> Stop:
        if self.is_resumed:
            return Stop(c.ABORTED, {"reason": "the run was resumed"})
        if self.has_succeeded:
            return Stop(c.SUCCESS, {}, self._passing_checkpoint)
        return Stop(c.ABORTED, {"reason": "the target was not met" if self._has_target else "no target"})

    def on_leaving(self, error: BaseException | None) -> Stop:
        if error is None:
            return Stop(c.ABORTED, {"reason": "the timed run did not finish"})
        if self.is_exit_at_target(error):
            return self.after_training()
        return Stop(c.ABORTED, _describe(error))


def _describe(error: BaseException) -> dict[str, object]:
    """The metadata of a crash, with the script's innermost line in its traceback as the event's place."""
    try:
        message = _without_secrets(str(error).strip())[:_LONGEST_MESSAGE]
    except Exception:  # any exception's own methods may raise anything
        message = ""
    fields: dict[str, object] = {"reason": type(error).__name__, "error": message}
    for frame, line in traceback.walk_tb(error.__traceback__):
        if is_users(frame):
            fields |= {"file": frame.f_code.co_filename, "lineno": line}
    return fields


def _without_secrets(message: str) -> str:
    """A library may quote a key from the environment, with nothing around it to give it away."""
    environment = Masker(on_secret=lambda name: None)
    environment.value("", dict(os.environ))
    return environment.text("", masker.text("error", message))
