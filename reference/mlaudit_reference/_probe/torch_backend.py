"""The operations in PyTorch."""

import functools
import json
import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import torch
import torch.distributed as dist
from torch import Tensor, nn
from torch.multiprocessing.spawn import ProcessException, start_processes

from .._jobs.tf32 import turn_off_in_torch
from .cases import ALL_REDUCE, Case
from .timing import UnmeasurableError, time_calls

_TYPES = {"fp32": torch.float32, "bf16": torch.bfloat16}
_LOOPBACK = {"linux": "lo", "darwin": "lo0"}
_TIMES_FILE = "times.json"


class Backend:
    all_reduce_name = ALL_REDUCE

    def __init__(self, threads: int) -> None:
        torch.set_num_threads(threads)
        torch.set_flush_denormal(True)  # gradients that fade through many steps would time the slow path
        torch.backends.cudnn.benchmark = True
        turn_off_in_torch()
        self.framework = f"torch {torch.__version__}"
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        self.all_reduce_method = f"a process for each rank, with {_library(self.device)} on this machine"

    def time(self, case: Case, seconds: float) -> list[float]:
        try:
            if case.operation == ALL_REDUCE:
                return self._time_all_reduce(case, seconds)
            return time_calls(build(case, self.device), seconds, synchronise=_synchroniser(self.device))
        except (RuntimeError, ProcessException) as error:  # no memory, or no kernel for this precision
            raise UnmeasurableError(str(error)) from error

    def _time_all_reduce(self, case: Case, seconds: float) -> list[float]:
        ranks = case.sizes[1]
        if self.device == "cuda" and ranks > torch.cuda.device_count():
            raise UnmeasurableError(f"{ranks} ranks need as many GPUs")
        with tempfile.TemporaryDirectory(prefix="mlaudit-probe-") as scratch:
            order = (case, seconds, self.device, Path(scratch))
            start_processes(_rank, order, ranks, daemon=True)  # type: ignore[no-untyped-call]
            times: list[float] = json.loads(Path(scratch, _TIMES_FILE).read_bytes())
        return times


def build(case: Case, device: str) -> Callable[[], tuple[Tensor, ...]]:
    """A call that gives the product, or a layer's output and then its gradients."""
    dtype = _TYPES[case.precision]
    random = functools.partial(torch.randn, dtype=dtype, device=device)
    if case.operation == "matmul":
        m, n, k = case.sizes
        left, right = random(m, k), random(k, n)
        return lambda: (left @ right,)

    layer: nn.Module
    if case.operation == "conv":
        batch, side, into, out, kernel = case.sizes
        layer = nn.Conv2d(into, out, kernel, padding=kernel // 2, bias=False)
        layer.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
        inputs, upstream = (random(batch, side, side, width).permute(0, 3, 1, 2) for width in (into, out))
    else:
        batch, steps, width = case.sizes
        layer = {"lstm": nn.LSTM, "gru": nn.GRU}[case.operation](width, width, batch_first=True)
        inputs, upstream = random(batch, steps, width), random(batch, steps, width)
    sources = [inputs.requires_grad_(), *layer.to(device, dtype).parameters()]

    def forward_and_backward() -> tuple[Tensor, ...]:
        outputs = layer(inputs) if case.operation == "conv" else layer(inputs)[0]
        return outputs, *torch.autograd.grad(outputs, sources, upstream)

    return forward_and_backward


def _rank(rank: int, case: Case, seconds: float, device: str, folder: Path) -> None:
    elements, ranks = case.sizes
    torch.set_num_threads(1)
    if device == "cuda":
        torch.cuda.set_device(rank)
    if interface := _LOOPBACK.get(sys.platform):
        os.environ.update(GLOO_SOCKET_IFNAME=interface, NCCL_SOCKET_IFNAME=interface)
    # A TCP store would listen on every interface.
    store = dist.FileStore(str(folder / "store"), ranks)  # type: ignore[attr-defined]
    dist.init_process_group(_library(device), store=store, rank=rank, world_size=ranks)
    buffer = torch.empty(elements, dtype=_TYPES[case.precision], device=device)

    def prepare() -> None:
        buffer.fill_(1)
        dist.barrier()

    def largest(values: list[float]) -> list[float]:
        shared = torch.tensor(values, dtype=torch.float64, device=device)
        dist.all_reduce(shared, dist.ReduceOp.MAX)
        return shared.tolist()

    times = time_calls(
        lambda: dist.all_reduce(buffer),
        seconds,
        synchronise=_synchroniser(device),
        prepare=prepare,
        agree=lambda repeats: int(largest([repeats])[0]),
    )
    if not (buffer == ranks).all():
        raise RuntimeError("the all-reduce gave a wrong sum")
    times = largest(times)  # it is over when the last rank has the sum
    if rank == 0:
        (folder / _TIMES_FILE).write_text(json.dumps(times), encoding="utf-8")
    dist.destroy_process_group()


def _library(device: str) -> str:
    return "nccl" if device == "cuda" else "gloo"


def _synchroniser(device: str) -> Callable[[], None]:
    return torch.cuda.synchronize if device == "cuda" else torch.cpu.synchronize
