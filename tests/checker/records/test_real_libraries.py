"""Each library trains or logs for a moment, and its own reader or history says what it recorded."""

import json
import shutil
import sqlite3
import subprocess
import sys

import numpy as np
import pytest
import torch
from torch.utils.tensorboard import SummaryWriter

import mlaudit
from recorded import START, TARGET, codes_in, curve, runs_in

SECRET = "hf_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0hJ3k"


def only_run(path, metric, **target):
    (result,) = mlaudit.check(path, question=mlaudit.Question(metric=metric, **target)).results
    (run,) = result.runs
    return run


def test_summary_writer_with_add_scalars_and_add_hparams(tmp_path):
    with SummaryWriter(tmp_path / "run") as writer:
        writer.add_text("note", "begun")
        for step, accuracy in enumerate([0.5, 0.9, 0.95], 1):
            writer.add_scalars("m/acc", {"train": 1.0, "val": accuracy}, step)
            writer.add_scalar("gpu_memory", 100 * step, step)
            writer.add_histogram("weights", np.arange(10), step)
        writer.add_hparams({"lr": 0.1, "amp": False, "name": "x", "api_key": SECRET}, {"final": 0.95})
    run = only_run(tmp_path, "m_acc_val/m/acc", at_least=0.9)
    assert (run.file, run.amount, run.tracked) == ("run", 2, {"gpu_memory": 200})
    assert run.settings == {"lr": 0.1, "amp": False, "name": "x", "api_key": "***"}
    assert 0 < run.minutes < 1
    with pytest.raises(mlaudit.MlauditError, match=r"m_acc_val/m/acc"):
        only_run(tmp_path, "m/acc", at_least=0.9)


def test_keras(tmp_path):
    import keras

    keras.utils.set_random_seed(0)
    x = np.random.default_rng(0).normal(size=(64, 4))
    model = keras.Sequential([keras.Input((4,)), keras.layers.Dense(1)])
    model.compile("sgd", "mse")
    callbacks = [
        keras.callbacks.TensorBoard(tmp_path / "board"),
        keras.callbacks.CSVLogger(tmp_path / "log.csv"),
    ]
    data = x, x.sum(axis=1)
    losses = model.fit(*data, validation_data=data, epochs=5, callbacks=callbacks, verbose=0).history[
        "val_loss"
    ]
    assert losses == sorted(losses, reverse=True)
    board = only_run(tmp_path / "board", "validation/epoch_loss", at_most=losses[3])
    table = only_run(tmp_path / "log.csv", "val_loss", at_most=losses[3])
    assert (board.amount, table.amount, table.minutes) == (3, 3, None)
    assert board.minutes > 0


def test_lightning_with_two_loggers_is_one_run(tmp_path, answer):
    import lightning
    from lightning.pytorch.loggers import CSVLogger, TensorBoardLogger

    class Module(lightning.LightningModule):
        def __init__(self, rate, password):
            super().__init__()
            self.save_hyperparameters()
            self.layer = torch.nn.Linear(1, 1)

        def training_step(self, batch):
            return self.layer(batch).sum()

        def validation_step(self, batch):
            self.log("acc", [0.5, 0.95, 0.97][self.current_epoch], batch_size=1)

        def configure_optimizers(self):
            return torch.optim.SGD(self.parameters(), self.hparams.rate)

    loggers = [CSVLogger(tmp_path, "csv"), TensorBoardLogger(tmp_path, "board")]
    quiet = {"enable_checkpointing": False, "enable_progress_bar": False, "enable_model_summary": False}
    trainer = lightning.Trainer(
        max_epochs=3, logger=loggers, accelerator="cpu", num_sanity_val_steps=0, **quiet
    )
    loader = torch.utils.data.DataLoader(torch.ones(8, 1), batch_size=2)
    trainer.fit(Module(1e-3, "correct-Horse7battery"), loader, loader)
    for folder in ("csv", "board"):
        run = only_run(tmp_path / folder, "acc", at_least=0.9)
        assert (run.amount, run.settings) == (7, {"rate": 1e-3, "password": "***"})
    both = answer("check", tmp_path, *TARGET)
    assert [run["file"] for run in both["results"][0]["runs"]] == ["board/version_0"]
    assert codes_in(both) == [("note", "recorded-twice")]


