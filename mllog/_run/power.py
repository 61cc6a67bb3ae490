"""Power logs, sampled in the background."""

from __future__ import annotations

import math
import os
import threading
import time
from collections.abc import Callable, Iterable
from importlib import import_module
from typing import Any

from .. import constants as c
from .._write.logger import MLLogger
from .._write.warning import user_depth, warn


class PowerSampler:
    """Writes one node's power log while its ``with`` block runs.

    Args:
        path: the log. A package keeps it at ``power/result_<run>/node_<node>.txt``, beside the run's log.
        read_watts: returns the node's present draw in watts. It is called on a background thread.
        conversion_eff: the factor from the measured power to the counted one, if there is one.
        interval_s: the time between readings. The rules ask for one a second.
        estimate: whether the readings are not from a meter for the whole node. By default, the
            ``estimate`` attribute of ``read_watts``, or else False.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        read_watts: Callable[[], float],
        *,
        conversion_eff: float | None = None,
        interval_s: float = 1.0,
        estimate: bool | None = None,
    ) -> None:
        if not callable(read_watts):
            raise TypeError(f"read_watts must be a function that returns watts, not {read_watts!r}")
        if not 0 < interval_s < math.inf:
            raise ValueError(f"interval_s must be more than 0, not {interval_s}")
        if conversion_eff is not None and not 0 < conversion_eff <= 1:
            raise ValueError(f"conversion_eff must be more than 0 and at most 1, not {conversion_eff}")
        self._path = path
        self._read_watts = read_watts
        self._conversion_eff = conversion_eff
        self._interval_s = interval_s
        if estimate is None:
            estimate = bool(getattr(read_watts, "estimate", False))
        self._metadata = {"estimate": True} if estimate else {}
        self._missed = 0

    def __enter__(self) -> PowerSampler:
        self._read()  # a source that does not work should fail now, not after the training
        self._pid = os.getpid()
        self._missed = 0
        self._logger = MLLogger(filename=self._path, stdout=False, default_stack_offset=user_depth() + 1)
        self._logger.start(c.POWER_MEASUREMENT_START, metadata=self._metadata)
        if self._conversion_eff is not None:
            self._logger.event(c.CONVERSION_EFF, self._conversion_eff)
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._sample_until_stopped, name="mllog-power", daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *error: object) -> None:
        if os.getpid() != self._pid:
            return
        self._stopping.set()
        self._thread.join(timeout=5)
        if self._thread.is_alive():
            warn(f"the power source has stopped answering, so {self._path} lacks its last readings")
        elif self._missed:
            warn(f"{self._path} lacks {self._missed} readings, because the power source failed")
        self._logger.end(c.POWER_MEASUREMENT_STOP, metadata=self._metadata)
        self._logger.close()

    def _sample_until_stopped(self) -> None:
        """A reading stands for the time since the one before, so a last one is taken at the stop."""
        started = time.monotonic()
        stopping = False
        while not stopping:
            # Waiting for the next tick of a fixed grid keeps a slow source from lowering the rate.
            stopping = self._stopping.wait(timeout=self._seconds_to_next_tick(started))
            try:
                self._logger.event(c.POWER_READING, self._read(), self._metadata, stack_offset=1)
            except Exception as error:  # the user's function may raise anything
                self._missed += 1
                if self._missed == 1:
                    warn(f"a power reading failed, and sampling goes on: {error!r}")

    def _seconds_to_next_tick(self, started: float) -> float:
        since_last_tick = (time.monotonic() - started) % self._interval_s
        return self._interval_s - since_last_tick

    def _read(self) -> float:
        watts = float(self._read_watts())
        if not 0 <= watts < math.inf:
            raise ValueError(f"the power source returned {watts} watts")
        return watts


class NvmlPower:
    """A source for ``PowerSampler``: the summed draw of NVIDIA GPUs, from the ``nvidia-ml-py`` package.

    It leaves out the rest of the node, so its logs are labelled as an estimate.

    Args:
        devices: the GPUs, numbered as ``nvidia-smi`` does; all of the node's by default.
    """

    estimate = True

    def __init__(self, devices: Iterable[int] | None = None) -> None:
        try:
            self._nvml: Any = import_module("pynvml")
        except ImportError as error:
            raise ImportError("NvmlPower needs NVIDIA's bindings: pip install nvidia-ml-py") from error
        self._nvml.nvmlInit()
        indices = range(self._nvml.nvmlDeviceGetCount()) if devices is None else devices
        self._handles = [self._nvml.nvmlDeviceGetHandleByIndex(index) for index in indices]
        if not self._handles:
            raise RuntimeError("NvmlPower has no GPU to measure")

    def __call__(self) -> float:
        milliwatts: int = sum(self._nvml.nvmlDeviceGetPowerUsage(handle) for handle in self._handles)
        return milliwatts / 1000
