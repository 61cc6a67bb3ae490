"""Tell the user of a problem without ever stopping the training."""

from __future__ import annotations

import os
import sys
import warnings

_PACKAGE = os.path.dirname(__file__) + os.sep


class LogWarning(UserWarning):
    """Something is wrong with the log, and training goes on."""


def user_depth() -> int:
    """How many frames lie between the caller and the code that called into this package."""
    frame = sys._getframe(1)
    depth = 0
    while frame.f_back:
        in_this_package = frame.f_code.co_filename.startswith(_PACKAGE)
        # contextlib's frames lie between the user's `with` and our context managers.
        if not in_this_package and frame.f_globals.get("__name__") != "contextlib":
            break
        frame = frame.f_back
        depth += 1
    return depth


def warn(message: str) -> None:
    try:
        warnings.warn(message, LogWarning, stacklevel=user_depth() + 1)
    except LogWarning:  # `-W error` must not cost a night of training
        warnings.showwarning(message, LogWarning, "mllog", 0)
