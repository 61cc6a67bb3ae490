"""Write the log of a time-to-quality training run, in the format of MLPerf Training.

``Run`` writes a whole log in the right order. ``get_mllogger()`` and ``config()`` are the low-level calls,
with the arguments of ``mlperf_logging.mllog``.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from . import constants
from . import mllog as mllog
from ._checkpoint import Checkpoint
from ._run.power import NvmlPower, PowerSampler
from ._run.run import Run
from ._target import Target
from ._write.alias import alias_mlperf_logging
from ._write.capture import Event, capture
from ._write.distributed import rank
from ._write.logger import MLLogger, config, get_mllogger, mllogger
from ._write.warning import LogWarning

__all__ = [
    "Checkpoint",
    "Event",
    "LogWarning",
    "MLLogger",
    "NvmlPower",
    "PowerSampler",
    "Run",
    "Target",
    "alias_mlperf_logging",
    "capture",
    "config",
    "constants",
    "get_mllogger",
    "mllogger",
    "rank",
]

if not TYPE_CHECKING:  # hidden so that type checkers still catch a misspelt name

    def __getattr__(name: str) -> object:
        if name in ("keras", "lightning", "transformers"):  # each imports its framework
            return import_module(f".{name}", __name__)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
