"""Reads a file of reference convergence points and reference times."""

import functools
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from mlaudit._base.errors import RuleFileError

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
        benchmark = benchmarks.setdefault(str(record.get("Benchmark")), {"points": {}})
        amounts = record.get("samples to converge") or record.get("Epochs to converge")
        benchmark["points"][str(record.get("BS"))] = amounts
    return {"format": 1, "benchmarks": benchmarks}
