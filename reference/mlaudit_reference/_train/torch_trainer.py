"""Training steps and inference in PyTorch, data-parallel when started by torchrun."""

import contextlib
import functools
import gc
import os
from collections.abc import Callable, Iterable
from typing import Any

import torch
import torch.distributed as dist
from torch import Tensor, nn

from .._define.interfaces import Array, Arrays, Metrics
from .._define.optimisation import MOMENTUM, Optimisation, read_optimisation
from .._jobs.job import Job
from .._jobs.tf32 import turn_off_in_torch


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
        self._settings = read_optimisation(job.hyperparameters)

        torch.manual_seed(seed)
        self.model: nn.Module = job._workload.torch_model(job.hyperparameters)
        self.model.to(self._device)
        turn_off_in_torch()  # only now, as the model's code may have turned it on
        if self._bf16:
            keep_recurrent_layers_in_fp32(self.model, self.device_type)
        self._loss: nn.Module = _Loss(self.model)
        self.optimiser = _optimiser(self.model.parameters(), self._settings)
        if job.processes > 1:
            dist.init_process_group("nccl" if self.device_type == "cuda" else "gloo")
            torch.manual_seed(seed + dist.get_rank())  # each rank drops different units

    def distribute(self) -> None:
        if dist.is_initialized():
            self._loss = nn.parallel.DistributedDataParallel(self._loss)

    def step(self, batch: Arrays, learning_rate: float) -> None:
        if not self.model.training:
            self.model.train()
        for group in self.optimiser.param_groups:
            group["lr"] = learning_rate
        self.optimiser.zero_grad()
        steps = self._settings.accumulation
        *earlier, last = zip(*(self._tensor(column).chunk(steps) for column in batch), strict=True)
        with getattr(self._loss, "no_sync", contextlib.nullcontext)():
            for part in earlier:
                self._add_gradients(part)
        self._add_gradients(last)
        if self._settings.clip_norm:
            nn.utils.clip_grad_norm_(self.model.parameters(), self._settings.clip_norm)
        self.optimiser.step()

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
            # A wrapper that outlived the group would join gloo's threads while holding the GIL, and hang.
            self._loss = _Loss(self.model)
            gc.collect()
            dist.destroy_process_group()

    def _add_gradients(self, part: tuple[Tensor, ...]) -> None:
        with self._autocast():
            loss = self._loss(*part)
        (loss / self._settings.accumulation).backward()

    def _autocast(self) -> torch.autocast:
        return torch.autocast(self.device_type, torch.bfloat16, enabled=self._bf16)

    def _tensor(self, array: Array) -> Tensor:
        return torch.from_numpy(array).to(self._device)


def _optimiser(weights: Iterable[nn.Parameter], settings: Optimisation) -> torch.optim.Optimizer:
    by_decay: dict[float, list[nn.Parameter]] = {}
    for weight in weights:
        if weight.requires_grad:
            by_decay.setdefault(settings.weight_decay if weight.dim() > 1 else 0, []).append(weight)
    groups = [
        {"params": group, "lr": settings.base_rate, "weight_decay": decay}
        for decay, group in by_decay.items()
    ]
    if settings.name == "sgd":
        return torch.optim.SGD(groups, momentum=MOMENTUM, fused=True)
    adam = torch.optim.AdamW if settings.name == "adamw" else torch.optim.Adam
    return adam(groups, betas=settings.betas, eps=settings.epsilon, fused=True)


def keep_recurrent_layers_in_fp32(model: nn.Module, device_type: str) -> None:
    """Under autocast, cuDNN's run in fp16, which would need loss scaling. On a CPU without bf16 they fail."""

    def in_fp32(forward: Callable[..., Any], inputs: Tensor, *arguments: Any, **keywords: Any) -> Any:
        with torch.autocast(device_type, enabled=False):
            return forward(inputs.float(), *arguments, **keywords)

    for layer in model.modules():
        if isinstance(layer, nn.RNNBase):
            layer.forward = functools.partial(in_fp32, layer.forward)
