import argparse
import dataclasses
from pathlib import PurePosixPath

import pytest

import mllog


@dataclasses.dataclass
class Settings:
    lora_rank: int = 16
    data: PurePosixPath = dataclasses.field(default_factory=lambda: PurePosixPath("/data"))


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
