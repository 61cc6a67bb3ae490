import argparse
import dataclasses
from pathlib import PurePosixPath

import pytest
import torch

import mllog


@dataclasses.dataclass
class Settings:
    lora_rank: int = 16
    data: PurePosixPath = dataclasses.field(default_factory=lambda: PurePosixPath("/data"))


@pytest.fixture
def run(new_run):
    with new_run() as run:
        yield run


def weights():
    return [torch.nn.Parameter(torch.zeros(1))]


def test_sources_are_merged_and_each_key_is_logged_once(run):
    with mllog.capture() as events:
        run.log_hyperparameters(
            {"seed": 1},
            Settings(),
            argparse.Namespace(lr=0.1),
            rename={"lr": "opt_base_learning_rate"},
            seed=2,
        )
        run.log_hyperparameters(seed=2)
    expected = {"seed": 2, "lora_rank": 16, "data": "/data", "opt_base_learning_rate": 0.1}
    assert [(event.key, event.value) for event in events] == list(expected.items())
    assert run.hyperparameters == expected


def test_the_last_source_wins_where_two_names_become_one_key(run):
    run.log_hyperparameters({"lr": 1}, {"rate": 2}, {"lr": 3}, rename={"lr": "rate"})
    assert run.hyperparameters == {"rate": 3}


def test_mistakes_are_errors_and_log_nothing(run):
    run.log_hyperparameters(seed=1)
    with pytest.raises(ValueError, match="seed is already logged as 1, not 2"):
        run.log_hyperparameters(other=0, seed=2)
    with pytest.raises(ValueError, match="cannot rename lr"):
        run.log_hyperparameters({"rate": 1}, rename={"lr": "opt_base_learning_rate"})
    with pytest.raises(TypeError, match="not from str"):
        run.log_hyperparameters("seed")
    assert run.hyperparameters == {"seed": 1}


def test_adamw_under_a_warm_up_with_biases_exempt_from_decay(run):
    groups = [{"params": weights()}, {"params": weights(), "weight_decay": 0.0}]
    optimiser = torch.optim.AdamW(groups, lr=4e-4, betas=(0.9, 0.95), eps=1e-5, weight_decay=0.1)
    torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: step / 100)
    run.log_hyperparameters(optimiser)
    assert run.hyperparameters == {
        "opt_name": "adamw",
        "opt_base_learning_rate": 4e-4,
        "opt_adamw_beta_1": 0.9,
        "opt_adamw_beta_2": 0.95,
        "opt_adamw_epsilon": 1e-5,
        "opt_adamw_weight_decay": 0.1,
    }


def test_sgd_with_rates_that_differ_logs_no_rate(run):
    optimiser = torch.optim.SGD([{"params": weights()}, {"params": weights(), "lr": 1}], lr=0.1, momentum=0.9)
    with pytest.warns(mllog.LogWarning, match="opt_base_learning_rate is not logged"):
        run.log_hyperparameters(optimiser)
    assert run.hyperparameters == {"opt_name": "sgd", "opt_momentum": 0.9, "opt_weight_decay": 0}
