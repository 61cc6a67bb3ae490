"""Real tiny training runs in each framework. They learn the sign of a number, or the parity of a token."""

import math
import os
import signal
import types

import pytest
import torch

import mlaudit
import mllog
from generated import codes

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
        assert {event["metadata"]["file"] for event in events} == {__file__}
        assert_passes(log)
        return events

    return check


def fit_keras(run, metric="val_accuracy", epochs=50, data=None, callbacks=(), **compile_options):
    import keras

    from mllog.keras import RunCallback

    keras.utils.set_random_seed(1)
    model = keras.Sequential([keras.Input([2]), keras.layers.Dense(1, activation="sigmoid")])
    optimiser = keras.optimizers.Adam(0.03)
    model.compile(optimiser, "binary_crossentropy", metrics=["accuracy"], **compile_options)
    run.log_hyperparameters(seed=1, global_batch_size=BATCH, train_samples=TRAIN, eval_samples=EVAL)
    x, y, *unseen = (tensor.numpy() for tensor in (*points(TRAIN, 0), *points(EVAL, 1)))
    callbacks = [RunCallback(run, metric), *callbacks]
    training = [x, y, BATCH] if data is None else [data(x, y)]
    return model.fit(*training, epochs=epochs, verbose=0, validation_data=tuple(unseen), callbacks=callbacks)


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


def test_keras_reads_its_first_batches_on_the_clock(new_run, read, log):
    import keras

    class Batches(keras.utils.PyDataset):
        def __init__(self, x, y):
            super().__init__()
            self.x, self.y = x, y

        def __len__(self):
            return 7

        def __getitem__(self, index):
            run.event("data_touched")
            return self.x[index * BATCH :][:BATCH], self.y[index * BATCH :][:BATCH]

    with new_run(target=UNREACHABLE) as run:
        fit_keras(run, epochs=1, data=Batches)
    keys = [event["key"] for event in read(log)]
    assert keys.index("opt_name") < keys.index("run_start") < keys.index("data_touched")
    assert positions(read(log)) == [(100, 1)]


@pytest.mark.filterwarnings("ignore:Your input ran out of data")
def test_keras_counts_the_steps_of_a_stream_without_a_length(new_run, read, log):
    import tensorflow as tf

    def stream(x, y):
        return tf.data.Dataset.from_tensor_slices((x[:80], y[:80])).filter(lambda *_: True).batch(BATCH)

    with new_run(target=UNREACHABLE) as run:
        fit_keras(run, epochs=2, data=stream)
    assert [samples for samples, _ in positions(read(log))] == [80, 160]


def test_keras_keeps_calling_its_callbacks_in_the_background(python, monkeypatch):
    monkeypatch.setenv("KERAS_BACKEND", "torch")  # with TensorFlow it never does
    done = python("""
        import threading, keras, numpy, mllog
        from mllog.keras import RunCallback

        class Threads(keras.callbacks.Callback):
            async_safe = True
            def on_train_batch_end(self, batch, logs=None):
                in_main.add(threading.current_thread() is threading.main_thread())

        in_main = set()
        with mllog.Run("a", org="o", platform="p", target=mllog.Target(at_least=2)) as run:
            run.log_hyperparameters(seed=1, global_batch_size=4)
            model = keras.Sequential([keras.Input([1]), keras.layers.Dense(1)])
            model.compile("sgd", "mse")
            x = numpy.ones((12, 1))
            model.fit(x, x, 4, epochs=2, verbose=0, callbacks=[RunCallback(run, "val_loss"), Threads()])
        print(in_main, run.samples_count)
    """)
    assert done.stdout.splitlines()[-1] == "{False} 24"


@pytest.fixture
def assert_resumed(new_run, read, log):
    """`train(run)` is called for a first job and for one that resumes it, with a target that is then met."""

    def check(first, second, samples_behind, evaluations):
        with new_run(target=UNREACHABLE) as run:
            first(run)
        log.unlink()
        with new_run(target=mllog.Target(at_least=0)) as run, pytest.warns(mllog.LogWarning, match="resumed"):
            second(run)
        events = read(log)
        assert logged(events, "resumed_from")["samples_count"] == samples_behind
        assert positions(events) == evaluations
        assert (run.outcome, run.samples_count) == ("aborted", evaluations[-1][0])
        assert "resumed-run" in codes(mlaudit.check(log, "training-5.1"), "error")

    return check


def test_keras_resumed_by_backup_and_restore(assert_resumed):
    import keras

    def fit(run, epochs):
        backup = keras.callbacks.BackupAndRestore("backup", delete_checkpoint=False)
        fit_keras(run, epochs=epochs, callbacks=[backup])

    assert_resumed(lambda run: fit(run, 2), lambda run: fit(run, 5), 200, [(300, 3)])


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


def fit_lightning(run, metric="accuracy", each_step=lambda: None, fit=None, **options):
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
    loaders = [torch.utils.data.DataLoader(part, BATCH) for part in data]
    (fit or lightning.Trainer.fit)(trainer, Model(), *loaders)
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


def train_transformer(run, metric="eval_accuracy", several_sets=False, resume=None, **options):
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
        **quiet | defaults | options,
    )
    trainer = transformers.Trainer(
        model,
        arguments,
        train_dataset=rows[:TRAIN],
        eval_dataset={"a": rows[:8], "b": rows[TRAIN:]} if several_sets else rows[TRAIN:],
        compute_metrics=lambda out: {"accuracy": (out.predictions.argmax(1) == out.label_ids).mean()},
        callbacks=[RunCallback(run, metric)],
    )
    trainer.train(resume)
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
    import transformers
    from accelerate.state import AcceleratorState

    from mllog.transformers import RunCallback

    with new_run(target=UNREACHABLE) as run:
        trainer = train_transformer(run, max_steps=1)
    parallelism = types.SimpleNamespace(**{"tp_size": 1, "cp_size": 1, "sp_size": 1, **sizes})
    monkeypatch.setattr(AcceleratorState(), "parallelism_config", parallelism)
    monkeypatch.setattr(transformers.TrainingArguments, "world_size", 8)
    with mllog.Run("a", org="o", platform="p", target=UNREACHABLE) as run:
        fresh = transformers.TrainerState(max_steps=1)
        RunCallback(run, "loss").on_train_begin(trainer.args, fresh, trainer.control, model=trainer.model)
    expected = 16 * 8 // math.prod(sizes.values())
    assert (
        run.hyperparameters["global_batch_size"]
        == trainer.get_total_train_batch_size(trainer.args)
        == expected
    )


def test_a_callback_needs_a_target_that_fits_its_metric(new_run):
    from mllog.lightning import RunCallback

    with pytest.raises(ValueError, match="needs a Run with a target"):
        RunCallback(new_run(), "accuracy")
    with pytest.raises(ValueError, match="BBOX"):
        RunCallback(new_run(target=mllog.Target(at_least={"BBOX": 1})), "accuracy")
