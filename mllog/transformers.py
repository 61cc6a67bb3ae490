"""The adapter for the Hugging Face ``Trainer``. Importing this module imports ``transformers``."""

from __future__ import annotations

from typing import Any

from transformers import TrainerCallback, TrainerControl, TrainerState, TrainingArguments

from . import constants as c
from ._driver import Driver, Metric, dataset_size
from ._run import Run

__all__ = ["RunCallback"]


class RunCallback(TrainerCallback):
    """Times and logs ``trainer.train``, and stops it at the run's target.

    Unless you have, it logs the seed, the batch size, accumulation, clipping, the number of training and
    warm-up steps, the optimiser's settings and the data sets' sizes.

    Args:
        run: an entered ``Run`` with a target.
        metric: the evaluation's metric that is the quality, such as ``"eval_loss"``. For a target with
            several metrics, a mapping from each of them to the Trainer's name.
    """

    def __init__(self, run: Run, metric: Metric) -> None:
        self._run = run
        self._driver = Driver(run, metric)
        self._results: dict[str, object] = {}

    def on_train_begin(
        self, args: TrainingArguments, state: TrainerState, control: TrainerControl, **kwargs: Any
    ) -> None:
        batch = state.train_batch_size or args.train_batch_size
        settings = {
            c.SEED: args.seed,
            c.GLOBAL_BATCH_SIZE: batch * args.gradient_accumulation_steps * args.world_size,
            c.GRADIENT_ACCUMULATION_STEPS: args.gradient_accumulation_steps,
            c.OPT_GRADIENT_CLIP_NORM: args.max_grad_norm,
            c.OPT_LR_TRAINING_STEPS: state.max_steps,
            c.OPT_LR_WARMUP_STEPS: args.get_warmup_steps(state.max_steps),
            c.TRAIN_SAMPLES: dataset_size(kwargs.get("train_dataloader")),
        }
        self._driver.start(kwargs.get("optimizer"), settings, steps_per_update=1)

    def on_epoch_begin(self, *_: Any, **__: Any) -> None:
        self._driver.begin_epoch()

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
