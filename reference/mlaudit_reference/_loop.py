"""Training to the target: the clock, batches, schedule and log that every workload and framework share."""

from __future__ import annotations

import importlib
import math
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

import mlaudit
import mllog
from mlaudit.toolkit import ITEMS_PRICED, inference_cost

from ._files import evict_from_page_cache
from ._job import RULESET, Job, Outcome
from ._latency import measure_latency
from ._workload import FRAMEWORKS, Arrays, Metrics, Predict, Task, Trainer


def train(job: Job, seed: int, provenance: Mapping[str, object], log: Path) -> Outcome:
    workload = job._workload
    trainer_class = importlib.import_module(f"{__package__}.{FRAMEWORKS[job.framework].trainer}").Trainer
    task_class = workload.module("task").Task
    target = _target(job)
    with mllog.Run(
        job.benchmark,
        log,
        org=job.org,
        platform=job.system,
        division=job.division,
        status=mllog.constants.RESEARCH,
        target=target,
        cache_cleared=workload.data is None or evict_from_page_cache(workload.data.path),
        logger=mllog.MLLogger(stdout=False, root_dir=Path(__file__).parent),
    ) as run:
        with run.init():
            trainer: Trainer = trainer_class(job, seed)
            run.log_hyperparameters(job.hyperparameters, seed=seed, gradient_accumulation_steps=1)
            where = {"framework": job.framework, "device": trainer.device_type}
            for key, value in {
                **where,
                "processes": job.processes,
                "threads": job.threads,
                **provenance,
            }.items():
                run.event(key, value)
        with run.timed():
            start = time.perf_counter()
            task: Task = task_class(job.hyperparameters, *filter(None, [job.sgf]))
            run.log_hyperparameters(train_samples=task.train_samples, eval_samples=task.eval_samples)
            quality = _train_until_done(job, seed, run, trainer, task, target)
            seconds = time.perf_counter() - start
        latency: Metrics = {}
        if job.latency and run.outcome == "success" and run.rank == 0:
            latency = measure_latency(trainer.predict, task.eval_inputs)
            for name, milliseconds in latency.items():
                run.event(f"inference_latency_{name}_ms", milliseconds)
            if job.cost_per_hour is not None:
                usd = inference_cost(latency["mean"], job.cost_per_hour)
                run.event(f"inference_cost_{ITEMS_PRICED}_usd", usd)
    trainer.close()
    return Outcome(
        converged=run.outcome == "success",
        seed=seed,
        seconds=seconds,
        samples=run.samples_count,
        quality=quality,
        latency_ms=latency,
    )


def _train_until_done(
    job: Job, seed: int, run: mllog.Run, trainer: Trainer, task: Task, target: mllog.Target
) -> Metrics:
    settings = job.hyperparameters
    size, interval, limit = (
        settings[key] for key in ("global_batch_size", "eval_interval_samples", "max_samples")
    )
    # Every rank draws the same batches, and trains on its own share of each.
    share = slice(run.rank * size // job.processes, (run.rank + 1) * size // job.processes)
    stream = batches(task, size, np.random.default_rng(seed), trainer.predict)
    while True:
        next_evaluation = min(limit, (run.samples_count // interval + 1) * interval)
        with run.block():
            while run.samples_count < next_evaluation:
                run.advance(size)
                batch = tuple(column[share] for column in next(stream))
                trainer.step(batch, learning_rate(settings, run.samples_count))
        with run.evaluation():
            metrics = trainer.share(task.evaluate(trainer.predict) if run.rank == 0 else {})
            for key in metrics.keys() - target.metrics - {target.key}:
                run.event(key, metrics[key], {"samples_count": run.samples_count})
            run.report({name: metrics[name] for name in sorted(target.metrics)} or metrics[target.key])
        if run.done or run.samples_count >= limit:
            return metrics


def batches(task: Task, size: int, rng: np.random.Generator, predict: Predict) -> Iterator[Arrays]:
    """Shuffled epochs without end. What is left of one epoch opens the next, so every batch is full."""
    pending: Arrays = ()
    while True:
        epoch = task.epoch(rng, predict)
        order = rng.permutation(len(epoch[0]))
        fresh = tuple(column[order] for column in epoch)
        pending = tuple(map(np.concatenate, zip(pending, fresh, strict=True))) if pending else fresh
        while len(pending[0]) >= size:
            yield tuple(column[:size] for column in pending)
            pending = tuple(column[size:] for column in pending)


def learning_rate(settings: Mapping[str, Any], samples: int) -> float:
    """A linear warm-up to the base rate, then decay with the inverse square root, which needs no horizon."""
    progress = samples / settings["opt_learning_rate_warmup_samples"]
    return float(settings["opt_base_learning_rate"] * min(progress, 1 / math.sqrt(progress)))


def _target(job: Job) -> mllog.Target:
    target = mlaudit.load_ruleset(RULESET).benchmark(job.benchmark).target(job.division)
    bounds: dict[str, Any] = {}
    for metric, better, value in target.thresholds():
        bound = "at_least" if better == "higher" else "at_most"
        bounds[bound] = value if metric is None else {**bounds.get(bound, {}), metric: value}
    return mllog.Target(key=target.key, **bounds)
