"""The adapter for the Hugging Face ``Trainer``. Importing this module imports ``transformers``."""

import functools
import math
from typing import Any

from accelerate.state import AcceleratorState
from transformers import TrainerCallback, TrainerControl, TrainerState, TrainingArguments

from . import constants as c
from ._run.driver import Driver, Metric, dataset_size, length_of
from ._run.run import Run
from ._settings.peft import read_adapters

__all__ = ["RunCallback"]


class RunCallback(TrainerCallback):
    """Times and logs ``trainer.train``, and stops it at the run's target.

    Unless you have, it logs the seed, the batch size, accumulation, clipping, the number of training and
    warm-up steps, the optimiser's and PEFT's settings and the data sets' sizes. Log the size of a data set
    without a length yourself, and ``global_batch_size`` if the Trainer has a loader of its own.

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
        if self._driver.running and args.auto_find_batch_size:
            raise ValueError(
                f"auto_find_batch_size begins again with batches of {state.train_batch_size}, but the log "
                "has the first size: start a new run with a per_device_train_batch_size that fits"
            )
        model, loader = kwargs["model"], kwargs.get("train_dataloader")
        settings = {
            c.SEED: args.seed,
            c.GLOBAL_BATCH_SIZE: _global_batch_size(args, state, loader, model),
            c.GRADIENT_ACCUMULATION_STEPS: args.gradient_accumulation_steps,
            c.OPT_GRADIENT_CLIP_NORM: _clip_norm(args),
            c.OPT_LR_TRAINING_STEPS: state.max_steps,
            c.OPT_LR_WARMUP_STEPS: _warmup_steps(kwargs.get("lr_scheduler")),
            c.TRAIN_SAMPLES: dataset_size(loader),
            **read_adapters(model),
        }
        if settings[c.OPT_LR_WARMUP_STEPS] is None:
            self._driver.ask_for(c.OPT_LR_WARMUP_STEPS, "the scheduler does not tell it")
        if settings[c.OPT_GRADIENT_CLIP_NORM] is None and args.deepspeed:
            self._driver.ask_for(c.OPT_GRADIENT_CLIP_NORM, "DeepSpeed's configuration does not state it")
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


def _global_batch_size(args: TrainingArguments, state: TrainerState, loader: Any, model: Any) -> int | None:
    """None for a loader with batches of its own, of which a derived Trainer may take any share in a step."""
    loader = getattr(loader, "dl", loader)  # inside DeepSpeed's adapter for sequence parallelism
    sampler = getattr(loader, "batch_sampler", None)
    inner_sampler = getattr(sampler, "batch_sampler", sampler)
    if rebalanced := getattr(inner_sampler, "effective_batch_size", None):
        return int(rebalanced)
    size, shares = getattr(sampler, "batch_size", None), 1
    # Accelerate splits in one of three places: when it dispatches, in the sampler, or in a stream.
    for part in (loader, sampler, getattr(loader, "dataset", None)):
        if getattr(part, "split_batches", False):
            size = getattr(part, "batch_size", None) or size
            shares = getattr(part, "num_processes", args.world_size)
    if size is None or size not in (state.train_batch_size, args.train_batch_size):
        return None
    return int(size * args.gradient_accumulation_steps * _replicas(args, model) // shares)


def _clip_norm(args: TrainingArguments) -> object:
    """DeepSpeed clips by its own configuration, with a default that depends on its version."""
    deepspeed = getattr(AcceleratorState(), "deepspeed_plugin", None)
    return deepspeed.deepspeed_config.get("gradient_clipping") if deepspeed else args.max_grad_norm


def _warmup_steps(scheduler: Any) -> object:
    """Not the arguments', which a constant schedule and one of the script's own ignore."""
    scheduler = getattr(scheduler, "scheduler", scheduler)  # inside Accelerate's wrapper
    if hasattr(scheduler, "warmup_num_steps"):  # DeepSpeed's
        return scheduler.warmup_num_steps
    factor = getattr(scheduler, "lr_lambdas", [None])[0]
    if isinstance(factor, functools.partial):
        return factor.keywords.get("num_warmup_steps")
    return 0 if getattr(factor, "__name__", None) == "_get_constant_lambda" else None


def _replicas(args: TrainingArguments, model: Any) -> int:
    """The groups of ranks that each have a batch of their own, as the Trainer counts them."""
    parallelism = getattr(AcceleratorState(), "parallelism_config", None)  # since Accelerate 1.10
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
