"""Training to the target: the clock, batches and evaluations that every workload and framework share."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import numpy as np

import mllog
from mlaudit import MlauditError

from .interfaces import Arrays, Hyperparameters, Metrics, Predict, Task, Trainer
from .optimisation import learning_rate, next_evaluation, read_optimisation


class Session:
    """One run, as `Workload.train` gets it: model built, clock not started."""

    run: mllog.Run
    hyperparameters: Hyperparameters
    seed: int
    processes: int
    model: Any
    optimiser: Any

    def __init__(
        self,
        run: mllog.Run,
        hyperparameters: Hyperparameters,
        seed: int,
        processes: int,
        trainer: Trainer,
        load_task: Callable[[], Task],
    ) -> None:
        self.run, self.hyperparameters, self.seed, self.processes = run, hyperparameters, seed, processes
        self.model, self.optimiser = trainer.model, trainer.optimiser
        self._trainer, self._load_task = trainer, load_task

    @cached_property
    def task(self) -> Task:
        """Loaded when it is first used, which has to be on the clock."""
        task = self._load_task()
        self.run.log_hyperparameters(train_samples=task.train_samples, eval_samples=task.eval_samples)
        return task

    def batches(self) -> Iterator[Arrays]:
        """Global batches without end, the same on every rank."""
        size, rng = self.hyperparameters["global_batch_size"], np.random.default_rng(self.seed)
        yield from batches(self.task, size, rng, self._trainer.predict)

    def learning_rate(self, samples: int) -> float:
        """Of the step that brings the training to so many samples."""
        return learning_rate(self.hyperparameters, samples)

    def next_evaluation(self, samples: int) -> int:
        """How much training the first evaluation after so many samples is due at."""
        return next_evaluation(self.hyperparameters, samples)

    def train(self) -> Metrics:
        """The shared loop. Returns the last evaluation's metrics."""
        run, size = self.run, self.hyperparameters["global_batch_size"]
        share = slice(run.rank * size // self.processes, (run.rank + 1) * size // self.processes)
        read_optimisation(self.hyperparameters)  # the trainer applies these, so they count as used
        self._trainer.distribute()
        with run.timed():
            task, stream = self.task, self.batches()
            while True:
                due = self.next_evaluation(run.samples_count)
                with run.block():
                    while run.samples_count < due:
                        run.advance(size)
                        batch = tuple(column[share] for column in next(stream))
                        self._trainer.step(batch, self.learning_rate(run.samples_count))
                with run.evaluation():
                    metrics = self._evaluate(task)
                if run.done or run.samples_count >= self.hyperparameters["max_samples"]:
                    return metrics

    def _evaluate(self, task: Task) -> Metrics:
        run, target = self.run, self.run.target
        assert target is not None
        found = task.evaluate(self._trainer.predict) if run.rank == 0 else {}
        metrics = self._trainer.share({key: float(value) for key, value in found.items()})
        if missing := sorted((target.metrics or {target.key}) - metrics.keys()):
            raise MlauditError(
                f"the target needs {', '.join(missing)}, but evaluate() gave {sorted(metrics)}"
            )
        for key in sorted(metrics.keys() - target.metrics - {target.key}):
            run.event(key, metrics[key], {"samples_count": run.samples_count})
        if target.metrics:
            run.report({name: metrics[name] for name in sorted(target.metrics)})
        else:
            run.report(metrics[target.key])
        return metrics


def batches(task: Task, size: int, rng: np.random.Generator, predict: Predict) -> Iterator[Arrays]:
    """Shuffled epochs without end. What is left of one epoch opens the next, so every batch is full."""
    pending: Arrays = ()
    while True:
        epoch = task.epoch(rng, predict)
        lengths = [len(column) for column in epoch]
        if not isinstance(epoch, tuple | list) or len(set(lengths)) != 1 or not lengths[0]:
            raise MlauditError("epoch() must give a tuple of arrays, each with one row for every sample")
        order = rng.permutation(lengths[0])
        fresh = tuple(column[order] for column in epoch)
        pending = tuple(map(np.concatenate, zip(pending, fresh, strict=True))) if pending else fresh
        while len(pending[0]) >= size:
            yield tuple(column[:size] for column in pending)
            pending = tuple(column[size:] for column in pending)
