"""Real tiny training runs in each framework. They learn the sign of a number, or the parity of a token."""

import os
import signal

import pytest
import torch

import mllog

TARGET = mllog.Target(at_least=0.9)
UNREACHABLE = mllog.Target(at_least=2)
TRAIN, EVAL, BATCH = 100, 200, 16


def points(count, seed):
    x = torch.randn(count, 2, generator=torch.Generator().manual_seed(seed))
    return x, (x[:, :1] > 0).float()


def logged(events, key):
    [value] = [event["value"] for event in events if event["key"] == key]
    return value


def positions(events):
    fields = [event["metadata"] for event in events if event["key"] == "eval_accuracy"]
    return [(field["samples_count"], field["epoch_num"]) for field in fields]


@pytest.fixture
def assert_stopped_at_target(read, log, assert_passes):
    def check():
        events = read(log)
        *before, last = [event["value"] for event in events if event["key"] == "eval_accuracy"]
        assert all(quality < 0.9 for quality in before)
        assert last >= 0.9
        assert [event["key"] for event in events[-2:]] == ["eval_stop", "run_stop"]
        assert (logged(events, "train_samples"), logged(events, "eval_samples")) == (TRAIN, EVAL)
        assert_passes(log)
        return events

    return check


def fit_keras(run, metric="val_accuracy", epochs=50, **compile_options):
    import keras

    from mllog.keras import RunCallback

    keras.utils.set_random_seed(1)
    model = keras.Sequential([keras.Input([2]), keras.layers.Dense(1, activation="sigmoid")])
    optimiser = keras.optimizers.Adam(0.03)
    model.compile(optimiser, "binary_crossentropy", metrics=["accuracy"], **compile_options)
    run.log_hyperparameters(seed=1, global_batch_size=BATCH, train_samples=TRAIN, eval_samples=EVAL)
    x, y, *unseen = (tensor.numpy() for tensor in (*points(TRAIN, 0), *points(EVAL, 1)))
    callbacks = [RunCallback(run, metric)]
    return model.fit(x, y, BATCH, epochs, verbose=0, validation_data=tuple(unseen), callbacks=callbacks)


def test_keras(new_run, assert_stopped_at_target):
    with new_run(target=TARGET, division="open") as run:
        history = fit_keras(run)
    events = assert_stopped_at_target()
    assert positions(events) == [(TRAIN * (epoch + 1), epoch + 1) for epoch in history.epoch]
    assert (logged(events, "opt_name"), logged(events, "opt_base_learning_rate")) == ("adam", 0.03)


def test_keras_short_of_the_target_with_several_steps_per_execution(new_run, read, log):
    with new_run(target=UNREACHABLE) as run:
        fit_keras(run, epochs=2, steps_per_execution=3)
    assert run.outcome == "aborted"
    assert positions(read(log)) == [(100, 1), (200, 2)]


def test_keras_with_a_misspelt_metric_fails_at_the_first_evaluation(new_run):
    with pytest.raises(ValueError, match=r"no val_acc; .*val_accuracy"), new_run(target=TARGET) as run:
        fit_keras(run, "val_acc")
    assert (run.outcome, run.samples_count) == ("aborted", TRAIN)


def test_keras_optimiser_with_a_schedule_and_tensorflow_values(new_run):
    import keras
    import tensorflow as tf

    schedule = keras.optimizers.schedules.CosineDecay(0.0, 100, warmup_target=0.002, warmup_steps=10)
    with new_run() as run:
        optimiser = keras.optimizers.AdamW(schedule, weight_decay=0.1, global_clipnorm=1.0)
        run.log_hyperparameters(optimiser, a=tf.constant([1, 2]), b=tf.Variable(0.5), c=keras.Variable(2.0))
    expected = {
        "opt_base_learning_rate": 0.002,
        "opt_adamw_weight_decay": 0.1,
        "opt_gradient_clip_norm": 1.0,
        "a": [1, 2],
        "b": 0.5,
        "c": 2.0,
    }
    assert {key: run.hyperparameters[key] for key in expected} == expected


def fit_lightning(run, metric="accuracy", each_step=lambda: None, **options):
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
            return torch.optim.SGD(self.parameters(), lr=0.1)

    lightning.seed_everything(2, verbose=False)
    run.log_hyperparameters(global_batch_size=BATCH * options.get("accumulate_grad_batches", 1))
    data = [torch.utils.data.TensorDataset(*points(count, count)) for count in (TRAIN, EVAL)]
    quiet = {"logger": False, "enable_checkpointing": False, "enable_progress_bar": False}
    trainer = lightning.Trainer(
        accelerator="cpu", callbacks=[RunCallback(run, metric)], **{"max_epochs": 50} | quiet | options
    )
    trainer.fit(Model(), *(torch.utils.data.DataLoader(part, BATCH) for part in data))
    return trainer


