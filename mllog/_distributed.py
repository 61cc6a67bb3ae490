"""Ranks, barriers and device synchronisation, from the frameworks that the script has itself imported."""

from __future__ import annotations

import os
import sys

from ._warning import warn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The innermost launcher comes first: torchrun or mpirun inside a Slurm job inherits Slurm's variables.
_RANK_VARIABLES = (
    "RANK",
    "OMPI_COMM_WORLD_RANK",
    "PMI_RANK",
    "PMIX_RANK",
    "MV2_COMM_WORLD_RANK",
    "SLURM_PROCID",
    "LOCAL_RANK",  # all that Lightning gives the processes that it starts
)
_SIZE_VARIABLES = (
    "WORLD_SIZE",
    "OMPI_COMM_WORLD_SIZE",
    "PMI_SIZE",
    "MV2_COMM_WORLD_SIZE",
    "SLURM_STEP_NUM_TASKS",
)


def rank() -> int:
    """This process's rank: from torch.distributed, else from torchrun, MPI or Slurm, else 0."""
    group = _torch_distributed()
    return int(group.get_rank()) if group else _first_number(_RANK_VARIABLES, 0)


def barrier() -> None:
    """Wait for every rank."""
    mpi = sys.modules.get("mpi4py.MPI")
    if group := _torch_distributed():
        group.barrier()
    elif mpi and mpi.Is_initialized() and not mpi.Is_finalized():
        mpi.COMM_WORLD.Barrier()
    elif (size := _first_number(_SIZE_VARIABLES, 1)) > 1:
        warn(
            f"the clock cannot wait for all {size} ranks, because neither torch.distributed nor mpi4py is "
            "initialised: give Run a barrier"
        )


def synchronize() -> None:
    """Wait for the work queued on this process's PyTorch device, without waking one that is not in use."""
    torch = sys.modules.get("torch")
    for name in ("cuda", "xpu"):
        device = getattr(torch, name, None)
        if device and device.is_initialized():
            device.synchronize()
    if torch and torch.backends.mps.is_available():
        torch.mps.synchronize()


def _torch_distributed() -> Any:
    module = sys.modules.get("torch.distributed")
    return module if module and module.is_available() and module.is_initialized() else None


def _first_number(variables: tuple[str, ...], default: int) -> int:
    for variable in variables:
        value = os.environ.get(variable, "").strip()
        if value.isdecimal():
            return int(value)
    return default
