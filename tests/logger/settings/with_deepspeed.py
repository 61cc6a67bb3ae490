"""DeepSpeed's real classes, on the CPU. Only `make lowest-check` runs this file."""

import json

import deepspeed
import pytest
import torch
from deepspeed.ops.adam import DeepSpeedCPUAdam
from deepspeed.runtime import lr_schedules

from logger.test_adapters import fit_lightning
from logger.trainings import ADAMW, ADAMW_AS_LOGGED, UNREACHABLE, weights

# Each has a peak of 4e-4, which for all but the cosine is not the optimiser's rate.
SCHEDULES = [
    ("WarmupLR", 0.1, {"warmup_max_lr": 4e-4}),
    ("WarmupLR", 1e-6, {"warmup_min_lr": 1e-6, "warmup_max_lr": 4e-4}),
    ("WarmupDecayLR", 0.1, {"warmup_max_lr": 4e-4, "total_num_steps": 2000}),
    ("WarmupCosineLR", 4e-4, {"total_num_steps": 2000}),
    ("OneCycle", 0.1, {"cycle_min_lr": 1e-6, "cycle_max_lr": 4e-4, "cycle_momentum": False}),
]
each_schedule = pytest.mark.parametrize(("name", "rate", "options"), SCHEDULES)


@each_schedule
def test_an_optimiser_under_a_schedule(run, name, rate, options):
    schedule = getattr(lr_schedules, name)(torch.optim.AdamW(weights(), **ADAMW | {"lr": rate}), **options)
    run.log_hyperparameters(schedule.optimizer)
    assert run.hyperparameters == ADAMW_AS_LOGGED


@each_schedule
@pytest.mark.parametrize("stage", [0, 2, 3])
def test_an_engine(run, process_group, stage, name, rate, options):
    config = {
        "train_batch_size": 4,
        "zero_optimization": {"stage": stage},
        "optimizer": {"type": "AdamW", "params": ADAMW | {"lr": rate, "torch_adam": True}},
        "scheduler": {"type": name, "params": options},
    }
    model = torch.nn.Linear(2, 2)
    engine, optimiser, *_ = deepspeed.initialize(
        model=model, model_parameters=model.parameters(), config=config
    )
    run.log_hyperparameters(engine)
    run.log_hyperparameters(optimiser)
    assert run.hyperparameters == ADAMW_AS_LOGGED


@pytest.fixture(scope="module")
def process_group(tmp_path_factory):
    """One for the module, since DeepSpeed remembers it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GLOO_SOCKET_IFNAME", "lo")
        store = tmp_path_factory.mktemp("group") / "store"
        torch.distributed.init_process_group("gloo", store.as_uri(), rank=0, world_size=1)
        yield
        torch.distributed.destroy_process_group()


@pytest.fixture(autouse=True)
def local_rank(alone, monkeypatch):
    monkeypatch.setenv("LOCAL_RANK", "0")


@pytest.mark.parametrize(("decouples", "name"), [(True, "adamw"), (False, "adam")])
def test_the_adam_for_offloading(run, decouples, name):
    run.log_hyperparameters(DeepSpeedCPUAdam(weights(), adamw_mode=decouples, **ADAMW))
    assert (run.hyperparameters["opt_name"], run.hyperparameters[f"opt_{name}_beta_2"]) == (name, 0.95)


def test_lightning_with_a_warm_up(new_run, monkeypatch):
    monkeypatch.setattr("lightning.pytorch.core.optimizer._validate_scheduler_api", lambda *_: None)
    with new_run(target=UNREACHABLE) as run:
        fit_lightning(run, schedule=lambda of: lr_schedules.WarmupLR(of, warmup_max_lr=4e-4), max_steps=1)
    assert run.hyperparameters["opt_base_learning_rate"] == 4e-4


def test_the_trainer_on_two_ranks(torchrun):
    done = torchrun("""
        import json, torch, transformers, mllog
        from mllog.transformers import RunCallback

        class Model(torch.nn.Linear):
            def forward(self, x):
                return {"loss": super().forward(x).mean()}

        auto = lambda *names: dict.fromkeys(names, "auto")
        adam = auto("lr", "betas", "eps", "weight_decay")
        config = {
            **auto("train_batch_size", "train_micro_batch_size_per_gpu", "gradient_clipping"),
            "zero_optimization": {"stage": 1},
            "optimizer": {"type": "AdamW", "params": {**adam, "torch_adam": True}},
            "scheduler": {"type": "WarmupLR", "params": auto("warmup_max_lr", "warmup_num_steps")},
        }
        arguments = transformers.TrainingArguments(
            "out", deepspeed=config, learning_rate=4e-4, adam_beta2=0.95, adam_epsilon=1e-5, weight_decay=0.1,
            warmup_steps=5, max_grad_norm=0.3, max_steps=2, report_to="none", save_strategy="no",
        )
        with mllog.Run("a", org="o", platform="p", target=mllog.Target(at_least=1)) as run:
            rows = [{"x": torch.ones(2)}] * 64
            trainer = transformers.Trainer(Model(2, 2), arguments, train_dataset=rows)
            trainer.add_callback(RunCallback(run, "a"))
            trainer.train()
        assert type(trainer.model_wrapped).__name__ == "DeepSpeedEngine"
        if run.rank == 0:
            print("settings", json.dumps(dict(run.hyperparameters)))
    """)
    settings = json.loads(done.stdout.partition("\nsettings ")[2].splitlines()[0])
    others = {"global_batch_size": 16, "opt_learning_rate_warmup_steps": 5, "opt_gradient_clip_norm": 0.3}
    assert settings.items() >= (ADAMW_AS_LOGGED | others).items()
