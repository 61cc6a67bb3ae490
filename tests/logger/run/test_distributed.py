import sys
import types

import pytest

import mllog

SETTINGS = {"seed": 1, "global_batch_size": 8, "gradient_accumulation_steps": 1}


@pytest.mark.parametrize(
    ("variables", "rank"),
    [
        ({}, 0),
        ({"RANK": "3", "LOCAL_RANK": "1", "SLURM_PROCID": "0"}, 3),
        ({"SLURM_PROCID": "5"}, 5),
        ({"OMPI_COMM_WORLD_RANK": "2", "SLURM_PROCID": "0"}, 2),
        ({"PMI_RANK": "4"}, 4),
        ({"RANK": "", "PMIX_RANK": "6"}, 6),
        ({"SLURM_PROCID": "0", "SLURM_LOCALID": "0", "LOCAL_RANK": "3", "NODE_RANK": "0"}, 3),
        ({"SLURM_PROCID": "9", "SLURM_LOCALID": "1", "LOCAL_RANK": "1", "NODE_RANK": "1"}, 9),
        ({"SLURM_PROCID": "1", "SLURM_LOCALID": "0", "LOCAL_RANK": "2", "LOCAL_WORLD_SIZE": "8"}, 10),
        ({"NODE_RANK": "1"}, 1),
        ({"NODE_RANK": "1", "LOCAL_RANK": "2", "WORLD_SIZE": "16", "SLURM_NNODES": "2"}, 10),
    ],
)
def test_rank_from_the_launcher(monkeypatch, variables, rank):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert mllog.rank() == rank


def test_other_ranks_write_nothing_but_know_when_to_stop(monkeypatch, new_run, log):
    monkeypatch.setenv("SLURM_PROCID", "1")
    with mllog.capture() as events, new_run(target=mllog.Target(at_least=1)) as run:
        run.log_hyperparameters(SETTINGS)
        with run.timed():
            assert run.report(1)
    assert (events, log.exists(), run.outcome) == ([], False, "success")


def test_all_ranks_write_their_own_files_when_asked(tmp_path, read):
    with mllog.Run("a", tmp_path / "rank_{rank}.txt", org="o", platform="p", rank=2, all_ranks=True):
        pass
    assert read(tmp_path / "rank_2.txt")[0]["value"] == "a"


def test_low_level_calls_keep_to_rank_zero_when_asked(monkeypatch, python, read):
    code = "import mllog; log = mllog.mllogger; log.event('a'); mllog.config(all_ranks=False); log.event('b')"
    assert [event["key"] for event in read(python(code).stdout)] == ["a", "b"]
    monkeypatch.setenv("RANK", "1")
    assert [event["key"] for event in read(python(code).stdout)] == ["a"]


def test_device_and_ranks_are_awaited_before_the_clock_starts_and_stops(monkeypatch, new_run):
    import torch

    logger = mllog.MLLogger(stdout=False)
    world = types.SimpleNamespace(Barrier=lambda: logger.event("barrier"))
    mpi = types.SimpleNamespace(Is_initialized=lambda: True, Is_finalized=lambda: False, COMM_WORLD=world)
    monkeypatch.setitem(sys.modules, "mpi4py.MPI", mpi)
    monkeypatch.setattr(torch.cuda, "is_initialized", lambda: True)
    monkeypatch.setattr(torch.cuda, "synchronize", lambda: logger.event("device"))
    with new_run() as run:
        run.log_hyperparameters(SETTINGS)
        with mllog.capture() as events, run.timed():
            pass
    keys = " ".join(event.key for event in events)
    assert keys.endswith("version device barrier init_stop device barrier run_start device barrier run_stop")


def test_several_ranks_without_a_barrier_warn(monkeypatch, new_run):
    monkeypatch.setenv("OMPI_COMM_WORLD_SIZE", "4")
    with new_run() as run, pytest.warns(mllog.LogWarning, match="all 4 ranks"), run.init():
        pass


JOB = """
import time, torch, torch.distributed as dist, mllog

def dawdle(key):
    if dist.get_rank() == 1:
        time.sleep(0.3)
        run.event(key, all_ranks=True)

details = {"org": "Acme", "platform": "box", "division": "open", "target": mllog.Target(at_least=0.9)}
with mllog.Run("retinanet", "result_0.txt", **details) as run:
    with run.init():
        dist.init_process_group("gloo")
        model = torch.nn.parallel.DistributedDataParallel(torch.nn.Linear(2, 1))
        optimiser = torch.optim.Adam(model.parameters(), lr=0.1)
        run.log_hyperparameters(optimiser, seed=1, global_batch_size=400, gradient_accumulation_steps=1,
                                train_samples=400, eval_samples=400)
    dawdle("late_to_start")
    with run.timed():
        torch.manual_seed(dist.get_rank())
        x, unseen = torch.randn(2, 200, 2)
        while not run.done and run.epoch_num < 200:
            with run.epoch(samples=400):
                optimiser.zero_grad()
                torch.nn.BCEWithLogitsLoss()(model(x), (x[:, :1] > 0).float()).backward()
                optimiser.step()
            with run.evaluation(), torch.no_grad():
                right = ((model(unseen) > 0) == (unseen[:, :1] > 0)).sum()
                dist.all_reduce(right)
                run.report(right / 400)
        dawdle("late_to_stop")
dist.destroy_process_group()
"""


