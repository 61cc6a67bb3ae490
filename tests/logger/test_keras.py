"""Real tiny training runs with Keras. They learn the sign of a number."""

import math
from importlib.util import find_spec

import numpy as np
import pytest
from packaging.version import Version

import mllog
from logger.trainings import BATCH, EVAL, TARGET, TRAIN, UNREACHABLE, logged, positions


def points(count, seed):
    x = np.random.default_rng(seed).standard_normal((count, 2), np.float32)
    return x, (x[:, :1] > 0).astype(np.float32)


def fit_keras(
    run, metric="val_accuracy", epochs=50, data=None, callbacks=(), optimiser=None, **compile_options
):
    import keras

    from mllog.keras import RunCallback

    keras.utils.set_random_seed(1)
    model = keras.Sequential([keras.Input([2]), keras.layers.Dense(1, activation="sigmoid")])
    optimiser = optimiser or keras.optimizers.Adam(0.03)
    model.compile(optimiser, "binary_crossentropy", metrics=["accuracy"], **compile_options)
    size = BATCH * (optimiser.gradient_accumulation_steps or 1)
    run.log_hyperparameters(seed=1, global_batch_size=size, train_samples=TRAIN, eval_samples=EVAL)
    x, y = points(TRAIN, 0)
    callbacks = [RunCallback(run, metric), *callbacks]
    training = [x, y, BATCH] if data is None else [data(x, y)]
    return model.fit(
        *training, epochs=epochs, verbose=0, validation_data=points(EVAL, 1), callbacks=callbacks
    )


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
@pytest.mark.parametrize("kind", ["accumulating", "accumulating-in-groups", "skipping"])
def test_keras_counts_the_steps_of_a_stream_without_a_length(new_run, read, log, kind):
    import keras
    import tensorflow as tf

    def stream(x, y):
        return tf.data.Dataset.from_tensor_slices((x[:80], y[:80])).filter(lambda *_: True).batch(BATCH)

    optimiser = keras.optimizers.SGD(gradient_accumulation_steps=None if kind == "skipping" else 2)
    if kind == "skipping":
        optimiser = keras.optimizers.LossScaleOptimizer(optimiser, initial_scale=math.inf)
    options = {"data": stream, "optimiser": optimiser, "steps_per_execution": 2 if "groups" in kind else 1}
    if "groups" in kind and Version(keras.__version__) < Version("3.7"):
        with pytest.raises(ValueError, match="give fit steps_per_epoch"), new_run(target=TARGET) as run:
            fit_keras(run, **options)
        return
    with new_run(target=UNREACHABLE) as run:
        fit_keras(run, epochs=2, **options)
    assert [samples for samples, _ in positions(read(log))] == [80, 160]


@pytest.mark.skipif(not find_spec("torch"), reason="it needs the other backend")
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


def test_keras_resumed_by_backup_and_restore_under_accumulation(assert_resumed):
    import keras

    def fit(run, epochs):
        backup = keras.callbacks.BackupAndRestore("backup", delete_checkpoint=False)
        optimiser = keras.optimizers.SGD(gradient_accumulation_steps=3)
        fit_keras(run, epochs=epochs, callbacks=[backup], optimiser=optimiser)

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


def test_a_keras_warm_up_is_not_logged_by_its_start(new_run):
    import keras

    with new_run() as run:
        run.log_hyperparameters(
            keras.optimizers.SGD(keras.optimizers.schedules.PolynomialDecay(1e-6, 9, 0.1))
        )
    assert run.hyperparameters["opt_base_learning_rate"] == 0.1


@pytest.mark.parametrize("has_config", [True, False])
def test_the_rate_of_a_keras_schedule_of_ones_own_is_asked_for(new_run, has_config):
    import keras

    class WarmUp(keras.optimizers.schedules.LearningRateSchedule):
        def get_config(self):
            return {"initial_learning_rate": 1e-6} if has_config else super().get_config()

    with new_run() as run, pytest.warns(mllog.LogWarning, match="opt_base_learning_rate is not logged"):
        run.log_hyperparameters(keras.optimizers.Adam(WarmUp(), beta_1=0.8))
    assert "opt_base_learning_rate" not in run.hyperparameters
    assert run.hyperparameters["opt_adam_beta_1"] == 0.8


def test_the_rate_is_asked_for_where_a_keras_callback_sets_it(new_run):
    import keras

    with new_run(target=UNREACHABLE) as run, pytest.warns(mllog.LogWarning, match="rate is not logged"):
        fit_keras(run, epochs=1, callbacks=[keras.callbacks.LearningRateScheduler(lambda epoch: 0.5)])
    assert "opt_base_learning_rate" not in run.hyperparameters


def test_a_derived_keras_optimiser_is_its_base_unless_it_has_its_own_update(new_run):
    import keras

    class Tuned(keras.optimizers.AdamW):
        pass

    class Signum(keras.optimizers.AdamW):
        def update_step(self, gradient, variable, learning_rate):
            self.assign_sub(variable, learning_rate * keras.ops.sign(gradient))

    with new_run() as run:
        run.log_hyperparameters(keras.optimizers.LossScaleOptimizer(Tuned(beta_1=0.8)))
    assert (run.hyperparameters["opt_name"], run.hyperparameters["opt_adamw_beta_1"]) == ("adamw", 0.8)
    with mllog.Run("a", org="o", platform="p") as run, pytest.warns(mllog.LogWarning, match="overrides"):
        run.log_hyperparameters(Signum())
    assert run.hyperparameters["opt_name"] == "signum"
