"""What `diff` and `compare` take for a change of a value, and for the same run."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from .report import Run


class Change(Struct, frozen=True):
    """None stands for a value that is absent."""

    key: str
    old: Any
    new: Any


def changes_between(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[Change]:
    pairs = [Change(key, old.get(key), new.get(key)) for key in {**old, **new}]
    # A NaN is equal to itself only as text.
    return [pair for pair in pairs if pair.old != pair.new and repr(pair.old) != repr(pair.new)]


def identity_of(run: Run) -> object:
    """Equal for two copies of one log."""
    if run.record is not None:  # which may have no clock
        return run.start_ms, run.evaluations
    return run.start_ms, run.stop_ms, run.minutes, repr(run.quality)
