"""Tell the user of a problem without ever stopping the training."""

import linecache
import sys
import warnings
from types import FrameType

from .._secrets import MASK, Masker, may_hold_a_secret

# Their frames lie between a script and this package: in a `with`, in a callback, or under a crash.
_LIBRARIES = {
    *("mllog", "mlaudit", "contextlib", "accelerate", "deepspeed", "keras", "peft", "tensorflow", "torch"),
    *("lightning", "lightning_fabric", "lightning_utilities", "pytorch_lightning", "transformers", "trl"),
}


class LogWarning(UserWarning):
    """Something is wrong with the log, and training goes on."""


def is_users(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).partition(".")[0] not in _LIBRARIES


def user_depth() -> int:
    """How many frames lie between the caller and the script that called into this package or a framework."""
    frame = sys._getframe(1)
    depth = 0
    while frame.f_back and not is_users(frame):
        frame = frame.f_back
        depth += 1
    return depth


def warn(message: str) -> None:
    message = masker.text("a warning", message)
    depth = user_depth()
    script = sys._getframe(depth)
    file, line = script.f_code.co_filename, script.f_lineno
    # Python prints a warning with the line of the script that it is about.
    if may_hold_a_secret(linecache.getline(file, line)):
        message, depth = f"{file}:{line}: {message}", 0
    try:
        try:
            warnings.warn(message, LogWarning, stacklevel=depth + 1)
        except LogWarning:  # `-W error` must not cost a night of training
            warnings.showwarning(message, LogWarning, "mllog", 0)
    except ValueError:  # standard error is closed
        return


def ask_for(key: str, reason: str) -> None:
    warn(f"{key} is not logged, because {reason}: log it yourself")


_has_told_of_a_secret = False


def _tell_of_secret(name: str) -> None:
    global _has_told_of_a_secret
    if not _has_told_of_a_secret:
        _has_told_of_a_secret = True
        warn(f"{name or 'an event'} holds a secret, which is logged as {MASK}. So is any later one")


masker = Masker(_tell_of_secret)
