"""Ranks, barriers and device synchronisation, from the frameworks that the script has itself imported."""

import os
import sys
from typing import Any

from .warning import warn

# The innermost launcher comes first: mpirun inside a Slurm job inherits Slurm's variables.
_RANK_VARIABLES = (
    "OMPI_COMM_WORLD_RANK",
    "PMI_RANK",
    "PMIX_RANK",
    "MV2_COMM_WORLD_RANK",
    "SLURM_PROCID",
)
_LOCAL_VARIABLES = ("OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "SLURM_LOCALID")
_SIZE_VARIABLES = (
    "WORLD_SIZE",
    "OMPI_COMM_WORLD_SIZE",
    "PMI_SIZE",
    "MV2_COMM_WORLD_SIZE",
    "SLURM_STEP_NUM_TASKS",
)


def rank() -> int:
    """This process's rank: from torch.distributed, else from torchrun, MPI, Slurm or Lightning, else 0.

    ``NODE_RANK`` and ``LOCAL_RANK`` always tell rank 0 from the others, but give the exact number only with
    ``LOCAL_WORLD_SIZE``, or with ``WORLD_SIZE`` and the number of nodes.
    """
    distributed = _initialised_torch_distributed()
    if distributed:
        return int(distributed.get_rank())
    stated = _number_from_environment(("RANK",), default=-1)
    return stated if stated >= 0 else _launched_rank()


def _launched_rank() -> int:
    """Lightning starts processes with only a local and a node rank, and they inherit a launcher's own."""
    of_launcher = _number_from_environment(_RANK_VARIABLES, default=0)
    local = _number_from_environment(("LOCAL_RANK",), default=0)
    is_inherited = local > _number_from_environment(_LOCAL_VARIABLES, default=local)
    if of_launcher and not is_inherited:
        return of_launcher
    node = _number_from_environment(("NODE_RANK", "GROUP_RANK"), default=of_launcher)
    nodes = _number_from_environment(("NNODES", "SLURM_NNODES"), default=0)
    world = _number_from_environment(("WORLD_SIZE",), default=0)
    even_share = world // nodes if nodes else 1
    per_node = _number_from_environment(("LOCAL_WORLD_SIZE",), default=even_share)
    return node * max(per_node, 1) + local


def barrier() -> None:
    """Wait for every rank."""
    distributed = _initialised_torch_distributed()
    if distributed:
        distributed.barrier()
        return
    mpi = sys.modules.get("mpi4py.MPI")
    if mpi and mpi.Is_initialized() and not mpi.Is_finalized():
        mpi.COMM_WORLD.Barrier()
        return
    size = _number_from_environment(_SIZE_VARIABLES, default=1)
    if size > 1:
        warn(
            f"the clock cannot wait for all {size} ranks, because neither torch.distributed nor mpi4py is "
            "initialised: give Run a barrier"
        )


def synchronize() -> None:
    """Wait for the work queued on this process's PyTorch device, without waking one that is not in use."""
    torch = sys.modules.get("torch")
    if torch is None:
        return
    for name in ("cuda", "xpu"):
        device = getattr(torch, name, None)
        if device and device.is_initialized():
            device.synchronize()
    if torch.backends.mps.is_available():
        torch.mps.synchronize()


def _initialised_torch_distributed() -> Any:
    module = sys.modules.get("torch.distributed")
    if module and module.is_available() and module.is_initialized():
        return module
    return None


def _number_from_environment(variables: tuple[str, ...], default: int) -> int:
    for variable in variables:
        value = os.environ.get(variable, "").strip()
        if value.isdecimal():
            return int(value)
    return default
