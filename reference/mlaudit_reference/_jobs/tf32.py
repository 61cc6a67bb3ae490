"""Makes fp32 mean fp32. GPUs would otherwise multiply in TF32, with 10 bits of mantissa in place of 23."""

from typing import Any

WITHOUT_TF32 = {"NVIDIA_TF32_OVERRIDE": "0"}
"""The environment in which to start a framework: NVIDIA's libraries put this variable above its switches."""


def turn_off_in_tensorflow() -> None:
    import tensorflow as tf

    tf.config.experimental.enable_tensor_float_32_execution(False)


def turn_off_in_torch() -> None:
    """Also where TORCH_ALLOW_TF32_CUBLAS_OVERRIDE has turned it on, as in NVIDIA's containers."""
    import torch

    backends: Any = torch.backends
    if hasattr(backends, "fp32_precision"):  # the newer switches, which the older ones do not reset
        for switch in (backends, backends.cudnn, backends.mkldnn.conv, backends.mkldnn.rnn):
            switch.fp32_precision = "none"
    torch.set_float32_matmul_precision("highest")
    backends.cudnn.allow_tf32 = False


def is_on_in_torch(device_type: str) -> bool:
    """On a CPU, the same switches can have fp32 multiplied in bf16."""
    import torch

    backends: Any = torch.backends
    if not hasattr(backends, "fp32_precision"):
        return device_type == "cuda" and (backends.cuda.matmul.allow_tf32 or backends.cudnn.allow_tf32)
    if device_type == "cuda":
        switches = (backends.cuda.matmul, backends.cudnn.conv, backends.cudnn.rnn)
        return any(switch.fp32_precision == "tf32" for switch in switches)
    switches = (backends.mkldnn.matmul, backends.mkldnn.conv, backends.mkldnn.rnn)
    return any(switch.fp32_precision == "bf16" for switch in switches)
