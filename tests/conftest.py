import sys

import pytest


@pytest.fixture(autouse=True)
def denormals_restored():
    """Training flushes them to zero for the whole process, and Hypothesis then refuses to draw floats."""
    yield
    if torch := sys.modules.get("torch"):
        torch.set_flush_denormal(False)
