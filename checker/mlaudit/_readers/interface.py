"""What the readers give, and what a reader of submissions is. records/ has those of other tools' formats."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from enum import Enum, auto
from pathlib import Path
from typing import Any, TypeAlias

from msgspec import Struct

from mlaudit._rules.codes import Severity
from mlaudit._rules.target import Quality, Target

from .events.log import EventLog


class Proof(Enum):
    """What a reader's runs can prove, and with that which checks apply to them."""

    EVENTS = auto()  # the settings, the clock and the order of the work, so that a run can be audited
    EVALUATIONS = auto()  # only when a quality was reached
    STATEMENT = auto()  # likewise, in an entry that lies in no package and describes its own system


class Point(Struct, kw_only=True, gc=False):
    """One evaluation, with None for what the record lacks."""

    quality: Quality
    step: float | None = None
    minutes: float | None = None  # since its run's start
    clock: float | None = None  # in seconds, as the record has it
    line: int | None = None

    @property
    def place(self) -> float:
        """What comes earlier in its record has a lower one."""
        return self.line or self.clock or 0


class Flaw(Struct, frozen=True):
    """What is wrong with a record."""

    code: str
    message: str
    line: int | None = None
    fix: str | None = None
    place: float | None = None  # as a point's, where evaluations may be lost there
    key: str | None = None  # the name of the rule that it breaks
    severity: Severity = "error"  # that the rule asks for in place of an error


class Series(Struct, frozen=True, kw_only=True):
    """A run of which only the evaluations are known, as far as they can be read."""

    points: Sequence[Point]
    start_ms: float | None = None
    settings: Mapping[str, Any] = {}
    tracked: Mapping[str, float] = {}
    flaws: Sequence[Flaw] = ()
    scale: float = 1  # of the qualities: 100 for percentages, where the target is a fraction


# A log's evaluations are among its events. Which those are is for the rules to say.
RecordedRun: TypeAlias = EventLog | Series


class Reader(ABC):
    formats: tuple[str, ...]  # its names, as a rule file's `log_format`
    suffixes: tuple[str, ...]  # of its records' names
    proof: Proof

    @abstractmethod
    def recognises(self, record: Path, within_bytes: int) -> bool:
        """By no more than so much of its content."""

    @abstractmethod
    def read(self, record: Path, log_format: str, target: Target | None) -> RecordedRun:
        """`target` names the metric, and is None where the benchmark is not known. May raise OSError."""
