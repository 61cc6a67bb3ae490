"""NeMo's and Megatron's real classes, on the CPU. Only `make lowest-check` runs this file."""

import pytest
import torch
from megatron.core.optimizer import ChainedOptimizer, FP32Optimizer, OptimizerConfig
from megatron.core.optimizer.cpu_offloading.hybrid_optimizer import HybridDeviceOptimizer
from megatron.core.optimizer_param_scheduler import OptimizerParamScheduler
from nemo.core import optim

from logger.trainings import ADAMW, ADAMW_AS_LOGGED, weights


def chain(length):
    config = OptimizerConfig(lr=4e-4)
    return ChainedOptimizer(
        [FP32Optimizer(torch.optim.AdamW(weights(), **ADAMW), config, None) for _ in range(length)]
    )


@pytest.fixture(autouse=True)
def no_gpu(monkeypatch):
    """Megatron asks for the GPU's stream, and makes its loss scale there."""
    monkeypatch.setattr(torch.cuda, "current_stream", lambda: None)
    monkeypatch.setattr(torch.cuda, "Stream", lambda: None)
    make = torch.tensor
    monkeypatch.setattr(torch, "tensor", lambda *data, device=None, **options: make(*data, **options))


@pytest.mark.parametrize("length", [1, 2])
def test_nemos_wrapper_under_nemos_warm_up(run, length):
    wrapper = optim.McoreDistributedOptimizer(chain(length))
    optim.CosineAnnealing(wrapper, max_steps=100, warmup_steps=10)
    assert wrapper.param_groups[0]["lr"] < 4e-4
    run.log_hyperparameters(wrapper)
    assert run.hyperparameters == ADAMW_AS_LOGGED


@pytest.mark.parametrize("start", [0.0, 1e-6])
def test_megatrons_chain_under_megatrons_warm_up(run, start):
    schedule = OptimizerParamScheduler(
        chain(2), start, 4e-4, 0.0, 10, 100, "cosine", 0.1, 0.1, 100, "constant"
    )
    assert schedule.optimizer.param_groups[0]["lr"] == start
    run.log_hyperparameters(schedule.optimizer)
    assert run.hyperparameters == ADAMW_AS_LOGGED


def test_megatrons_offloading(run):
    kinds = {"cpu_optimizer_cls": torch.optim.AdamW, "gpu_optimizer_cls": torch.optim.AdamW}
    run.log_hyperparameters(HybridDeviceOptimizer(weights(), 1.0, **kinds, **ADAMW))
    assert run.hyperparameters == ADAMW_AS_LOGGED


def test_nemos_wrapper_with_main_parameters(run):
    wrapper = object.__new__(optim.MainParamsOptimizerWrapper)  # its constructor needs Apex and a GPU
    wrapper.optimizer = torch.optim.AdamW(weights(), **ADAMW)
    run.log_hyperparameters(wrapper)
    assert run.hyperparameters == ADAMW_AS_LOGGED


@pytest.mark.parametrize("kind", [optim.Novograd, optim.Adan])
def test_nemos_own_algorithms(run, kind):
    run.log_hyperparameters(kind(weights(), lr=4e-4))
    assert run.hyperparameters["opt_name"] == kind.__name__.lower()
