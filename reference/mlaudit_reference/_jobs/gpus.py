"""The GPUs that a job trains on: the first that its framework can use, one for each process."""

import functools
import importlib.metadata
import importlib.util
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from mlaudit import MlauditError
from mlaudit.toolkit import format_count

from .._define.interfaces import FRAMEWORKS
from .job import Job

_CUDA, _HIP, _ROCR = "CUDA_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES"
HOW_TO_HIDE_GPUS = f"set {_CUDA}=-1"
_OUTPUT_SHOWN = 1000
_CPU_INFO, _BF16_FLAGS = Path("/proc/cpuinfo"), {b"avx512_bf16", b"amx_bf16", b"bf16"}


class Gpu(NamedTuple):
    name: str
    is_amds: bool = False
    mebibytes: int | None = None
    has_bf16: bool = False


def gpus_of(job: Job) -> Sequence[Gpu]:
    """Of one node. Empty where it trains on the CPU."""
    gpus, processes = usable_gpus(job.framework), job.processes // job.nodes
    if 0 < len(gpus) < processes:
        raise MlauditError(
            f"{processes} processes need a GPU each, but {job.framework} can use "
            f"{format_count(len(gpus), 'GPU')}: use fewer processes, or {HOW_TO_HIDE_GPUS} for the CPU"
        )
    return gpus[:processes]


def variables_that_show_only(gpus: Sequence[Gpu]) -> dict[str, str]:
    """Variables that hide all other GPUs, since Transformers, for one, takes every GPU that it sees."""
    # AMD's runtime prefers its own variable. Both count within those that ROCR_VISIBLE_DEVICES leaves.
    variable = _HIP if gpus and gpus[0].is_amds and os.environ.get(_HIP) else _CUDA
    if os.environ.get(variable):
        shown = os.environ[variable].split(",")[: len(gpus)]
    else:
        shown = [str(number) for number in range(len(gpus))]
    return dict.fromkeys((_CUDA, _HIP), ",".join(shown) if shown else "-1")


def usable_gpus(framework: str) -> Sequence[Gpu]:
    return _ask_framework(FRAMEWORKS[framework].library, *map(os.environ.get, (_CUDA, _HIP, _ROCR)))


def has_bf16(framework: str) -> bool:
    """Whether the device has instructions for it. Emulated, it is far slower than fp32."""
    if gpus := usable_gpus(framework):
        return gpus[0].has_bf16
    return _CPU_INFO.is_file() and not _BF16_FLAGS.isdisjoint(_CPU_INFO.read_bytes().split())


def installed_build(library: str) -> importlib.metadata.Distribution:
    """TensorFlow comes under several names, such as tensorflow-cpu."""
    return importlib.metadata.distribution(_distributions().get(library, [library])[0])


_distributions = functools.cache(importlib.metadata.packages_distributions)  # it reads every package's files


@functools.cache
def _ask_framework(library: str, *_visible: str | None) -> Sequence[Gpu]:
    """In another process, so that this one neither imports a framework nor holds a GPU's memory."""
    if not importlib.util.find_spec(library) or _is_built_for_the_cpu(library):
        return ()
    command = [sys.executable, "-m", f"{__package__}.list_gpus", library]
    with tempfile.TemporaryDirectory() as empty:  # the user's files would hide libraries
        done = subprocess.run(command, cwd=empty, capture_output=True, text=True, errors="replace")
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2][:_OUTPUT_SHOWN] or f"status {done.returncode}"
        raise MlauditError(f"{library} cannot list its GPUs: {cause}")
    return tuple(Gpu(**gpu) for gpu in json.loads(done.stdout.splitlines()[-1]))


def _is_built_for_the_cpu(library: str) -> bool:
    """Asking would take seconds."""
    builds = list(map(importlib.metadata.distribution, _distributions().get(library, [])))
    return bool(builds) and all(
        build.name.endswith("cpu") or build.version.endswith("+cpu") for build in builds
    )
