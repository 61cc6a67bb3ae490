"""What is known of a run before its log is read, and what is kept of it afterwards."""

from typing import NamedTuple

from msgspec import Struct

from .._model import Finding, Run


class Expectation(Struct, frozen=True):
    """What a log's place in a package says. It stands in where the log itself does not say."""

    benchmark: str | None = None
    division: str | None = None


class Seed(NamedTuple):
    value: object  # an int, unless the log is at fault
    logged_at: str | None
    line: int


class RunFacts(Struct, frozen=True, kw_only=True):
    """The small summary that a worker returns in place of the log."""

    path: str
    run: Run
    findings: list[Finding]
    benchmark: str | None = None  # whose rules were applied
    division: str | None = None
    lines: dict[str, int] = {}  # of the run's settings
    seeds: list[Seed] = []
