"""What is known of a run before its log is read, and what is kept of it afterwards."""

from msgspec import Struct

from mlaudit._model.faults import Fault
from mlaudit._model.report import Run


class Expectation(Struct, frozen=True):
    """What a log's place in a package says. It stands in where the log itself does not say."""

    benchmark: str | None = None
    division: str | None = None


class Seed(Struct, frozen=True):
    value: int | str  # as text where the log has no integer
    logged_at: str | None
    line: int


class RunFacts(Struct, frozen=True, kw_only=True):
    """The small summary that a worker returns in place of the log."""

    path: str
    run: Run
    faults: list[Fault]
    benchmark: str | None = None  # whose rules were applied
    division: str | None = None
    lines: dict[str, int] = {}  # of the run's settings
    seeds: list[Seed] = []
