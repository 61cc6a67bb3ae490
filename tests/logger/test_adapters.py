"""Real tiny training runs with PyTorch. They learn the sign of a number, or the parity of a token."""

import math
import os
import signal
import types

import pytest
import torch

import mlaudit
import mllog
from logger.trainings import BATCH, EVAL, TARGET, TRAIN, UNREACHABLE, logged, positions


def points(count, seed):
    x = torch.randn(count, 2, generator=torch.Generator().manual_seed(seed))
    return x, (x[:, :1] > 0).float()


def fit_lightning(run, metric="accuracy", each_step=lambda: None, fit=None, schedule=None, **options):
    import lightning

    from mllog.lightning import RunCallback

    class Model(lightning.LightningModule):
        def __init__(self):
            super().__init__()
            self.layer = torch.nn.Linear(2, 1)

        def training_step(self, batch):
            each_step()
            return torch.nn.functional.binary_cross_entropy_with_logits(self.layer(batch[0]), batch[1])

        def validation_step(self, batch):
            accuracy = ((self.layer(batch[0]) > 0) == batch[1]).float().mean()
            self.log_dict({"accuracy": accuracy, "error": 1 - accuracy})

        def configure_optimizers(self):
            optimiser = torch.optim.SGD(self.parameters(), lr=0.1)
            return ([optimiser], [schedule(optimiser)]) if schedule else optimiser

    lightning.seed_everything(2, verbose=False)
    run.log_hyperparameters(global_batch_size=BATCH * options.get("accumulate_grad_batches", 1))
    data = [torch.utils.data.TensorDataset(*points(count, count)) for count in (TRAIN, EVAL)]
    quiet = {"logger": False, "enable_checkpointing": False, "enable_progress_bar": False}
    trainer = lightning.Trainer(
        accelerator="cpu", callbacks=[RunCallback(run, metric)], **{"max_epochs": 50} | quiet | options
    )
    loaders = [torch.utils.data.DataLoader(part, BATCH) for part in data]
    (fit or lightning.Trainer.fit)(trainer, Model(), *loaders)
    return trainer


def test_lightning(new_run, assert_stopped_at_target):
    with new_run(target=TARGET, division="open") as run:
        trainer = fit_lightning(run)
    events = assert_stopped_at_target()
    assert positions(events)[-1] == (TRAIN * trainer.current_epoch, trainer.current_epoch)
    assert (logged(events, "seed"), logged(events, "opt_name")) == (2, "sgd")


def test_lightning_asks_for_the_name_of_several_optimisers(new_run):
    def fit_with_two(trainer, model, *loaders):
        model.automatic_optimization = False
        model.configure_optimizers = lambda: [torch.optim.SGD([each], 0.1) for each in model.parameters()]
        trainer.fit(model, *loaders)

    with new_run(target=UNREACHABLE) as run, pytest.warns(mllog.LogWarning, match="opt_name .* 2 optimisers"):
        fit_lightning(run, fit=fit_with_two, max_epochs=1)
    assert "opt_name" not in run.hyperparameters


def test_lightning_logs_the_peak_that_its_scheduler_keeps(new_run):
    def cycle(optimiser):
        return torch.optim.lr_scheduler.CyclicLR(optimiser, 0.1, 0.5, cycle_momentum=False)

    with new_run(target=UNREACHABLE) as run:
        fit_lightning(run, schedule=cycle, max_epochs=1)
    assert run.hyperparameters["opt_base_learning_rate"] == 0.5


def test_lightning_evaluating_within_epochs_on_two_metrics(new_run, read, log):
    with new_run(target=mllog.Target(at_least={"A": 2}, at_most={"E": 0})) as run:
        metrics = {"A": "accuracy", "E": "error"}
        fit_lightning(run, metrics, max_epochs=2, val_check_interval=4, accumulate_grad_batches=2)
    events = read(log)
    assert positions(events) == [(64, 0.64), (164, pytest.approx(1.64))]
    assert {*next(event["value"] for event in events if event["key"] == "eval_accuracy")} == {"A", "E"}
    assert logged(events, "gradient_accumulation_steps") == 2
    assert run.outcome == "aborted"


