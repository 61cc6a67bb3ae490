"""What a scoring method is. It owns the number of runs, which of them count, and the score with its unit."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from msgspec import Struct

from mlaudit._model.report import Evaluation, Result, ResultKind, Run, Significance
from mlaudit._rules.benchmark import Benchmark
from mlaudit._rules.spec import Unit


class RunsWanted(Struct, frozen=True):
    count: int
    or_more: bool = False
    other_counts: tuple[int, ...] = ()  # that will do as well

    def admits(self, count: int) -> bool:
        return count >= self.count if self.or_more else count in (self.count, *self.other_counts)

    def __str__(self) -> str:
        return f"{'at least' if self.or_more else 'exactly'} {self.count}"


class Score(Struct, frozen=True, kw_only=True):
    """Without a `value`, it says why there is none, unless the findings of its runs do."""

    value: float | None = None  # before scaling
    unit: Unit = "minutes"
    kept: Sequence[int] = ()  # the indexes of the runs that count; it is no error if those miss the target
    provisional: float | None = None  # from the runs so far, when there are too few
    none_because: str | None = None
    counted: Sequence[Evaluation] = ()  # of each kept run, unless that is where it met the target
    significance: Significance | None = None


class Method(ABC):
    name: str  # as a rule file's `scoring`
    kind: ResultKind = "time"

    @abstractmethod
    def runs_wanted(self, benchmark: Benchmark) -> RunsWanted: ...

    @abstractmethod
    def score(self, benchmark: Benchmark, runs: Sequence[Run]) -> Score:
        """`runs` are all that there are, however many and in whatever state."""

    def failures_allowed(self, benchmark: Benchmark) -> int:
        """How many of the wanted runs may fail, and still leave a score."""
        return 0

    def is_ahead(self, benchmark: Benchmark, one: Result, other: Result) -> bool | None:
        """Whether the first has the better score beyond chance. None where their runs' spread tells that."""
        return None

    def rule_worded(self, benchmark: Benchmark) -> str:
        """The number of runs and what is done with them, as `mlaudit rules` shows it."""
        return str(self.runs_wanted(benchmark))

    def score_worded(self, kept: int, value: str) -> str:
        """How so many runs gave that value, as the report shows it."""
        return f"The {kept} runs that count give {value}."


def costs_of(runs: Sequence[Run]) -> tuple[list[float], Unit] | None:
    """What each took to reach the target: its minutes or, unless all have a clock, its steps."""
    minutes = [run.minutes for run in runs if run.minutes is not None]
    if len(minutes) == len(runs):
        return minutes, "minutes"
    steps = [run.amount for run in runs if run.amount is not None]
    return (steps, "steps") if len(steps) == len(runs) else None
