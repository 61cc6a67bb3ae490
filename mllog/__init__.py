"""Write the log of a time-to-quality training run, in the format of MLPerf Training.

``Run`` writes a whole log in the right order. ``get_mllogger()`` and ``config()`` are the low-level calls,
with the arguments of ``mlperf_logging.mllog``.
"""

from importlib import import_module

# Each name is imported when it is first used; __init__.pyi has them for type checkers. The checker needs only
# _secrets/, and the rest would cost it 2% of a round.
_MODULE_OF = {
    "Checkpoint": "_checkpoint",
    "Event": "_write.capture",
    "LogWarning": "_write.warning",
    "MLLogger": "_write.logger",
    "NvmlPower": "_run.power",
    "PowerSampler": "_run.power",
    "Run": "_run.run",
    "Target": "_target",
    "alias_mlperf_logging": "_write.alias",
    "capture": "_write.capture",
    "config": "_write.logger",
    "get_mllogger": "_write.logger",
    "mllogger": "_write.logger",
    "rank": "_write.distributed",
}
__all__ = [*_MODULE_OF, "constants"]


def __getattr__(name: str) -> object:
    if name in ("constants", "keras", "lightning", "mllog", "transformers"):
        return import_module(f".{name}", __name__)
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(import_module(f".{_MODULE_OF[name]}", __name__), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