def test_a_real_two_process_torchrun_job(torchrun, read, log, assert_passes):
    torchrun(JOB)
    events = read(log)
    keys = [event["key"] for event in events]
    assert [keys.count(key) for key in ("submission_org", "run_start", "run_stop")] == [1, 1, 1]
    for late, clock in (("late_to_start", "run_start"), ("late_to_stop", "run_stop")):
        assert events[keys.index(late)]["metadata"]["rank"] == 1
        assert events[keys.index(late)]["time_ms"] <= events[keys.index(clock)]["time_ms"]
    assert events[-1]["metadata"]["status"] == "success"
    assert_passes(log)


LIGHTNING_JOB = """
import lightning, torch, mllog
from mllog.lightning import RunCallback

class Model(lightning.LightningModule):
    def __init__(self):
        super().__init__()
        self.layer = torch.nn.Linear(1, 1)
    def prepare_data(self):
        run.event("data_touched")
    def training_step(self, batch):
        return self.layer(batch).square().mean()
    def validation_step(self, batch):
        self.log("quality", 1.0, sync_dist=True)
    def configure_optimizers(self):
        return torch.optim.SGD(self.parameters(), lr=0.1)

with mllog.Run("a", "result_0.txt", org="o", platform="p", target=mllog.Target(at_least=1)) as run:
    run.log_hyperparameters(seed=1, global_batch_size=8)
    data = torch.utils.data.DataLoader(torch.ones(32, 1), 4)
    lightning.Trainer(accelerator="cpu", devices=2, strategy="ddp", logger=False, enable_checkpointing=False,
                      callbacks=[RunCallback(run, "quality")]).fit(Model(), data, data)
"""


def test_the_processes_that_lightning_starts_under_srun_pty_write_nothing(
    monkeypatch, python, port, read, log
):
    shell = {"SLURM_PROCID": 0, "SLURM_LOCALID": 0, "SLURM_NTASKS": 1, "SLURM_JOB_NAME": "bash"}
    for name, value in {**shell, "MASTER_ADDR": "127.0.0.1", "MASTER_PORT": port}.items():
        monkeypatch.setenv(name, str(value))
    python(LIGHTNING_JOB)
    events = read(log)
    keys = [event["key"] for event in events]
    assert [keys.count(key) for key in ("submission_org", "init_start", "seed", "run_stop")] == [1, 1, 1, 1]
    assert keys.index("run_start") < keys.index("data_touched")
    assert (events[-1]["metadata"]["status"], events[-1]["metadata"]["samples_count"]) == ("success", 32)


TENSOR_PARALLEL_JOB = """
import os, accelerate, transformers, mllog
from transformers.distributed import DistributedConfig
from mllog.transformers import RunCallback

# Accelerate wants accelerators for this, though it works without.
accelerate.ParallelismConfig._validate_accelerator = lambda *_: None
size = dict(vocab_size=8, hidden_size=16, intermediate_size=16, num_hidden_layers=1, num_attention_heads=2)
folder = f"model_{os.environ['RANK']}"
transformers.set_seed(0)
transformers.LlamaForCausalLM(transformers.LlamaConfig(**size)).save_pretrained(folder)
with mllog.Run("a", "result_0.txt", org="o", platform="p", target=mllog.Target(at_most=0)) as run:
    shared = DistributedConfig(tp_size=2)
    model = transformers.LlamaForCausalLM.from_pretrained(folder, distributed_config=shared)
    arguments = transformers.TrainingArguments(
        "out", per_device_train_batch_size=4, max_steps=3, use_cpu=True, report_to="none", save_strategy="no")
    rows = [{"input_ids": [1, 2, 3], "labels": [1, 2, 3]}] * 40
    callbacks = [RunCallback(run, "eval_loss")]
    trainer = transformers.Trainer(model, arguments, train_dataset=rows, callbacks=callbacks)
    trainer.train()
    run.event("by_the_trainer", [trainer.get_total_train_batch_size(arguments), arguments.world_size])
"""


def test_tensor_parallel_ranks_share_one_batch(torchrun, read, log):
    torchrun(TENSOR_PARALLEL_JOB)
    events = {event["key"]: event for event in read(log)}
    assert (events["global_batch_size"]["value"], events["by_the_trainer"]["value"]) == (4, [4, 2])
    assert events["run_stop"]["metadata"]["samples_count"] == 12