def test_lightning_prepares_and_sets_up_its_data_on_the_clock(new_run, read, log, assert_stopped_at_target):
    import lightning

    def fit(trainer, model, training, validation):
        class Data(lightning.LightningDataModule):
            def prepare_data(self):
                run.event("prepared")

            def setup(self, stage):
                run.event("set_up")

            def train_dataloader(self):
                return training

            def val_dataloader(self):
                return validation

        run.event("built")
        trainer.fit(model, Data())

    with new_run(target=TARGET, division="open") as run:
        fit_lightning(run, fit=fit)
    keys = [event["key"] for event in assert_stopped_at_target()]
    wanted = ["built", "run_start", "prepared", "set_up", "opt_name"]
    assert [key for key in keys if key in wanted] == wanted


def test_lightning_without_data_hooks_makes_its_optimiser_off_the_clock(new_run, read, log):
    with new_run(target=UNREACHABLE) as run:
        fit_lightning(run, max_epochs=1)
    keys = [event["key"] for event in read(log)]
    assert keys.index("opt_name") < keys.index("run_start")


@pytest.mark.filterwarnings("ignore:You're resuming from a checkpoint")
@pytest.mark.parametrize(
    ("steps", "saved", "samples", "evaluation"),
    [(14, "after", 200, (300, 3)), (17, "during", 248, (300, 3)), (17, "after", 248, (348, 3.48))],
    ids=["between-epochs", "within-an-epoch", "an-epoch-that-was-given-up"],
)
def test_lightning_resumed_from_a_checkpoint(assert_resumed, steps, saved, samples, evaluation):
    from lightning.pytorch.callbacks import ModelCheckpoint

    def save(trainer, *arguments):
        trainer.callbacks.append(ModelCheckpoint(".", "during", every_n_train_steps=steps))
        trainer.fit(*arguments)
        trainer.save_checkpoint("after.ckpt")

    def resume(trainer, *arguments):
        trainer.fit(*arguments, ckpt_path=f"{saved}.ckpt")

    assert_resumed(
        lambda run: fit_lightning(run, fit=save, max_steps=steps),
        lambda run: fit_lightning(run, fit=resume),
        samples,
        [evaluation],
    )


def test_a_crash_is_logged_with_its_message_and_its_line(new_run, read, log):
    def crash():
        torch.nn.Linear(2, 1)(torch.ones(3))

    with pytest.raises(RuntimeError), new_run(target=TARGET) as run:
        fit_lightning(run, each_step=crash)
    (finding,) = [each for each in mlaudit.check(log, "5.1").findings if each.code == "not-converged"]
    assert "the job was cut short (RuntimeError: mat1 and mat2 shapes cannot be multiplied" in finding.message
    assert "target" not in finding.message
    assert finding.logged_at == f"{__file__}:{crash.__code__.co_firstlineno + 1}"


def test_lightning_keeps_its_own_handling_of_sigterm(new_run, read, log):
    from lightning.pytorch.utilities.exceptions import SIGTERMException

    with pytest.raises(SIGTERMException), new_run(target=TARGET) as run:
        fit_lightning(run, each_step=lambda: os.kill(os.getpid(), signal.SIGTERM))
    assert read(log)[-1]["metadata"]["reason"] == "SIGTERM"


def train_transformer(run, metric="eval_accuracy", several_sets=False, resume=None, prepare=None, **options):
    import transformers

    from mllog.transformers import RunCallback

    transformers.set_seed(3)
    size = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    model = transformers.BertForSequenceClassification(transformers.BertConfig(vocab_size=8, **size))
    rows = [{"input_ids": [1, 2 + i % 6], "labels": i % 2} for i in range(TRAIN + EVAL)]
    defaults = {"eval_strategy": "epoch", "num_train_epochs": 30, "learning_rate": 0.01, "warmup_steps": 2}
    quiet = {"report_to": "none", "save_strategy": "no", "disable_tqdm": True, "use_cpu": True}
    batches = {"per_device_train_batch_size": 8, "gradient_accumulation_steps": 2}
    arguments = transformers.TrainingArguments("out", seed=3, **quiet | defaults | batches | options)
    trainer = transformers.Trainer(
        model,
        arguments,
        train_dataset=rows[:TRAIN],
        eval_dataset={"a": rows[:8], "b": rows[TRAIN:]} if several_sets else rows[TRAIN:],
        compute_metrics=lambda out: {"accuracy": (out.predictions.argmax(1) == out.label_ids).mean()},
        callbacks=[RunCallback(run, metric)],
    )
    if prepare:
        prepare(trainer)
    trainer.train(resume)
    return trainer


