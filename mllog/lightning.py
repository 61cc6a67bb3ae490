"""The PyTorch Lightning adapter. Importing this module imports Lightning."""

from __future__ import annotations

import os
import sys
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from . import constants as c
from ._driver import Driver, Metric, dataset_size
from ._encode import to_plain
from ._run import Run

# Lightning is published under two names, whose classes do not mix: follow the one that the script uses.
_ONLY_OLD_NAME_IMPORTED = "pytorch_lightning" in sys.modules and "lightning" not in sys.modules
if TYPE_CHECKING or (not _ONLY_OLD_NAME_IMPORTED and find_spec("lightning")):
    from lightning.pytorch import Callback, Trainer
else:
    from pytorch_lightning import Callback, Trainer

__all__ = ["RunCallback"]


class RunCallback(Callback):
    """Times and logs ``trainer.fit``, and stops it at the run's target.

    Unless you have, it logs the optimiser's settings, accumulation, clipping, the data sets' sizes and the
    seed given to ``seed_everything``. Log ``global_batch_size`` yourself.

    Args:
        run: an entered ``Run`` with a target.
        metric: the name under which the module logs its quality during validation, with
            ``sync_dist=True`` if distributed. For a target with several metrics, a mapping from each of
            them to its name.
    """

    def __init__(self, run: Run, metric: Metric) -> None:
        self._run = run
        self._driver = Driver(run, metric)

    def on_fit_start(self, trainer: Trainer, *_: Any) -> None:
        # The last hook before Lightning touches the data, which the rules put on the clock.
        seed = os.environ.get("PL_GLOBAL_SEED")
        by_norm = trainer.gradient_clip_algorithm in (None, "norm")
        settings = {
            c.SEED: None if seed is None else int(seed),
            c.GRADIENT_ACCUMULATION_STEPS: trainer.accumulate_grad_batches,
            c.OPT_GRADIENT_CLIP_NORM: trainer.gradient_clip_val if by_norm else None,
        }
        optimiser = trainer.optimizers[0] if len(trainer.optimizers) == 1 else None
        self._driver.start(optimiser, settings, steps_per_update=trainer.accumulate_grad_batches)

    def on_train_epoch_start(self, trainer: Trainer, *_: Any) -> None:
        self._driver.fill_in({c.TRAIN_SAMPLES: dataset_size(trainer.train_dataloader)})
        self._driver.begin_epoch()

    def on_train_batch_start(self, *_: Any, **__: Any) -> None:
        self._driver.begin_step()

    def on_train_batch_end(self, trainer: Trainer, *_: Any, **__: Any) -> None:
        self._driver.end_step()

    def on_validation_start(self, trainer: Trainer, *_: Any) -> None:
        if self._driver.running and not trainer.sanity_checking:
            self._driver.fill_in({c.EVAL_SAMPLES: dataset_size(trainer.val_dataloaders)})
            self._driver.begin_evaluation()

    def on_validation_end(self, trainer: Trainer, *_: Any) -> None:
        if self._driver.running and not trainer.sanity_checking:
            # Ranks that disagreed about the target would wait for each other for ever.
            results = trainer.strategy.broadcast(to_plain(trainer.callback_metrics, "metrics"))
            self._driver.end_evaluation(results)
            if self._run.done:
                trainer.should_stop = True

    def on_train_end(self, *_: Any) -> None:
        self._driver.finish()

    def on_exception(self, trainer: Trainer, pl_module: Any, exception: BaseException) -> None:
        self._driver.fail(exception)
