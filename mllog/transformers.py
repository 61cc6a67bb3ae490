"""The adapter for the Hugging Face ``Trainer``. Importing this module imports ``transformers``."""

from __future__ import annotations

import math
from typing import Any

from accelerate.state import AcceleratorState
from transformers import TrainerCallback, TrainerControl, TrainerState, TrainingArguments

from . import constants as c
from ._driver import Driver, Metric, dataset_size, length_of
from ._peft import read_adapters
from ._run import Run

__all__ = ["RunCallback"]


class RunCallback(TrainerCallback):
    """Times and logs ``trainer.train``, and stops it at the run's target.

    Unless you have, it logs the seed, the batch size, accumulation, clipping, the number of training and
    warm-up steps, the optimiser's and PEFT's settings and the data sets' sizes.

    Args:
        run: an entered ``Run`` with a target or a ruleset.
        metric: the evaluation's metric that is the quality, such as ``"eval_loss"``. For a target with
            several metrics, a mapping from each of them to the Trainer's name.
    """

    def __init__(self, run: Run, metric: Metric) -> None:
        self._run = run
        self._driver = Driver(run, metric)
        self._results: dict[str, object] = {}
        self._continues_an_epoch = False

    def on_train_begin(
        self, args: TrainingArguments, state: TrainerState, control: TrainerControl, **kwargs: Any
    ) -> None:
        batch = state.train_batch_size or args.train_batch_size
        model, loader = kwargs["model"], kwargs.get("train_dataloader")
        settings = {
            c.SEED: args.seed,
            c.GLOBAL_BATCH_SIZE: batch * args.gradient_accumulation_steps * _replicas(args, model),
            c.GRADIENT_ACCUMULATION_STEPS: args.gradient_accumulation_steps,
            c.OPT_GRADIENT_CLIP_NORM: args.max_grad_norm,
            c.OPT_LR_TRAINING_STEPS: state.max_steps,
            c.OPT_LR_WARMUP_STEPS: args.get_warmup_steps(state.max_steps),
            c.TRAIN_SAMPLES: dataset_size(loader),
            **read_adapters(model),
        }
        self._driver.start(kwargs.get("optimizer"), settings, steps_per_update=1)
        if state.global_step:
            self._driver.resume(state.global_step, _steps_per_epoch(args, loader))
            self._continues_an_epoch = not args.ignore_data_skip

    def on_epoch_begin(self, *_: Any, **__: Any) -> None:
        if not self._continues_an_epoch:
            self._driver.begin_epoch()
        self._continues_an_epoch = False

    def on_step_begin(self, *_: Any, **__: Any) -> None:
        self._driver.begin_step()

    def on_step_end(self, args: Any, state: Any, control: TrainerControl, **_: Any) -> None:
        self._driver.end_step()
        self._stop_if_done(control)
        self._begin_evaluation_if_due(control)

    def on_epoch_end(self, args: Any, state: Any, control: TrainerControl, **_: Any) -> None:
        self._stop_if_done(control)
        self._begin_evaluation_if_due(control)

    def on_evaluate(self, args: Any, state: Any, control: TrainerControl, **kwargs: Any) -> None:
        if not self._driver.running:
            return
        self._results |= kwargs["metrics"]
        # With several evaluation sets, each has a call and a prefix of its own.
        has_one_set = "eval_runtime" in self._results
        if has_one_set or self._driver.metric_names.issubset(self._results):
            self._driver.fill_in({c.EVAL_SAMPLES: dataset_size(kwargs.get("eval_dataloader"))})
            self._driver.end_evaluation(self._results)
            self._results = {}
        self._stop_if_done(control)

    def on_train_end(self, *_: Any, **__: Any) -> None:
        self._driver.finish()

    def _stop_if_done(self, control: TrainerControl) -> None:
        if self._run.done:
            control.should_training_stop = True

    def _begin_evaluation_if_due(self, control: TrainerControl) -> None:
        if control.should_evaluate:  # the Trainer has no hook for the start of an evaluation
            self._results = {}
            self._driver.begin_evaluation()


def _replicas(args: TrainingArguments, model: Any) -> int:
    """The groups of ranks that each have a batch of their own, as the Trainer counts them."""
    parallelism = AcceleratorState().parallelism_config
    deepspeed = getattr(args, "hf_deepspeed_config", None)
    tensor = getattr(model, "_tp_size", None)
    if tensor is None and deepspeed:
        tensor = deepspeed.config.get("tensor_parallel", {}).get("autotp_size", 1)
    if tensor is None:
        tensor = getattr(parallelism, "tp_size", 1)
    sharing_a_batch = (tensor or 1) * getattr(parallelism, "cp_size", 1) * getattr(parallelism, "sp_size", 1)
    return int(args.world_size // sharing_a_batch)


def _steps_per_epoch(args: TrainingArguments, loader: object) -> int | None:
    batches = length_of(loader)
    return None if batches is None else math.ceil(batches / args.gradient_accumulation_steps)
