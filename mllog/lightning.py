"""The PyTorch Lightning adapter. Importing this module imports Lightning."""

from __future__ import annotations

import functools
import os
import sys
from collections.abc import Callable
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from . import constants as c
from ._run.driver import Driver, Metric, dataset_size
from ._run.run import Run
from ._settings.peft import read_adapters
from ._write.encode import to_plain

# Lightning is published under two names, whose classes do not mix: follow the one that the script uses.
_ONLY_OLD_NAME_IMPORTED = "pytorch_lightning" in sys.modules and "lightning" not in sys.modules
if TYPE_CHECKING or (not _ONLY_OLD_NAME_IMPORTED and find_spec("lightning")):
    from lightning.pytorch import Callback, Trainer
    from lightning.pytorch.trainer.connectors.data_connector import _DataConnector
    from lightning.pytorch.utilities.model_helpers import is_overridden
else:
    from pytorch_lightning import Callback, Trainer
    from pytorch_lightning.trainer.connectors.data_connector import _DataConnector
    from pytorch_lightning.utilities.model_helpers import is_overridden

__all__ = ["RunCallback"]


class RunCallback(Callback):
    """Times and logs ``trainer.fit``, and stops it at the run's target.

    Unless you have, it logs the optimiser's and PEFT's settings, accumulation, clipping, the data sets' sizes
    and the seed given to ``seed_everything``. Log ``global_batch_size`` yourself, and the size of a data set
    without a length.

    ``prepare_data`` and ``setup`` are on the clock, and so is all that follows them.

    Args:
        run: an entered ``Run`` with a target or a ruleset.
        metric: the name under which the module logs its quality during validation, with
            ``sync_dist=True`` if distributed. For a target with several metrics, a mapping from each of
            them to its name.
    """

    def __init__(self, run: Run, metric: Metric) -> None:
        self._run = run
        self._driver = Driver(run, metric)

    def on_fit_start(self, trainer: Trainer, *_: Any) -> None:
        # The last hook before Lightning asks for the data loaders.
        settings = _settings_of(trainer) | read_adapters(trainer.lightning_module)
        optimiser = trainer.optimizers[0] if len(trainer.optimizers) == 1 else None
        if optimiser is None:
            self._driver.ask_for(c.OPT_NAME, f"the module has {len(trainer.optimizers)} optimisers")
        self._driver.start(optimiser, settings, steps_per_update=trainer.accumulate_grad_batches)

    def on_train_start(self, trainer: Trainer, *_: Any) -> None:
        self._driver.fill_in({c.TRAIN_SAMPLES: dataset_size(trainer.train_dataloader)})
        # Unlike global_step, this counts batches, whatever the accumulation and the number of optimisers.
        batches: Any = trainer.fit_loop.epoch_loop.batch_progress.total
        self._driver.resume(batches.processed, trainer.num_training_batches)

    def on_train_epoch_start(self, trainer: Trainer, *_: Any) -> None:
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


def _settings_of(trainer: Trainer) -> dict[str, object]:
    seed = os.environ.get("PL_GLOBAL_SEED")
    by_norm = trainer.gradient_clip_algorithm in (None, "norm")
    return {
        c.SEED: None if seed is None else int(seed),
        c.GRADIENT_ACCUMULATION_STEPS: trainer.accumulate_grad_batches,
        c.OPT_GRADIENT_CLIP_NORM: trainer.gradient_clip_val if by_norm else None,
    }


def _has_data_hooks(trainer: Any) -> bool:
    owners = (trainer.datamodule, trainer.lightning_module)
    return any(is_overridden(hook, owner) for owner in owners for hook in ("prepare_data", "setup"))


def _starting_the_clock_first(prepare_data: Callable[[Any], None]) -> Callable[[Any], None]:
    @functools.wraps(prepare_data)
    def on_the_clock(connector: Any) -> None:
        trainer = connector.trainer
        for callback in trainer.callbacks:
            if isinstance(callback, RunCallback) and trainer.state.fn == "fit" and _has_data_hooks(trainer):
                callback._driver.start_clock_early(_settings_of(trainer))
        prepare_data(connector)

    return on_the_clock


# Lightning calls no callback before the data hooks. It comes here on every rank, once they can meet.
_DataConnector.prepare_data = _starting_the_clock_first(_DataConnector.prepare_data)  # type: ignore[assignment, method-assign]
