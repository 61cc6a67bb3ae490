"""The operations, their shapes and the work that each stands for."""

import re
from collections.abc import Callable
from typing import NamedTuple

from mlaudit import MlauditError
from mlaudit.toolkit import suggest

BYTES = {"fp32": 4, "bf16": 2}
ALL_REDUCE = "allreduce"
MOST_ELEMENTS, MOST_FLOP, MOST_RANKS = 2**29, 10**13, 64
_PASSES = 3  # forward, the input's gradient and the weights' gradient, each as many products as the first


class Operation(NamedTuple):
    dimensions: tuple[str, ...]
    shapes: tuple[str, ...]
    flop: Callable[..., int]
    """Of the matrix products alone, with a multiplication and an addition counted as two."""
    elements: Callable[..., int]
    """Of the operands, roughly: for refusing what no memory holds."""


def _recurrent(gates: int) -> Operation:
    return Operation(
        ("BATCH", "STEPS", "WIDTH"),
        ("32x50x256",),
        flop=lambda batch, steps, width: _PASSES * 2 * batch * steps * gates * 2 * width**2,
        elements=lambda batch, steps, width: gates * width * (batch * steps + 2 * width),
    )


OPERATIONS = {
    "matmul": Operation(
        ("M", "N", "K"),
        ("1024x1024x1024", "64x2048x2048", "1x2048x2048"),
        flop=lambda m, n, k: 2 * m * n * k,
        elements=lambda m, n, k: m * k + k * n + m * n,
    ),
    "conv": Operation(
        ("BATCH", "SIDE", "IN", "OUT", "KERNEL"),
        ("8x56x64x64x3", "8x14x1024x256x1", "64x14x16x16x3"),
        flop=lambda batch, side, into, out, kernel: _PASSES * 2 * batch * side**2 * into * out * kernel**2,
        elements=lambda batch, side, into, out, kernel: (
            batch * side**2 * (into + out) + into * out * kernel**2
        ),
    ),
    "lstm": _recurrent(gates=4),
    "gru": _recurrent(gates=3),
    ALL_REDUCE: Operation(
        ("ELEMENTS", "RANKS"),
        ("100000x2", "4000000x2"),
        flop=lambda elements, ranks: 0,
        elements=lambda elements, ranks: elements * ranks,
    ),
}


class Case(NamedTuple):
    operation: str
    sizes: tuple[int, ...]
    precision: str

    @property
    def shape(self) -> str:
        return "x".join(map(str, self.sizes))

    def rate(self, seconds: float) -> tuple[float, str]:
        if self.operation == ALL_REDUCE:
            return self.sizes[0] * BYTES[self.precision] / seconds / 1e9, "GB/s"
        return OPERATIONS[self.operation].flop(*self.sizes) / seconds / 1e9, "GFLOP/s"


def parse_cases(text: str, precision: str) -> list[Case]:
    """`matmul` gives that operation's usual shapes, and `matmul=8x8x8` gives one."""
    name, equals, shape = (part.strip() for part in text.lower().partition("="))
    if name not in OPERATIONS:
        raise MlauditError(f"there is no operation {name}; {suggest(name, list(OPERATIONS))}")
    shapes = (shape,) if equals else OPERATIONS[name].shapes
    return [Case(name, _sizes(name, each), precision) for each in shapes]


def _sizes(name: str, shape: str) -> tuple[int, ...]:
    operation, words = OPERATIONS[name], re.split(r"\s*[x\N{MULTIPLICATION SIGN}]\s*", shape)
    if len(words) != len(operation.dimensions) or not all(re.fullmatch("[1-9][0-9]{0,11}", w) for w in words):
        raise MlauditError(
            f"the shape of {name} is {shape!r}, but must be {'x'.join(operation.dimensions)} "
            f"in whole numbers above 0, such as {operation.shapes[0]}"
        )
    sizes = tuple(map(int, words))
    if operation.elements(*sizes) > MOST_ELEMENTS or operation.flop(*sizes) > MOST_FLOP:
        raise MlauditError(
            f"{name}={shape} is too large: the limits are {MOST_ELEMENTS} elements and {MOST_FLOP:.0e} FLOP"
        )
    if name == ALL_REDUCE and not 2 <= sizes[1] <= MOST_RANKS:
        raise MlauditError(f"{name}={shape} needs from 2 to {MOST_RANKS} ranks, not {sizes[1]}")
    if name == "conv" and sizes[-1] % 2 == 0:
        raise MlauditError(
            f"{name}={shape} needs a kernel of odd size, so that padding keeps the image's size"
        )
    return sizes
