"""A Gaussian process for the logarithm of the time to train.

The logarithm is a sum of effects, each shared by the results that agree in some features, and each free to
vary smoothly with size or round. The constants were chosen on training-0.5 to 4.1, and none is about one
benchmark or model; benchmarks/estimates.py measures them on the other rounds.
"""

import zlib
from collections.abc import Hashable, Iterable, Iterator, Sequence
from statistics import NormalDist
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mlaudit._base.groups import group_by
from mlaudit._history.row import Timed, median_minutes
from mlaudit._history.versions import Version, round_order
from mlaudit._rules.accelerators import chip_of

_COVERAGE = 0.8
QUANTILES_OF_A_RANGE = ((1 - _COVERAGE) / 2, (1 + _COVERAGE) / 2)

_Array: TypeAlias = NDArray[np.float64]


class _Effect(NamedTuple):
    shared_by: tuple[Literal["benchmark", "chip", "model"], ...]
    varies_with: Literal["nothing", "slope", "size", "scale", "round"]
    deviation: float  # of the logarithm, so 0.1 is about 10%


_EFFECTS = (
    _Effect((), "scale", 1.5),
    _Effect(("benchmark",), "nothing", 5.0),
    _Effect(("benchmark",), "slope", 0.07),
    _Effect(("benchmark",), "size", 0.25),
    _Effect(("benchmark",), "round", 0.2),
    _Effect(("chip",), "nothing", 0.75),
    _Effect(("chip",), "size", 0.08),
    _Effect(("model",), "nothing", 0.35),
    _Effect(("model",), "size", 0.06),
    _Effect(("model",), "round", 0.07),
    _Effect(("benchmark", "chip"), "nothing", 0.15),
    _Effect(("benchmark", "chip"), "size", 0.12),
    _Effect(("benchmark", "model"), "nothing", 0.1),
    _Effect(("benchmark", "model"), "round", 0.07),
)
_USUAL_EXPONENT = 0.75  # where nothing says otherwise, time falls with this power of the size
_MIDDLE_DOUBLING = 5  # slopes turn about 32 accelerators
_DOUBLINGS_OF_SIZE = 4  # over which an effect stays much the same
_DOUBLINGS_OF_SCALE = 8
_ROUNDS_REMEMBERED = 6
_NOISE = 0.07  # of one result
_DEVIATIONS_COVERED = NormalDist().inv_cdf(QUANTILES_OF_A_RANGE[1])
MARGIN_OF_ONE_RESULT = _DEVIATIONS_COVERED * _NOISE
_SHARED_NOISE = 0.3  # the part of its variance that more results do not average away
_NOISE_FREEDOM = 3  # of Student's t, so that an untuned entry counts for little
_REWEIGHTINGS = 3
_MOST_SETUPS = 1000  # the work grows with their cube
_SIZES_AT_ONCE = 200  # the memory grows with their square


class Setup(NamedTuple):
    version: Version
    accelerator: str
    size: int
    round: str


class Range(NamedTuple):
    value: float
    low: float
    high: float

    def times(self, factor: float) -> "Range":
        return Range(self.value * factor, self.low * factor, self.high * factor)


class Prediction(NamedTuple):
    minutes: Range
    weights: _Array  # of each known setup in it


