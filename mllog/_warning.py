"""Tell the user of a problem without ever stopping the training."""

from __future__ import annotations

import sys
import warnings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType

# Their frames lie between a script and this package: in a `with`, in a callback, or under a crash.
_BETWEEN = {
    *("mllog", "mlaudit", "contextlib", "accelerate", "deepspeed", "keras", "peft", "tensorflow", "torch"),
    *("lightning", "lightning_fabric", "lightning_utilities", "pytorch_lightning", "transformers", "trl"),
}


class LogWarning(UserWarning):
    """Something is wrong with the log, and training goes on."""


def is_users(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).partition(".")[0] not in _BETWEEN


def user_depth() -> int:
    """How many frames lie between the caller and the script that called into this package or a framework."""
    frame = sys._getframe(1)
    depth = 0
    while frame.f_back and not is_users(frame):
        frame = frame.f_back
        depth += 1
    return depth


def warn(message: str) -> None:
    try:
        try:
            warnings.warn(message, LogWarning, stacklevel=user_depth() + 1)
        except LogWarning:  # `-W error` must not cost a night of training
            warnings.showwarning(message, LogWarning, "mllog", 0)
    except ValueError:  # standard error is closed
        return