def test_trainer(new_run, assert_stopped_at_target):
    with new_run(target=TARGET, division="open") as run:
        trainer = train_transformer(run)
        trainer.evaluate()
    events = assert_stopped_at_target()
    assert positions(events)[-1] == (TRAIN * trainer.state.epoch, trainer.state.epoch)
    assert logged(events, "opt_learning_rate_warmup_steps") == 2
    expected = {"seed": 3, "global_batch_size": 16, "opt_name": "adamw", "opt_base_learning_rate": 0.01}
    assert {key: logged(events, key) for key in expected} == expected


def test_trainer_evaluating_by_steps_on_several_sets(new_run, read, log):
    with new_run(target=UNREACHABLE) as run:
        train_transformer(run, "eval_b_accuracy", True, eval_strategy="steps", eval_steps=4, max_steps=8)
    events = read(log)
    assert positions(events) == [(64, 0.64), (116, pytest.approx(1.16))]
    assert logged(events, "eval_samples") == EVAL
    assert run.outcome == "aborted"


@pytest.mark.parametrize(("steps", "samples"), [(7, 100), (10, 148)], ids=["between-epochs", "within-one"])
def test_trainer_resumed_from_a_checkpoint(assert_resumed, steps, samples):
    assert_resumed(
        lambda run: train_transformer(run, max_steps=steps, save_strategy="steps", save_steps=steps),
        lambda run: train_transformer(run, resume=f"out/checkpoint-{steps}"),
        samples,
        [(200, 2)],
    )


@pytest.mark.parametrize("sizes", [{"cp_size": 2}, {"sp_size": 4}, {"tp_size": 2, "cp_size": 2}, {}])
def test_the_trainers_batch_size_under_parallelism_that_needs_accelerators(new_run, monkeypatch, sizes):
    """The Trainer is told of eight ranks, at the moment that the callback asks."""
    pytest.importorskip("accelerate", "1.12", reason="the first with all these kinds of parallelism")
    import transformers
    from accelerate.state import AcceleratorState

    from mllog.transformers import RunCallback

    with new_run(target=UNREACHABLE) as run:
        trainer = train_transformer(run, max_steps=1)
    loader = trainer.get_train_dataloader()
    parallelism = types.SimpleNamespace(**{"tp_size": 1, "cp_size": 1, "sp_size": 1, **sizes})
    monkeypatch.setattr(AcceleratorState(), "parallelism_config", parallelism)
    monkeypatch.setattr(transformers.TrainingArguments, "world_size", 8)
    with mllog.Run("a", org="o", platform="p", target=UNREACHABLE) as run:
        fresh = transformers.TrainerState(max_steps=1)
        RunCallback(run, "loss").on_train_begin(
            trainer.args, fresh, trainer.control, model=trainer.model, train_dataloader=loader
        )
    expected = 16 * 8 // math.prod(sizes.values())
    assert (
        run.hyperparameters["global_batch_size"]
        == trainer.get_total_train_batch_size(trainer.args)
        == expected
    )