class Process:
    def __init__(self, results: Iterable[Timed], version: Version, round_name: str) -> None:
        """For predictions of that version in that round."""
        by_setup = group_by(results, _setup_of)
        self._version = version
        self._round = round_name
        rounds = sorted({round_name, *(setup.round for setup in by_setup)}, key=round_order)
        self._round_numbers = {name: number for number, name in enumerate(rounds)}
        self._setups = self._most_telling(by_setup)
        self.results = [by_setup[setup] for setup in self._setups]  # in the order of a prediction's weights
        observed = np.log([median_minutes(group) for group in self.results]) - _usual(self._setups)
        self._level = observed[[setup.version == version for setup in self._setups]].mean()
        self._observed = observed - self._level
        # Old logs that were submitted again are one result.
        counts = np.array([len({result.minutes for result in group}) for group in self.results])
        self._precision = self._fit(_NOISE**2 * (_SHARED_NOISE + (1 - _SHARED_NOISE) / counts))

    def predict(self, accelerator: str, sizes: Sequence[int]) -> Iterator[Prediction]:
        asked = [Setup(self._version, accelerator, size, self._round) for size in sizes]
        for first in range(0, len(asked), _SIZES_AT_ONCE):
            yield from self._predictions(asked[first : first + _SIZES_AT_ONCE])

    def _predictions(self, asked: Sequence[Setup]) -> list[Prediction]:
        between = self._covariance(asked, self._setups)
        weights = between @ self._precision
        means = weights @ self._observed + self._level + _usual(asked)
        variances = np.diag(self._covariance(asked, asked)) - (weights * between).sum(axis=1) + _NOISE**2
        margins = _DEVIATIONS_COVERED * np.sqrt(variances)
        return [
            Prediction(Range(*np.exp([mean, mean - margin, mean + margin]).tolist()), own)
            for mean, margin, own in zip(means, margins, weights, strict=True)
        ]

    def _most_telling(self, setups: Iterable[Setup]) -> list[Setup]:
        """Those of its own benchmark come first. Of the others, the nearest round of each system will do."""

        def distance(setup: Setup) -> tuple[bool, int]:
            rounds_away = abs(self._round_numbers[setup.round] - self._round_numbers[self._round])
            return setup.version != self._version, rounds_away

        chosen: dict[Setup, Setup] = {}
        for setup in sorted(sorted(setups), key=distance):
            chosen.setdefault(setup if setup.version == self._version else setup._replace(round=""), setup)
        # Lots decide among equals, so that what is kept of a huge history spans its models and sizes.
        by_lot = sorted(chosen.values(), key=lambda setup: zlib.crc32(repr(setup).encode()))
        kept = set(sorted(by_lot, key=distance)[:_MOST_SETUPS])
        return [setup for setup in chosen.values() if setup in kept]

    def _fit(self, usual_noise: _Array) -> _Array:
        """The inverse of the covariance, once each setup's noise has been raised to suit its residual."""
        covariance = self._covariance(self._setups, self._setups)
        noise = usual_noise
        precision = np.linalg.inv(covariance + np.diag(noise))
        for _ in range(_REWEIGHTINGS):
            residuals = noise * (precision @ self._observed)
            uncertainty = noise - noise**2 * np.diag(precision)
            noise = (_NOISE_FREEDOM * usual_noise + residuals**2 + uncertainty) / (_NOISE_FREEDOM + 1)
            precision = np.linalg.inv(covariance + np.diag(noise))
        return precision.astype(np.float64)

    def _covariance(self, some: Sequence[Setup], others: Sequence[Setup]) -> _Array:
        both = [*some, *others]

        def crossed(values: Sequence[float] | _Array) -> tuple[_Array, _Array]:
            """As a column for `some` and a row for `others`."""
            array = np.array(values, dtype=np.float64)
            return array[: len(some), None], array[None, len(some) :]

        agree = {
            "benchmark": np.equal(*crossed(_numbered([setup.version for setup in both]))),
            "chip": np.equal(*crossed(_numbered([chip_of(setup.accelerator) for setup in both]))),
            "model": np.equal(*crossed(_numbered([setup.accelerator for setup in both]))),
        }
        doublings = crossed(np.log2([setup.size for setup in both]) - _MIDDLE_DOUBLING)
        doublings_apart = np.abs(np.subtract(*doublings))
        rounds_apart = np.abs(np.subtract(*crossed([self._round_numbers[setup.round] for setup in both])))
        likeness = {
            "nothing": np.ones_like(doublings_apart),
            "slope": np.multiply(*doublings),
            "size": _matern(doublings_apart / _DOUBLINGS_OF_SIZE),
            "scale": _matern(doublings_apart / _DOUBLINGS_OF_SCALE),
            "round": np.exp(-rounds_apart / _ROUNDS_REMEMBERED),
        }
        covariance = np.zeros((len(some), len(others)))
        for effect in _EFFECTS:
            term = effect.deviation**2 * likeness[effect.varies_with]
            for feature in effect.shared_by:
                term *= agree[feature]
            covariance += term
        return covariance


def _setup_of(result: Timed) -> Setup:
    return Setup(result.row.version, result.accelerator, result.size, result.round)


def _usual(setups: Sequence[Setup]) -> _Array:
    return -_USUAL_EXPONENT * np.log(np.array([setup.size for setup in setups], dtype=np.float64))


def _numbered(values: Sequence[Hashable]) -> list[int]:
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(value, len(numbers)) for value in values]


def _matern(distance: _Array) -> _Array:
    """Of order 3/2, whose curves have a slope but may bend sharply."""
    scaled: _Array = np.sqrt(3) * distance
    return (1 + scaled) * np.exp(-scaled)
