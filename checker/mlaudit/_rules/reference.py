"""Reference convergence points: their file, and the curve and limit that follow from them."""

import functools
import itertools
import json
import math
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import msgspec

from .._errors import RuleFileError
from .._statistics import deviation, mean, t_critical, trimmed

_Positive = Annotated[float, msgspec.Meta(gt=0, lt=1e100)]
_BatchSize = Annotated[int, msgspec.Meta(gt=0, lt=2**62)]


class ReferenceEntry(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    minutes: _Positive | None = None
    points: dict[_BatchSize, Annotated[list[_Positive], msgspec.Meta(min_length=2)]] = {}


class _ReferenceFile(msgspec.Struct):
    format: Literal[1]
    benchmarks: dict[str, ReferenceEntry]


def read_reference(path: Path) -> Mapping[str, ReferenceEntry]:
    """Reads our own format, or an RCP file of mlperf-logging."""
    try:
        return _read_reference(path, os.stat(path).st_mtime_ns)
    except OSError as error:
        raise RuleFileError(f"{path}: cannot be read: {error.strerror}") from None
    except json.JSONDecodeError as error:
        raise RuleFileError(f"{path}:{error.lineno}: not valid JSON: {error.msg}") from None
    except (ValueError, RecursionError) as error:
        raise RuleFileError(f"{path}: not a file of reference points: {error}") from None


@functools.lru_cache(maxsize=32)
def _read_reference(path: Path, _modified: int) -> Mapping[str, ReferenceEntry]:
    data = json.loads(path.read_bytes())
    if isinstance(data, dict) and "format" not in data and "benchmarks" not in data:
        data = _from_official(msgspec.convert(data, dict[str, dict[str, Any]]))
    return msgspec.convert(data, _ReferenceFile, str_keys=True).benchmarks


def _from_official(records: dict[str, dict[str, Any]]) -> dict[str, Any]:
    benchmarks: dict[str, Any] = {}
    for record in records.values():
        points = benchmarks.setdefault(str(record.get("Benchmark")), {"points": {}})["points"]
        points[str(record.get("BS"))] = record.get("samples to converge") or record.get("Epochs to converge")
    return {"format": 1, "benchmarks": benchmarks}


class ReferencePoint(NamedTuple):
    """The training that the reference needs at one batch size, and the lowest mean that a result may have."""

    batch_size: float
    mean: float
    deviation: float
    lowest_mean: float


class ReferenceCurve:
    """`points` are those that the official pruning keeps, by batch size."""

    def __init__(
        self,
        measured: Mapping[int, Sequence[float]],
        runs: int,
        drop: int,
        slack: float,
        *,
        trimmed_deviation: bool,
    ) -> None:
        self._runs, self._slack = runs, slack
        points = []
        for batch_size, amounts in sorted(measured.items()):
            kept = trimmed(amounts, drop) or list(amounts)
            spread = deviation(kept if trimmed_deviation else amounts)
            points.append(self._point(batch_size, mean(kept), spread, len(kept)))
        fastest = min(points, key=lambda point: point.mean)
        self.points = _pruned(points[points.index(fastest) :])
        self._envelope = self.points
        while (fewer := _pruned(self._envelope)) != self._envelope:
            self._envelope = fewer

    def at(self, batch_size: float) -> ReferencePoint | None:
        """None above the largest batch size."""
        return self._along(self.points, batch_size)

    def _on_envelope(self, batch_size: float) -> ReferencePoint | None:
        """What the written rule, the lower convex envelope, would give."""
        return self._along(self._envelope, batch_size)

    def _along(self, points: Sequence[ReferencePoint], batch_size: float) -> ReferencePoint | None:
        if batch_size <= points[0].batch_size:
            return points[0]
        for low, high in itertools.pairwise(points):
            if batch_size == high.batch_size:
                return high
            if batch_size < high.batch_size:
                middle, spread = (
                    _interpolated(low, high, batch_size, field) for field in ("mean", "deviation")
                )
                return self._point(batch_size, middle, spread, 2 * self._runs)
        return None

    def _point(self, batch_size: float, middle: float, spread: float, count: int) -> ReferencePoint:
        """A one-sided pooled t-test at 5%, with the reference's deviation on both sides."""
        submitted = max(self._runs - 2, 1)
        margin = (
            t_critical(0.95, max(count + submitted - 2, 1)) * spread * math.sqrt(1 / count + 1 / submitted)
        )
        return ReferencePoint(batch_size, middle, spread, max(middle - margin - self._slack, 0))


def _interpolated(low: ReferencePoint, high: ReferencePoint, batch_size: float, field: str) -> float:
    start, end = getattr(low, field), getattr(high, field)
    return float((end - start) / (high.batch_size - low.batch_size) * (batch_size - low.batch_size) + start)


def _pruned(points: Sequence[ReferencePoint]) -> tuple[ReferencePoint, ...]:
    """One pass from the left that never steps back, because official scores use that."""
    kept = [points[0]]
    for point, following in itertools.pairwise(points[1:]):
        if point.mean <= _interpolated(kept[-1], following, point.batch_size, "mean"):
            kept.append(point)
    return (*kept, *points[1:][-1:])