@pytest.mark.parametrize("dispatch", [False, True])
@pytest.mark.parametrize(("split", "expected"), [(False, 8 * 3 * 4), (True, 8 * 3)])
@pytest.mark.parametrize("is_stream", [False, True])
def test_the_trainers_ranks_may_split_a_batch(new_run, monkeypatch, is_stream, split, expected, dispatch):
    """The loader is that of the first of four ranks. with_two_ranks.py counts in real processes."""
    import transformers
    from accelerate.data_loader import prepare_data_loader

    from mllog.transformers import RunCallback

    arguments = transformers.TrainingArguments(
        "out", per_device_train_batch_size=8, gradient_accumulation_steps=3, use_cpu=True, report_to="none"
    )
    trainer = transformers.Trainer(torch.nn.Linear(1, 1), arguments)
    whole = torch.utils.data.DataLoader(torch.utils.data.ChainDataset([]) if is_stream else range(TRAIN), 8)
    loader = prepare_data_loader(whole, "cpu", 4, 0, split, put_on_device=True, dispatch_batches=dispatch)
    monkeypatch.setattr(transformers.TrainingArguments, "world_size", 4)
    with new_run(target=UNREACHABLE) as run:
        callback = RunCallback(run, "loss")
        callback.on_train_begin(
            arguments, trainer.state, trainer.control, model=trainer.model, train_dataloader=loader
        )
        callback.on_step_end(arguments, trainer.state, trainer.control)
    assert run.hyperparameters["global_batch_size"] == run.samples_count == expected


def test_the_trainers_batch_size_over_the_gpus_of_one_process(new_run):
    sizes = []

    def with_two_gpus(trainer):
        trainer.args._n_gpu = 2
        trainer.model_wrapped.register_forward_hook(lambda *call: sizes.append(len(call[2].logits)))
        trainer._train_batch_size = trainer.args.train_batch_size

    with new_run(target=UNREACHABLE) as run:
        train_transformer(run, prepare=with_two_gpus, max_steps=1, eval_strategy="no")
    assert run.hyperparameters["global_batch_size"] == run.samples_count == sum(sizes) == 32


def test_the_batch_size_is_asked_for_where_the_trainer_has_a_loader_of_its_own(new_run):
    def with_other_batches(trainer):
        loader = torch.utils.data.DataLoader(trainer.train_dataset, 5, collate_fn=trainer.data_collator)
        trainer.get_train_dataloader = lambda: loader

    with pytest.raises(ValueError, match="global_batch_size"), new_run(target=UNREACHABLE) as run:
        train_transformer(run, prepare=with_other_batches, max_steps=1)
    assert "global_batch_size" not in run.hyperparameters


def test_a_run_ends_when_the_trainer_shrinks_the_batch_size_that_was_logged(new_run):
    def run_out_of_memory(module, inputs, output):
        if len(output.logits) == 8:
            raise RuntimeError("CUDA out of memory.")

    def with_little_memory(trainer):
        trainer.model.register_forward_hook(run_out_of_memory)

    with pytest.raises(ValueError, match="auto_find_batch_size begins again"), new_run(target=TARGET) as run:
        train_transformer(run, prepare=with_little_memory, auto_find_batch_size=True)
    assert (run.outcome, run.samples_count) == ("aborted", 0)


def test_the_trainers_warm_up_is_its_schedulers_and_not_its_arguments(new_run):
    def with_a_cycle(trainer):
        trainer.optimizer = torch.optim.SGD(trainer.model.parameters(), 0.001)
        trainer.lr_scheduler = torch.optim.lr_scheduler.CyclicLR(
            trainer.optimizer, 0.001, 0.5, cycle_momentum=False
        )

    with new_run(target=UNREACHABLE) as run:
        train_transformer(run, max_steps=1, lr_scheduler_type="constant")
    assert run.hyperparameters["opt_learning_rate_warmup_steps"] == 0
    asked = pytest.warns(mllog.LogWarning, match="warmup_steps is not logged.*log it yourself")
    with mllog.Run("a", org="o", platform="p", target=UNREACHABLE) as run, asked:
        train_transformer(run, max_steps=1, prepare=with_a_cycle)
    assert "opt_learning_rate_warmup_steps" not in run.hyperparameters
    assert run.hyperparameters["opt_base_learning_rate"] == 0.5


def test_a_callback_needs_a_target_that_fits_its_metric(new_run):
    from mllog.lightning import RunCallback

    with pytest.raises(ValueError, match="needs a Run with a target"):
        RunCallback(new_run(), "accuracy")
    with pytest.raises(ValueError, match="BBOX"):
        RunCallback(new_run(target=mllog.Target(at_least={"BBOX": 1})), "accuracy")
