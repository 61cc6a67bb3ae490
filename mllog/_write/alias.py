"""Stand in for ``mlperf_logging.mllog`` in libraries that import it themselves."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import find_spec, module_from_spec

_PARENT = "mlperf_logging"


def alias_mlperf_logging() -> None:
    """Make ``mlperf_logging.mllog`` and its submodules mean this package, in this process only.

    Call it before importing such a library. The rest of mlperf-logging, if installed, keeps working.

    Raises:
        RuntimeError: the real ``mlperf_logging.mllog`` is already imported, so events would be split.
    """
    package = import_module("mllog")
    alias = f"{_PARENT}.mllog"
    if alias in sys.modules and sys.modules[alias] is not package:
        raise RuntimeError(
            f"{alias} is already imported: call mllog.alias_mlperf_logging() before the imports that use it"
        )
    if _PARENT not in sys.modules and find_spec(_PARENT) is None:
        # mlperf-logging is not installed, so an empty package takes its place.
        sys.modules[_PARENT] = module_from_spec(ModuleSpec(_PARENT, None, is_package=True))
    parent = import_module(_PARENT)
    parent.mllog = package  # type: ignore[attr-defined]
    for name in ("mllog", "mllog.constants", "mllog.mllog"):
        sys.modules[f"{_PARENT}.{name}"] = import_module(name)
