"""What a workload consists of. The bundled ones and a user's own are subclasses alike."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from mlaudit import MlauditError

from .download import Download, PinnedFile
from .files import files_under
from .interfaces import FRAMEWORKS, Hyperparameters, Metrics, Task
from .optimisation import learning_rate
from .options import Option
from .session import Session


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """How a workload trains under one ruleset, where the user says nothing else."""

    batch_size: int
    learning_rates: Mapping[str, float | Mapping[int, float]]
    """By optimiser, the default one first: the rate at `batch_size`, or the rates at several batch sizes."""
    max_samples: int
    """A run that has not reached the target by then gives up."""
    rules: Mapping[str, Any] | None = None
    """The benchmark's entry in a rule file. With it, mlaudit writes that file beside the workload.

    Without it you write the file, as for a suite of several workloads. Either way the rules have to fix
    `eval_interval_samples`.
    """
    prefers_bf16: bool = False
    """Whether `precision` is bf16 by default, on a processor or a GPU that has instructions for it."""

    def learning_rate(self, optimiser: str, batch_size: int) -> float | None:
        """Between two tuned batch sizes on a line in logarithms, and outside them with the square root."""
        tuned = self.learning_rates.get(optimiser)
        if tuned is None:
            return None
        rates = tuned if isinstance(tuned, Mapping) else {self.batch_size: tuned}
        sizes = sorted(rates)
        nearest = min(max(batch_size, sizes[0]), sizes[-1])
        rate = math.exp(np.interp(math.log(nearest), np.log(sizes), np.log([rates[size] for size in sizes])))
        return round(rate * math.sqrt(batch_size / nearest), 8)


class Workload:
    """A benchmark's rules, data, model and options. A subclass has `task` and at least one of the models.

    Its module is imported to plan every run, so import frameworks inside the methods where that is too slow.
    """

    name: ClassVar[str]
    """The benchmark's name in its rules and logs."""
    recipes: ClassVar[Mapping[str, Recipe]]
    """By a ruleset's name, or a rule file's path from the workload's folder. The first is the default."""
    options: ClassVar[Mapping[str, Option]] = {}
    """Its own hyperparameters, by log key. One without a default has its value from the closed rules."""
    inputs: ClassVar[Sequence[str]] = ()
    """The names of paths that a user may give. Those that are given are keyword arguments of `task`."""
    libraries: ClassVar[Sequence[str]] = ()
    """Modules that are imported before the clock starts. Their absence is reported before any training."""
    downloads: ClassVar[Sequence[Download] | None] = None
    """What `prepare` fetches, and `run` announces first. Empty if the data is generated."""

    def task(self, hyperparameters: Hyperparameters) -> Task:
        """Reads the data. It is called once in a run, on the clock."""
        raise NotImplementedError

    def torch_model(self, hyperparameters: Hyperparameters) -> Any:
        """A `torch.nn.Module` with `forward(*inputs)` and `loss(*batch)`. A mapping comes as keywords.

        PyTorch is seeded before this is called.
        """
        raise NotImplementedError

    def keras_model(self, hyperparameters: Hyperparameters) -> tuple[Any, Any, Any]:
        """A functional model with one output, `loss(labels, outputs)`, and a `keras.Input` for the labels.

        The labels come last in a batch.
        """
        raise NotImplementedError

    def torch_optimiser(self, model: Any, hyperparameters: Hyperparameters) -> Any:
        """An optimiser of your own, or a tuple of optimisers and schedulers. All step after every batch."""
        return None

    def keras_optimiser(self, model: Any, hyperparameters: Hyperparameters) -> Any:
        """An optimiser of your own, which may have a `LearningRateSchedule`."""
        return None

    def learning_rate_at(self, hyperparameters: Hyperparameters, samples: int) -> float:
        """The rate of the step that brings the training to so many samples, unless a scheduler sets it.

        Build the first optimiser's largest group with `opt_base_learning_rate`. Other groups keep their
        ratios to it.
        """
        return learning_rate(hyperparameters, samples)

    def prepare(self, **copies: Path) -> Sequence[Path] | None:
        """Fetches what is missing, before each run and off the clock.

        Returns the data files, which are then evicted from the page cache: none if the data is generated.
        With None they are unknown, and the log says that the cache was not cleared.

        Args:
            copies: the inputs that were given in place of a download.
        """
        if self.downloads is None:
            return None
        files = [file for copy in copies.values() for file in files_under(copy)]
        for download in self.downloads:
            if download.input not in copies:
                path = download.fetch()
                if isinstance(download, PinnedFile):  # a model is read before the clock starts
                    files.append(path)
        return files

    def check_input(self, name: str, path: Path) -> None:
        """Raises MlauditError, before any training, if the input cannot be used."""
        if not path.exists():
            raise MlauditError(f"the input {name} is {path}, which does not exist")

    def derived(self, hyperparameters: Hyperparameters) -> Hyperparameters:
        """Settings that follow from the others. They are logged and checked, but cannot be set."""
        return {}

    def train(self, session: Session) -> Metrics:
        """Replace it for a loop of your own, which keeps `session.run`'s clock. Returns the last metrics.

        The optimiser, precision, clipping and accumulation are observed at the first step, or under Keras at
        the first evaluation. The batch size, the learning rates and the evaluations are judged as the run
        goes on. A run that departs from a setting that was given, or that the rules fix, is refused and
        leaves no log. The batch size and the evaluations' settings always bind. Several processes must each
        take their share of a batch, and keep the same weights.
        """
        return session.train()

    @property
    def frameworks(self) -> list[str]:
        """Those that it has a model for."""
        return [name for name, parts in FRAMEWORKS.items() if implements(self, parts.model)]


def implements(workload: Workload, method: str) -> bool:
    return getattr(type(workload), method) is not getattr(Workload, method)
