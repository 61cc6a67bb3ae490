"""The Trainer of Transformers in place of the shared loop. `mllog`'s callback keeps the clock and the log."""

import math
import tempfile
from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from torch.optim.lr_scheduler import LambdaLR
from torch.utils.data import IterableDataset
from transformers import Trainer, TrainerCallback, TrainerControl, TrainerState, TrainingArguments

from mlaudit_reference import Array, Metrics, Session
from mllog.transformers import RunCallback

_NO_LABEL = -100
_EVAL_BATCH = 8  # it divides the held-out windows, whose logits take 13 MB each


def train_with_transformers(session: Session) -> Metrics:
    settings = session.hyperparameters
    size, base_rate = settings["global_batch_size"], settings["opt_base_learning_rate"]
    schedule = LambdaLR(session.optimiser, lambda step: session.learning_rate((step + 1) * size) / base_rate)
    with tempfile.TemporaryDirectory() as scratch:
        trainer = Trainer(
            session.model.network,
            _arguments(session, scratch),
            train_dataset=_TrainingWindows(session),
            eval_dataset=_HeldOutWindows(session),
            optimizers=(session.optimiser, schedule),
            # The order matters: RunCallback sees from `control` that an evaluation is about to begin.
            callbacks=[_EvaluateWhenDue(session), RunCallback(session.run, "eval_loss")],
        )
        trainer.train()
    losses = [entry["eval_loss"] for entry in trainer.state.log_history if "eval_loss" in entry]
    return {"eval_accuracy": losses[-1]}


def _arguments(session: Session, folder: str) -> TrainingArguments:
    settings, on_cpu = session.hyperparameters, not torch.cuda.is_available()
    size, accumulation = settings["global_batch_size"], settings["gradient_accumulation_steps"]
    return TrainingArguments(
        folder,
        per_device_train_batch_size=size // session.processes // accumulation,
        per_device_eval_batch_size=_EVAL_BATCH,
        gradient_accumulation_steps=accumulation,
        max_grad_norm=settings["opt_gradient_clip_norm"],
        max_steps=math.ceil(settings["max_samples"] / size),
        bf16=settings["precision"] == "bf16",
        seed=session.seed,
        use_cpu=on_cpu,
        ddp_backend="gloo" if on_cpu and session.processes > 1 else None,
        accelerator_config={"dispatch_batches": False},
        prediction_loss_only=True,
        save_strategy="no",
        logging_strategy="no",
        report_to="none",
        disable_tqdm=True,
    )


def _example(window: Array) -> dict[str, Array]:
    """Nothing predicts the first token, but the Trainer would count its label when it averages the loss."""
    return {"input_ids": window, "labels": np.append(_NO_LABEL, window[1:])}


class _TrainingWindows(IterableDataset[dict[str, Array]]):
    """Neither data set has a length, which the Trainer would ask for before the clock starts."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def __iter__(self) -> Iterator[dict[str, Array]]:
        for (batch,) in self._session.batches():
            yield from map(_example, batch)


class _HeldOutWindows(IterableDataset[dict[str, Array]]):
    def __init__(self, session: Session) -> None:
        self._session = session

    def __iter__(self) -> Iterator[dict[str, Array]]:
        """Once for each process, or the Trainer would fill uneven batches by counting some windows twice."""
        for _ in range(self._session.processes):
            yield from map(_example, self._session.task.eval_inputs[0])


class _EvaluateWhenDue(TrainerCallback):
    """The rules count samples, and `eval_steps` would drift where the batch size does not divide them."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def on_step_end(self, args: Any, state: TrainerState, control: TrainerControl, **_: Any) -> None:
        size = self._session.hyperparameters["global_batch_size"]
        samples = state.global_step * size
        control.should_evaluate = samples >= self._session.next_evaluation(samples - size)
