"""A closed result compares frameworks only if both hold the same function."""

import numpy as np
import pytest
import torch

from mlaudit_reference import find_workload, plan_job

RNG = np.random.default_rng(0)
INPUTS = {
    "image_classification": [RNG.random((6, 28, 28), np.float32)],
    "recommendation": [RNG.integers(600, size=6), RNG.integers(9000, size=6)],
    "sentiment_analysis": [RNG.integers(8000, size=(6, 40))],
}


def weights_in_keras_layout(model):
    for layer in model.modules():
        for weight in layer.parameters(recurse=False):
            keep = isinstance(layer, torch.nn.Embedding) or weight.dim() == 1
            yield weight.detach().permute(*range(weight.dim()) if keep else (*range(2, weight.dim()), 1, 0))


@pytest.mark.parametrize("benchmark", INPUTS)
def test_the_same_weights_give_the_same_outputs_and_loss(benchmark):
    workload, settings = find_workload(benchmark), plan_job(benchmark).hyperparameters
    torch.manual_seed(0)
    ours, (theirs, their_loss, _) = workload.torch_model(settings).eval(), workload.keras_model(settings)
    for weight in ours.parameters():
        torch.nn.init.normal_(weight, std=0.3)
    for variable, weight in zip(theirs.trainable_variables, weights_in_keras_layout(ours), strict=True):
        variable.assign(weight.numpy())
    inputs, labels = list(map(torch.from_numpy, INPUTS[benchmark])), np.array([0, 1, 1, 0, 1, 0])

    outputs = theirs(INPUTS[benchmark])

    with torch.no_grad():
        np.testing.assert_allclose(outputs, ours(*inputs), rtol=1e-3, atol=1e-4)
        loss = float(ours.loss(*inputs, torch.from_numpy(labels)))
    assert float(their_loss(labels, outputs)) == pytest.approx(loss, rel=1e-3)