def test_the_trainer_with_its_checkpoints_is_one_run(tmp_path):
    import transformers

    class Model(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.weight = torch.nn.Parameter(torch.tensor(4.0))

        def forward(self, labels):
            return {"loss": ((self.weight - labels) ** 2).mean()}

    every = {"eval_strategy": "steps", "eval_steps": 2, "save_steps": 2, "max_steps": 6}
    arguments = transformers.TrainingArguments(
        tmp_path, learning_rate=0.5, use_cpu=True, report_to=["tensorboard"], disable_tqdm=True, **every
    )
    data = [{"labels": 0.0}] * 8
    trainer = transformers.Trainer(Model(), arguments, train_dataset=data, eval_dataset=data)
    trainer.train()
    losses = {
        entry["step"]: entry["eval_loss"] for entry in trainer.state.log_history if "eval_loss" in entry
    }
    state = only_run(tmp_path, "eval_loss", at_most=losses[4])
    assert (state.file, state.amount, state.minutes) == ("checkpoint-6/trainer_state.json", 4, None)
    assert (state.settings["max_steps"], len(state.evaluations)) == (6, 3)
    board = only_run(tmp_path, "eval/loss", at_most=losses[4])
    assert (board.amount, board.settings["learning_rate"]) == (4, 0.5)
    assert "eval/runtime" in board.tracked


@pytest.fixture(scope="module", params=["mlruns", "mlflow.db"])
def store(request, tmp_path_factory):
    """Two experiments of two runs, and a run that was deleted."""
    path = tmp_path_factory.mktemp("store") / request.param
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MLFLOW_ALLOW_FILE_STORE", "true")
        patch.setenv("MLFLOW_DISABLE_TELEMETRY", "true")
        patch.chdir(path.parent)
        from mlflow import MlflowClient

        client = MlflowClient(f"sqlite:///{path}" if path.suffix else path.as_uri())
        folders = {}
        for experiment, seconds in {"old": 60, "new/er": 120}.items():
            number = client.create_experiment(experiment)
            folders[experiment] = path / (experiment.replace("/", "_") if path.suffix else number)
            for index in range(3):
                run = client.create_run(number, 1000 * (START + index), run_name=f"try-{index}").info.run_id
                client.log_param(run, "optim/lr", 6 / seconds)
                client.log_param(run, "hub_token", SECRET)
                client.log_metric(run, "val/acc", float("nan"), 1000 * (START + index + 1), 0)
                for step, at, value in curve(seconds=seconds + 15 * index):
                    client.log_metric(run, "val/acc", value, 1000 * (START + index + at), step)
                    client.log_metric(run, "step_time", seconds / 100, 1000 * (START + index + at), step)
                client.set_terminated(run)
            client.delete_run(run)
    return path, *folders.values()


def test_mlflow_has_a_result_for_each_experiment_and_is_left_alone(store, answer, snapshot):
    before = snapshot(store[0].parent)
    report = answer("check", store[0], "--metric", "val/acc", "--at-least", 0.9)
    assert sorted(result["score"] for result in report["results"]) == [4.5, 8.5]
    assert sorted(runs_in(report)) == [(400, 4), (400, 5), (400, 8), (400, 9)]
    assert {run["file"] for run in report["results"][0]["runs"]} == {"try-0", "try-1"}
    assert snapshot(store[0].parent) == before


def test_mlflows_experiments_are_compared(store, answer):
    report = answer("compare", *store[1:], "--metric", "val/acc", "--at-least", 0.9)
    (comparison,) = report["comparisons"]
    assert comparison["ratio"] == pytest.approx((8 * 9 / (4 * 5)) ** 0.5)
    assert comparison["settings"] == [{"key": "optim/lr", "old": 0.1, "new": 0.05}]
    assert comparison["tracked"] == [{"key": "step_time", "old": 0.6, "new": 1.2}]
    assert SECRET not in json.dumps(report)


def test_a_misspelt_experiment_or_any_other_path_into_a_file(store, command):
    assert command("check", store[1] / "meta.yaml" / "x", *TARGET).status == 2
    if store[0].is_file():
        assert "did you mean old?" in command("check", store[0] / "olds", *TARGET).err


def test_a_damaged_store_is_named(store, tmp_path, command):
    if store[0].is_dir():
        copy = shutil.copytree(store[1], tmp_path / "copy")
        next(copy.glob("*/meta.yaml")).write_text("start_time: [")
    else:
        copy = tmp_path / "mlflow.db"
        copy.write_bytes(store[0].read_bytes()[:5000])
    status, output, _ = command("check", copy, "--metric", "val/acc", "--at-least", 0.9)
    assert (status, "error[unreadable-record]" in output) == (1, True)


@pytest.mark.parametrize(
    ("start", "logged"),
    [
        (1_700_000_000_000, 1_700_000_060),
        (1_700_000_000_000, 0),
        (1_700_000_000, 1_700_000_060_000),
        (1_700_000_000, 1_700_000_060),
    ],
)
def test_an_mlflow_run_that_is_not_timed_in_milliseconds_gets_no_score(tmp_path, start, logged):
    (tmp_path / "metrics").mkdir()
    (tmp_path / "meta.yaml").write_text(f"start_time: {start}\nstatus: 3\n")
    (tmp_path / "metrics/acc").write_text(f"{logged} 0.95 1\n")
    report = mlaudit.check(tmp_path, question=mlaudit.Question(metric="acc", at_least=0.9))
    assert (report.passed, [result.score for result in report.results]) == (False, [None])
    assert "milliseconds" in next(
        each.message for each in report.findings if each.code == "unreadable-record"
    )


def test_a_database_in_write_ahead_mode_gets_no_files_beside_it(store, tmp_path, answer):
    if store[0].is_dir():
        pytest.skip("a folder has no such mode")
    copy = tmp_path / "mlflow.db"
    copy.write_bytes(store[0].read_bytes())
    database = sqlite3.connect(copy)
    database.execute("PRAGMA journal_mode=WAL")
    database.close()
    assert len(runs_in(answer("check", copy, "--metric", "val/acc", "--at-least", 0.9))) == 4
    assert list(tmp_path.iterdir()) == [copy]


def test_no_framework_is_loaded(store, tmp_path):
    with SummaryWriter(tmp_path) as writer:
        writer.add_scalar("val/acc", 1, 1)
    code = "import sys, mlaudit\nquestion = mlaudit.Question(metric='val/acc', at_least=0.9)\n"
    code += "assert mlaudit.check(sys.argv[1:], question=question).passed\n"
    code += "print({'torch', 'tensorflow', 'tensorboard', 'mlflow'} & set(sys.modules))"
    done = subprocess.run([sys.executable, "-c", code, tmp_path, store[0]], capture_output=True, text=True)
    assert done.stdout == "set()\n", done.stderr
