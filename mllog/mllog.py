"""The names that scripts take from ``mlperf_logging.mllog.mllog``."""

import sys

from . import constants
from ._write.encode import MARKER
from ._write.logger import MLLogger, trim_root

__all__ = ["LOG_TEMPLATE", "MLLogger", "constants", "get_caller"]

LOG_TEMPLATE = MARKER + "{log_json}"


def get_caller(stack_index: int = 2, root_dir: str | None = None) -> dict[str, str | int]:
    """The ``file`` and ``lineno`` of a frame: 1 is the caller of this function, 2 is its caller."""
    frame = sys._getframe(stack_index)
    file = frame.f_code.co_filename
    if root_dir is not None:
        file = trim_root(file, root_dir)
    return {"file": file, "lineno": frame.f_lineno}
