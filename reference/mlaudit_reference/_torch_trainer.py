"""Training steps and inference in PyTorch, data-parallel when started by torchrun."""

from __future__ import annotations

import os

import torch
import torch.distributed as dist
from torch import Tensor, nn

from ._job import Job
from ._workload import Array, Arrays, Metrics


class _Loss(nn.Module):
    """DistributedDataParallel synchronises only what goes through forward()."""

    def __init__(self, model: nn.Module) -> None:
        super().__init__()
        self.model = model

    def forward(self, *batch: Tensor) -> Tensor:
        loss: Tensor = self.model.loss(*batch)  # type: ignore[operator]
        return loss


class Trainer:
    def __init__(self, job: Job, seed: int) -> None:
        torch.set_num_threads(job.threads)
        torch.set_flush_denormal(True)  # Adam's moments of rare embeddings decay into slow denormals
        self._device = torch.device("cpu")
        if torch.cuda.is_available():
            self._device = torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)))
            torch.cuda.set_device(self._device)
        self.device_type = self._device.type
        self._bf16 = job.hyperparameters["precision"] == "bf16"

        torch.manual_seed(seed)
        self.model: nn.Module = job._workload.module("torch_model").Model(job.hyperparameters)
        self.model.to(self._device)
        self._loss: nn.Module = _Loss(self.model)
        if job.processes > 1:
            dist.init_process_group("nccl" if self.device_type == "cuda" else "gloo")
            self._loss = nn.parallel.DistributedDataParallel(self._loss)
            torch.manual_seed(seed + dist.get_rank())  # each rank drops different units

        self._optimizer: torch.optim.Optimizer
        if job.hyperparameters["opt_name"] == "sgd":
            self._optimizer = torch.optim.SGD(self.model.parameters(), momentum=0.9, fused=True)
        else:
            self._optimizer = torch.optim.Adam(self.model.parameters(), fused=True)

    def step(self, batch: Arrays, learning_rate: float) -> None:
        if not self.model.training:
            self.model.train()
        self._optimizer.param_groups[0]["lr"] = learning_rate
        with self._autocast():
            loss = self._loss(*map(self._tensor, batch))
        self._optimizer.zero_grad()
        loss.backward()
        self._optimizer.step()

    def predict(self, *inputs: Array) -> Arrays:
        if self.model.training:
            self.model.eval()
        with torch.no_grad(), self._autocast():
            outputs = self.model(*map(self._tensor, inputs))
        if isinstance(outputs, Tensor):
            outputs = (outputs,)
        return tuple((out.float() if out.is_floating_point() else out).cpu().numpy() for out in outputs)

    def share(self, metrics: Metrics) -> Metrics:
        shared = [metrics]
        if dist.is_initialized():
            dist.broadcast_object_list(shared)
        return shared[0]

    def close(self) -> None:
        if dist.is_initialized():
            dist.destroy_process_group()

    def _autocast(self) -> torch.autocast:
        return torch.autocast(self.device_type, torch.bfloat16, enabled=self._bf16)

    def _tensor(self, array: Array) -> Tensor:
        return torch.from_numpy(array).to(self._device)
