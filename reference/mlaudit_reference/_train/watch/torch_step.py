"""What PyTorch does until an optimiser's first step: in which precision, where, and with what clipping."""

import math
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import Any

import torch
from torch import Tensor
from torch.nn.modules.module import register_module_forward_pre_hook

from ..._define.optimisation import ACCUMULATION, CLIP_NORM
from .observer import tap

_LOWEST_FIRST = {torch.float16: "fp16", torch.bfloat16: "bf16", torch.float32: "fp32", torch.float64: "fp64"}
_ROUNDING = 1.01
# The second is called by the first however that was imported, but is not in every release.
_CLIPPERS = ((torch.nn.utils, "clip_grad_norm_"), (torch.nn.utils.clip_grad, "_clip_grads_with_norm_"))

uncompiled: Callable[[Callable[..., Any]], Callable[..., Any]] = torch.compiler.disable


class FirstStep:
    def __init__(self) -> None:
        self.is_open = False
        self.rows: int | None = None
        """Of the first input to a module in training."""
        self._types: set[torch.dtype] = set()
        self._devices: set[str] = set()
        self._backward_passes = 0
        self._clip_norm: float | None = None
        self._taps = ExitStack()

    def begin(self) -> None:
        self.is_open = True
        self._input_hook = self._taps.enter_context(register_module_forward_pre_hook(self._note_input))
        self._taps.enter_context(tap(torch.autograd, "backward", self._note_backward, uncompiled))
        for module, name in _CLIPPERS:
            if hasattr(module, name):
                self._taps.enter_context(tap(module, name, self._note_clipping, uncompiled))

    def end(self) -> None:
        self.is_open = False
        self._taps.close()

    def note_gradients(self, weights: list[Tensor], limit: float) -> None:
        """A loop may clip by a method of its own, but has not if its gradients are above the limit."""
        if self._clip_norm is None:
            norms = (float(weight.grad.norm()) for weight in weights if weight.grad is not None)
            if math.hypot(*norms) > _ROUNDING * limit:
                self._clip_norm = 0

    def settings(self) -> dict[str, Any]:
        accelerators = self._devices - {"cpu"}
        found = {
            "precision": next((name for kind, name in _LOWEST_FIRST.items() if kind in self._types), None),
            "device": min(accelerators or self._devices, default=None),
            ACCUMULATION: self._backward_passes or None,
            CLIP_NORM: self._clip_norm,
        }
        return {key: value for key, value in found.items() if value is not None}

    def _note_input(self, _module: Any, inputs: tuple[Any, ...]) -> None:
        if torch.compiler.is_compiling() or not torch.is_grad_enabled():
            return
        if inputs and isinstance(inputs[0], Tensor) and inputs[0].dim():
            self.rows = len(inputs[0])
            self._input_hook.remove()

    def _note_backward(self, tensors: Any, *_: Any, **__: Any) -> None:
        """Gradients have the types that the forward pass computed in, however it came to them."""
        if torch.is_grad_enabled():  # not within another pass, as for a checkpoint
            self._backward_passes += 1
        for node in _graph_of([tensors] if isinstance(tensors, Tensor) else tensors):
            if node.name() == "CompiledFunctionBackward":  # it stands for many operations
                self._note_tensors(node.saved_tensors)
            self._taps.enter_context(node.register_prehook(self._note_tensors))

    def _note_tensors(self, tensors: tuple[Any, ...]) -> None:
        for tensor in tensors:
            if isinstance(tensor, Tensor):
                self._types.add(tensor.dtype)
                self._devices.add(tensor.device.type)

    def _note_clipping(self, parameters: Any, max_norm: float, *_: Any, **__: Any) -> None:
        if max_norm < math.inf:  # an infinite limit only measures the norm
            self._clip_norm = float(max_norm)


def _graph_of(outputs: Any) -> Iterator[Any]:
    pending, seen = [getattr(output, "grad_fn", None) for output in outputs], {None}
    while pending:
        node: Any = pending.pop()
        if node not in seen:
            seen.add(node)
            pending += (earlier for earlier, _ in node.next_functions)
            yield node
