"""A workload that logs what its process sees, and a measure that tells fp32 from TF32."""

import sys

import numpy as np

from mlaudit_reference import find_workload

MOST_FP32_ERROR = 5e-5  # fp32 gives about 3e-7 here, and TF32 3e-4
BUNDLED = find_workload("sentiment_analysis")


class Witness(type(BUNDLED)):
    task, torch_model, keras_model = BUNDLED.task, BUNDLED.torch_model, BUNDLED.keras_model

    def train(self, session):
        if "keras" in sys.modules:
            framework, gpus = "tensorflow", len(sys.modules["tensorflow"].config.list_physical_devices("GPU"))
        else:
            framework, gpus = "pytorch", sys.modules["torch"].cuda.device_count()
        session.run.event("visible_gpus", gpus)
        session.run.event("fp32_error", fp32_error(framework))
        return super().train(session)


def fp32_error(framework):
    """The larger of a matrix product's and a convolution's, since they have separate switches."""
    left, right = np.random.default_rng(0).normal(size=(2, 512, 512)).astype("float32")
    products = in_torch(left, right) if framework == "pytorch" else in_tensorflow(left, right)
    exact = left.astype("float64") @ right.astype("float64")
    return max(float(np.linalg.norm(each - exact) / np.linalg.norm(exact)) for each in products)


def in_torch(left, right):
    import torch

    device = "cuda" if torch.cuda.is_available() else "cpu"
    left, right = torch.tensor(left, device=device), torch.tensor(right, device=device)
    # With filters as large as its images, a convolution is the same product.
    convolved = torch.conv2d(left.view(512, 32, 4, 4), right.T.reshape(512, 32, 4, 4))
    return [product.reshape(512, 512).cpu().numpy() for product in (left @ right, convolved)]


def in_tensorflow(left, right):
    import tensorflow as tf

    convolved = tf.nn.conv2d(left.reshape(512, 4, 4, 32), right.reshape(4, 4, 32, 512), 1, "VALID")
    return [product.numpy().reshape(512, 512) for product in (tf.matmul(left, right), convolved)]
