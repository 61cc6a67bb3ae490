"""How far a run has trained."""

from collections.abc import Mapping

from .. import constants as c


class Progress:
    """A script may count samples, epochs or both. Its events carry what it counts.

    Args:
        hyperparameters: the run's own, which may gain ``train_samples`` at any time.
    """

    def __init__(self, hyperparameters: Mapping[str, object]) -> None:
        self._hyperparameters = hyperparameters
        self.counts_samples = False
        self.samples = 0
        self.epochs = 0

    def as_metadata(self) -> dict[str, object]:
        if not self.counts_samples:
            return {c.EPOCH_NUM: self.epochs}
        metadata: dict[str, object] = {c.SAMPLES_COUNT: self.samples}
        train_samples = self._hyperparameters.get(c.TRAIN_SAMPLES)
        if self.epochs:
            metadata[c.EPOCH_NUM] = self.epochs
        elif isinstance(train_samples, int) and train_samples > 0:
            if self.samples % train_samples == 0:
                metadata[c.EPOCH_NUM] = self.samples // train_samples  # logged as 2, not 2.0
            else:
                metadata[c.EPOCH_NUM] = self.samples / train_samples
        return metadata
