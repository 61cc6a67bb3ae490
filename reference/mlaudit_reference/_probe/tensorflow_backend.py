"""The operations in TensorFlow, each traced into a graph as in training."""

import functools
import itertools
from collections.abc import Callable
from typing import Any

import keras
import tensorflow as tf

from .._jobs.tf32 import turn_off_in_tensorflow
from .cases import ALL_REDUCE, MOST_RANKS, Case
from .timing import UnmeasurableError, time_calls

_TYPES = {"fp32": "float32", "bf16": "bfloat16"}
_collective_keys = itertools.count(1)


class Backend:
    # Between processes TensorFlow needs its gRPC server, which runs any graph that anyone sends to it.
    all_reduce_name = f"{ALL_REDUCE}-in-process"
    all_reduce_method = "TensorFlow's collective between devices of one process; no socket is involved"

    def __init__(self, threads: int) -> None:
        tf.config.threading.set_intra_op_parallelism_threads(threads)
        tf.config.threading.set_inter_op_parallelism_threads(1)
        turn_off_in_tensorflow()
        self.framework = f"tensorflow {tf.__version__}"
        self.device = "cuda" if tf.config.list_physical_devices("GPU") else "cpu"
        if self.device == "cpu":
            tf.config.set_logical_device_configuration(
                tf.config.list_physical_devices("CPU")[0],
                [tf.config.LogicalDeviceConfiguration()] * MOST_RANKS,
            )

    def time(self, case: Case, seconds: float) -> list[float]:
        # On a CPU a call returns only when it is done, and asking each device would be most of a short time.
        synchronise = tf.test.experimental.sync_devices if self.device == "cuda" else lambda: None
        try:
            call = self._all_reduce(case) if case.operation == ALL_REDUCE else build(case)
            return time_calls(call, seconds, synchronise=synchronise)
        except tf.errors.OpError as error:  # no memory, or no kernel for this precision
            raise UnmeasurableError(error.message) from error

    def _all_reduce(self, case: Case) -> Callable[[], Any]:
        elements, ranks = case.sizes
        devices = tf.config.list_logical_devices("GPU" if self.device == "cuda" else "CPU")[:ranks]
        if len(devices) < ranks:
            raise UnmeasurableError(f"{ranks} ranks need as many GPUs")
        key, buffers, tokens = next(_collective_keys), [], []
        for device in devices:
            with tf.device(device):
                buffers.append(tf.ones(elements, _TYPES[case.precision]))
                # Without a token for each, a graph runs the ranks in turn, and the first waits for ever.
                tokens.append(tf.Variable(0.0))
        collective = functools.partial(
            tf.raw_ops.CollectiveReduceV2, group_size=ranks, group_key=key, instance_key=key, final_op="Id"
        )

        def reduce(*parts: Any) -> list[Any]:
            sums = []
            for device, part, token in zip(devices, parts, tokens, strict=True):
                with tf.device(device.name):
                    sums.append(collective(input=part, merge_op="Add", ordering_token=[token.handle]))
            return sums

        call = _traced(reduce, *buffers)
        if not all(tf.reduce_all(total == ranks) for total in call()):
            raise UnmeasurableError("the all-reduce gave a wrong sum")
        return call


def build(case: Case) -> Callable[[], Any]:
    """A call that gives the product, or a layer's output and then its gradients."""
    dtype = _TYPES[case.precision]
    random = functools.partial(tf.random.normal, dtype=dtype)
    if case.operation == "matmul":
        m, n, k = case.sizes
        return _traced(lambda left, right: [left @ right], random((m, k)), random((k, n)))

    if case.operation == "conv":
        batch, side, into, out, kernel = case.sizes
        layer = keras.layers.Conv2D(out, kernel, padding="same", use_bias=False, dtype=dtype)
        operands = [random((batch, side, side, width)) for width in (into, out)]
    else:
        recurrent = {"lstm": keras.layers.LSTM, "gru": keras.layers.GRU}[case.operation]
        # The orthogonal initialiser has no bf16 kernel, and the weights' values do not matter here.
        layer = recurrent(
            case.sizes[-1], return_sequences=True, recurrent_initializer="glorot_uniform", dtype=dtype
        )
        operands = [random(case.sizes), random(case.sizes)]
    layer.build(tuple(operands[0].shape))

    def forward_and_backward(inputs: Any, upstream: Any) -> list[Any]:
        with tf.GradientTape() as tape:
            tape.watch(inputs)
            outputs = layer(inputs)
        return [outputs, *tape.gradient(outputs, [inputs, *layer.trainable_variables], upstream)]

    return _traced(forward_and_backward, *operands)


def _traced(function: Callable[..., Any], *operands: Any) -> Callable[[], Any]:
    """The operands stay arguments: as constants, the graph's optimiser would compute the result once."""
    return functools.partial(
        tf.function(function, autograph=False).get_concrete_function(*operands), *operands
    )
