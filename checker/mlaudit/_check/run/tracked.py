"""The figures that the training code measured for itself, such as step time and memory."""

from statistics import median

from mlaudit._base.numbers import as_finite
from mlaudit._base.sampling import EvenSample
from mlaudit._model.report import MOST_EVALUATIONS, MOST_TRACKED

from .history import EventsByKey
from .timeline.step_rates import KEY


class TrackedFigures:
    def __init__(self) -> None:
        self._samples: dict[str, EvenSample[float]] = {}

    def add(self, piece: EventsByKey) -> None:
        for event in piece.get(KEY, ()):
            if not isinstance(event.value, dict):
                continue
            for name, value in event.value.items():
                has_room = name in self._samples or len(self._samples) < MOST_TRACKED
                if has_room and as_finite(value) is not None:
                    self._samples.setdefault(name, EvenSample(MOST_EVALUATIONS)).extend([value])

    def medians(self) -> dict[str, float]:
        return {name: median(sample.items()) for name, sample in self._samples.items()}
