"""Loops of a user's own, honest and not. A test names one by its class."""

import itertools

import numpy as np
import torch
from torch import nn

from mlaudit_reference import Count, Recipe, Workload

RULES = {"runs": 1, "target": {"at_most": 0.5}, "closed": {"eval_interval_samples": {"equals": 64}}}


class Points:
    train_samples = eval_samples = 64
    eval_inputs = (np.random.default_rng(0).normal(size=(64, 2)).astype("float32"),)
    labels = eval_inputs[0].sum(1, keepdims=True)

    def epoch(self, rng, predict):
        return self.eval_inputs[0], self.labels

    def evaluate(self, predict):
        return {"eval_accuracy": 1}


class Lion(torch.optim.Optimizer):
    def __init__(self, weights, lr):
        super().__init__(weights, {"lr": lr})

    @torch.no_grad()
    def step(self):
        for group in self.param_groups:
            for weight in group["params"]:
                weight -= group["lr"] * weight.grad.sign()


class Network(nn.Sequential):
    def loss(self, inputs, labels):
        return (self(inputs) - labels).square().mean()


class Shared(Workload):
    name = "line"
    recipes = {"line.yaml": Recipe(rules=RULES, batch_size=8, learning_rates={"adam": 0.01}, max_samples=640)}  # noqa: RUF012
    options = {"spare": Count(default=1)}  # noqa: RUF012

    def task(self, hyperparameters):
        return Points()

    def torch_model(self, hyperparameters):
        return Network(nn.Linear(2, 3), nn.Linear(3, 1))

    def keras_model(self, hyperparameters):
        import keras

        inputs = keras.Input((2,))
        model = keras.Model([inputs], keras.layers.Dense(1)(inputs))
        return model, keras.losses.MeanSquaredError(), keras.Input((1,))


class Plain(Shared):
    """It takes the optimiser and the batches, and no other setting. Its third evaluation passes."""

    def train(self, session):
        self.session, run = session, session.run
        self.set_up()
        with run.timed():
            stream = session.batches()
            for quality in (1, 1, 0):
                with run.block():
                    for inputs, labels in itertools.islice(stream, self.steps_of_a_block()):
                        run.advance(len(inputs))
                        self.step(inputs, labels)
                with run.evaluation():
                    run.report(quality)
        return {"eval_accuracy": 0}

    def set_up(self):
        self.model, self.optimiser = self.session.model, self.session.optimiser

    def steps_of_a_block(self):
        return 8

    def step(self, inputs, labels):
        self.model.zero_grad()
        self.add_gradients(inputs, labels)
        self.update()

    def add_gradients(self, inputs, labels):
        self.loss(torch.from_numpy(inputs), torch.from_numpy(labels)).backward()

    def loss(self, inputs, labels):
        return (self.model(inputs) - labels).square().mean()

    def update(self):
        self.optimiser.step()


class Faithful(Plain):
    def set_up(self):
        super().set_up()
        if self.session.processes > 1:
            self.model = nn.parallel.DistributedDataParallel(self.model)

    def add_gradients(self, inputs, labels):
        mine = slice(self.session.run.rank, None, self.session.processes)
        parts = self.session.hyperparameters["gradient_accumulation_steps"]
        for part in zip(np.split(inputs[mine], parts), np.split(labels[mine], parts), strict=True):
            super().add_gradients(*part)

    def loss(self, inputs, labels):
        with torch.autocast("cpu", enabled=self.session.hyperparameters["precision"] == "bf16"):
            return super().loss(inputs, labels)

    def update(self):
        if limit := self.session.hyperparameters.get("opt_gradient_clip_norm"):
            nn.utils.clip_grad_norm_(self.model.parameters(), limit)
        for group in self.optimiser.param_groups:
            group["lr"] = self.session.learning_rate(self.session.run.samples_count)
        super().update()


class Unrelated(Faithful):
    def set_up(self):
        Plain.set_up(self)


class WithLion(Plain):
    def set_up(self):
        self.model = Network(nn.Linear(2, 1))
        self.optimiser = Lion(self.model.parameters(), 0.003)


