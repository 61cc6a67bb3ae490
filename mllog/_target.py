"""The quality that ends a run. Users' pickles name this module, so it stays where it is."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from . import constants
from ._write.encode import NON_FINITE, to_plain
from ._write.warning import warn

_UNNAMED = ""  # stands for the metric's name where the quality is one number


@dataclass(frozen=True, kw_only=True)
class Target:
    """The quality to reach. Each bound is one number, or a number for each of several metrics.

    ``Target(at_least=0.96)``, ``Target(at_most=0.124, key="eval_error")``,
    ``Target(at_least={"CLIP": 0.15}, at_most={"FID": 90})``
    """

    at_least: float | Mapping[str, float] | None = None
    at_most: float | Mapping[str, float] | None = None
    key: str = constants.EVAL_ACCURACY

    def __post_init__(self) -> None:
        given = [bound for bound in (self.at_least, self.at_most) if bound is not None]
        if not given or {} in given:
            raise ValueError("a Target needs at_least or at_most")
        if len(given) == 2 and isinstance(self.at_least, Mapping) != isinstance(self.at_most, Mapping):
            raise ValueError("at_least and at_most must both be numbers, or both be mappings of metrics")
        for bound in given:
            if not all(_is_number(number) for number in _by_metric(bound).values()):
                raise ValueError(f"a Target's bounds must be finite numbers, not {bound!r}")

    @property
    def metrics(self) -> frozenset[str]:
        """The names of the metrics; empty if the quality is one number."""
        return frozenset(_by_metric(self.at_least) | _by_metric(self.at_most)) - {_UNNAMED}

    def met_by(self, quality: object) -> bool:
        """Whether ``quality`` is within every bound. NaN, an infinity or a missing metric never is."""
        found = _by_metric(read_quality(quality, self.key))
        for metric, lowest in _by_metric(self.at_least).items():
            if not _is_number(found.get(metric)) or found[metric] < lowest:
                return False
        for metric, highest in _by_metric(self.at_most).items():
            if not _is_number(found.get(metric)) or found[metric] > highest:
                return False
        return True


def target_from_thresholds(key: str, thresholds: Iterable[tuple[str | None, str, Any]]) -> Target:
    """From what ``mlaudit.Target.thresholds()`` gives."""
    bounds: dict[str, Any] = {}
    for metric, better, value in thresholds:
        bound = "at_least" if better == "higher" else "at_most"
        if metric is None:
            bounds[bound] = value
        else:
            bounds.setdefault(bound, {})[metric] = value
    return Target(key=key, **bounds)


class Judge:
    """Holds a run's reports against its target."""

    def __init__(self, target: Target, is_met: Callable[[object], bool]) -> None:
        self._target = target
        self._is_met = is_met
        self._by_position: dict[str, dict[str, object]] = {}

    def accepts(self, quality: object, metric: str | None, position: str) -> bool:
        """Metrics that are reported one by one count together only at the same point of the training."""
        wanted = self._target.metrics
        if wanted and metric is not None:
            gathered = self._by_position.setdefault(position, {})
            gathered[metric] = quality
            return self._is_met(gathered)
        if wanted:
            fits = isinstance(quality, dict) and wanted <= quality.keys()
        else:
            fits = isinstance(quality, int | float) or quality in NON_FINITE.values()
        if not fits:
            needs = f"the metrics {', '.join(sorted(wanted))}" if wanted else "one number"
            warn(f"{self._target.key} is {quality!r}, which can never meet the target: it needs {needs}")
        return fits and self._is_met(quality)


def read_quality(quality: object, key: str) -> Any:
    """As plain JSON, with a number in place of each tensor of one element."""
    value = to_plain(quality, key)
    if isinstance(value, dict):
        return {name: read_quality(item, key) for name, item in value.items()}
    if isinstance(value, list) and len(value) == 1:
        return read_quality(value[0], key)
    return value


def _by_metric(value: float | Mapping[str, float] | None) -> dict[str, float]:
    if value is None:
        return {}
    if isinstance(value, Mapping):
        return dict(value)
    return {_UNNAMED: value}


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value)