def test_lightning(new_run, assert_stopped_at_target):
    with new_run(target=TARGET, division="open") as run:
        trainer = fit_lightning(run)
    events = assert_stopped_at_target()
    assert positions(events)[-1] == (TRAIN * trainer.current_epoch, trainer.current_epoch)
    assert (logged(events, "seed"), logged(events, "opt_name")) == (2, "sgd")


def test_lightning_evaluating_within_epochs_on_two_metrics(new_run, read, log):
    with new_run(target=mllog.Target(at_least={"A": 2}, at_most={"E": 0})) as run:
        metrics = {"A": "accuracy", "E": "error"}
        fit_lightning(run, metrics, max_epochs=2, val_check_interval=4, accumulate_grad_batches=2)
    events = read(log)
    assert positions(events) == [(64, 0.64), (164, pytest.approx(1.64))]
    assert {*next(event["value"] for event in events if event["key"] == "eval_accuracy")} == {"A", "E"}
    assert logged(events, "gradient_accumulation_steps") == 2
    assert run.outcome == "aborted"


def test_lightning_keeps_its_own_handling_of_sigterm(new_run, read, log):
    from lightning.pytorch.utilities.exceptions import SIGTERMException

    with pytest.raises(SIGTERMException), new_run(target=TARGET) as run:
        fit_lightning(run, each_step=lambda: os.kill(os.getpid(), signal.SIGTERM))
    assert read(log)[-1]["metadata"]["reason"] == "SIGTERM"


def train_transformer(run, metric="eval_accuracy", several_sets=False, **options):
    import transformers

    from mllog.transformers import RunCallback

    transformers.set_seed(3)
    size = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    model = transformers.BertForSequenceClassification(transformers.BertConfig(vocab_size=8, **size))
    rows = [{"input_ids": [1, 2 + i % 6], "labels": i % 2} for i in range(TRAIN + EVAL)]
    defaults = {"eval_strategy": "epoch", "num_train_epochs": 30, "learning_rate": 0.01, "warmup_steps": 2}
    quiet = {"report_to": "none", "save_strategy": "no", "disable_tqdm": True, "use_cpu": True}
    arguments = transformers.TrainingArguments(
        "out",
        per_device_train_batch_size=8,
        gradient_accumulation_steps=2,
        seed=3,
        **quiet,
        **defaults | options,
    )
    trainer = transformers.Trainer(
        model,
        arguments,
        train_dataset=rows[:TRAIN],
        eval_dataset={"a": rows[:8], "b": rows[TRAIN:]} if several_sets else rows[TRAIN:],
        compute_metrics=lambda out: {"accuracy": (out.predictions.argmax(1) == out.label_ids).mean()},
        callbacks=[RunCallback(run, metric)],
    )
    trainer.train()
    return trainer


def test_trainer(new_run, assert_stopped_at_target):
    with new_run(target=TARGET, division="open") as run:
        trainer = train_transformer(run)
        trainer.evaluate()
    events = assert_stopped_at_target()
    assert positions(events)[-1] == (TRAIN * trainer.state.epoch, trainer.state.epoch)
    expected = {"seed": 3, "global_batch_size": 16, "opt_name": "adamw", "opt_base_learning_rate": 0.01}
    assert {key: logged(events, key) for key in expected} == expected


def test_trainer_evaluating_by_steps_on_several_sets(new_run, read, log):
    with new_run(target=UNREACHABLE) as run:
        train_transformer(run, "eval_b_accuracy", True, eval_strategy="steps", eval_steps=4, max_steps=8)
    events = read(log)
    assert positions(events) == [(64, 0.64), (116, pytest.approx(1.16))]
    assert logged(events, "eval_samples") == EVAL
    assert run.outcome == "aborted"


def test_a_callback_needs_a_target_that_fits_its_metric(new_run):
    from mllog.lightning import RunCallback

    with pytest.raises(ValueError, match="needs a Run with a target"):
        RunCallback(new_run(), "accuracy")
    with pytest.raises(ValueError, match="BBOX"):
        RunCallback(new_run(target=mllog.Target(at_least={"BBOX": 1})), "accuracy")