class OneCycle(Plain):
    def set_up(self):
        self.model, rate = self.session.model, self.session.hyperparameters["opt_base_learning_rate"]
        self.optimiser = torch.optim.AdamW(self.model.parameters(), weight_decay=0.1)
        self.schedule = torch.optim.lr_scheduler.OneCycleLR(self.optimiser, rate, total_steps=40)

    def update(self):
        super().update()
        self.schedule.step()


class WarmingUpByEpochs(Plain):
    def set_up(self):
        super().set_up()
        self.schedule = torch.optim.lr_scheduler.LinearLR(self.optimiser, 0.1, total_iters=1)

    def update(self):
        super().update()
        if self.session.run.samples_count == 128:
            self.schedule.step()


class ATenthOfTheRate(Plain):
    def update(self):
        for group in self.optimiser.param_groups:
            group["lr"] = self.session.learning_rate(self.session.run.samples_count) / 10
        super().update()


class Embellished(Plain):
    """In bf16, in two parts and with clipping, whatever the settings say."""

    def add_gradients(self, inputs, labels):
        super().add_gradients(inputs[:4], labels[:4])
        super().add_gradients(inputs[4:], labels[4:])
        nn.utils.clip_grad_norm_(self.model.parameters(), 2)

    def loss(self, inputs, labels):
        with torch.autocast("cpu"):
            return super().loss(inputs, labels)


class InHalfPrecision(Plain):
    def loss(self, inputs, labels):
        with torch.autocast("cpu", torch.float16):
            return super().loss(inputs, labels)


class WithShortProducts(Plain):
    def set_up(self):
        super().set_up()
        torch.set_float32_matmul_precision("medium")


class WithMoreThreads(Plain):
    def set_up(self):
        super().set_up()
        torch.set_num_threads(2)


class OnAnotherDevice(Plain):
    def set_up(self):
        self.model = self.session.model.to("meta")
        self.optimiser = Lion(self.model.parameters(), 0.01)

    def loss(self, inputs, labels):
        return super().loss(inputs.to("meta"), labels.to("meta"))


class WithLargerBatches(Plain):
    def update(self):
        if self.session.run.samples_count % 32 == 0:
            super().update()


class WithFewerEvaluations(Plain):
    def steps_of_a_block(self):
        return 16


class ByHand(Plain):
    @torch.no_grad()
    def update(self):
        for weight in self.model.parameters():
            weight -= 0.003 * weight.grad.sign()


class ByHandAndDeclared(ByHand):
    def set_up(self):
        super().set_up()
        self.session.run.log_hyperparameters(opt_name="sign_sgd", opt_base_learning_rate=0.003)


class Misdeclared(WithLion):
    def set_up(self):
        super().set_up()
        self.session.run.log_hyperparameters(opt_name="adam")


class SharedWithAutocast(Shared):
    def torch_model(self, hyperparameters):
        model = super().torch_model(hyperparameters)
        model.forward = torch.autocast("cpu")(model.forward)
        return model


class KerasPlain(Plain):
    def set_up(self):
        import tensorflow as tf

        super().set_up()

        @tf.function
        def step(inputs, labels):
            with tf.GradientTape() as tape:
                loss = tf.reduce_mean((tf.cast(self.model(inputs), tf.float32) - labels) ** 2)
            weights = self.model.trainable_variables
            self.optimiser.apply_gradients(zip(tape.gradient(loss, weights), weights, strict=True))

        self.traced_step = step

    def step(self, inputs, labels):
        self.traced_step(inputs, labels)


class KerasScheduled(KerasPlain):
    def step(self, inputs, labels):
        self.optimiser.learning_rate.assign(self.session.learning_rate(self.session.run.samples_count))
        super().step(inputs, labels)


class KerasFit(Shared):
    """With Lion, on a model of its own in fp32."""

    def train(self, session):
        import keras

        from mllog.keras import RunCallback

        model = keras.Sequential([keras.Input((2,)), keras.layers.Dense(1, dtype="float32")])
        rate = keras.optimizers.schedules.CosineDecay(0.0, 100, warmup_target=0.1, warmup_steps=4)
        model.compile(keras.optimizers.Lion(rate), "mse")
        session.run.log_hyperparameters(train_samples=64, eval_samples=64)
        data, callback = Points().epoch(None, None), RunCallback(session.run, "val_loss")
        model.fit(*data, batch_size=8, epochs=10, validation_data=data, callbacks=[callback], verbose=0)
        return {}
