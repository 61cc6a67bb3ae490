"""Write the log of a time-to-quality training run, in the format of MLPerf Training.

``Run`` writes a whole log in the right order. ``get_mllogger()`` and ``config()`` are the low-level calls,
with the arguments of ``mlperf_logging.mllog``.
"""

from __future__ import annotations

from . import constants
from ._logger import MLLogger, config, get_mllogger, mllogger
from ._warning import LogWarning

TYPE_CHECKING = False  # importing typing would take longer than the rest of this package
if TYPE_CHECKING:
    from ._alias import alias_mlperf_logging
    from ._capture import Event, capture
    from ._checkpoint import Checkpoint
    from ._distributed import rank
    from ._power import NvmlPower, PowerSampler
    from ._run import Run
    from ._target import Target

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

_LOADED_ON_USE = {
    "Checkpoint": "_checkpoint",
    "Event": "_capture",
    "NvmlPower": "_power",
    "PowerSampler": "_power",
    "Run": "_run",
    "Target": "_target",
    "alias_mlperf_logging": "_alias",
    "capture": "_capture",
    "rank": "_distributed",
}

if not TYPE_CHECKING:  # hidden so that type checkers still catch a misspelt name

    def __getattr__(name: str) -> object:
        from importlib import import_module

        if name in ("keras", "lightning", "mllog", "transformers"):
            return import_module(f".{name}", __name__)
        if name not in _LOADED_ON_USE:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module = import_module(f".{_LOADED_ON_USE[name]}", __name__)
        return getattr(module, name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
