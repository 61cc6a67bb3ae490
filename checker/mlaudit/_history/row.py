"""One result in the history. Its fields are the table's columns."""

import re
from collections.abc import Iterable, Sequence
from statistics import median, mode
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from mlaudit._base.numbers import as_non_negative, round_significant
from mlaudit._model.described import accelerator_of, availability_of, described, memory_gb_of
from mlaudit._model.report import Result
from mlaudit._rules.benchmark import BATCH_SIZE
from mlaudit._rules.spec import DIVISIONS

from .versions import Version, round_order, version_of

MOST_ACCELERATORS = 10**7
_Count: TypeAlias = Annotated[int, Meta(ge=0, le=MOST_ACCELERATORS)]
_Figure: TypeAlias = Annotated[float, Meta(ge=0, le=1e18)]
_Minutes: TypeAlias = Annotated[float, Meta(ge=1e-6, le=1e9)]
_BatchSize: TypeAlias = Annotated[int, Meta(ge=1, le=10**12)]

_TOO_FAST = "convergence-too-fast"
_LONGEST_TEXT = 200
_SCORE_DIGITS = 7
_FIGURE_DIGITS = 4


class Row(Struct, frozen=True, kw_only=True, gc=False):
    round: str
    organisation: str = ""
    system: str = ""
    benchmark: str
    division: Literal["closed", "open", ""] = ""
    accelerator: str = ""
    accelerators: _Count | None = None
    score: _Minutes | None = None
    memory_gb: _Count | None = None  # only where it tells a model's variants apart
    nodes: _Count | None = None
    batch_size: _BatchSize | None = None
    models: _Count | None = None  # that a throughput result trained at once
    train_s: _Figure | None = None  # this and the next three are of the mean kept run
    eval_s: _Figure | None = None
    other_s: _Figure | None = None
    samples_per_s: _Figure | None = None
    joules: _Figure | None = None  # only where meters gave it
    availability: str = ""
    framework: str = ""
    published: bool = False  # by MLCommons
    note: str = ""
    marks: str = ""  # what was waived, bypassed or decided, and whether it converged too fast

    @property
    def version(self) -> Version:
        return version_of(self.benchmark, self.round)

    @property
    def identity(self) -> tuple[object, ...]:
        """Two rows with the same are one result."""
        return self.round, self.organisation, self.system, self.benchmark, self.score

    @property
    def is_withheld(self) -> bool:
        """A committee rejected it, or holds it as pending."""
        return self.score is None and re.search(r"\b(rejected|pending) by ", self.marks) is not None

    @property
    def hardware(self) -> str:
        return f"{self.accelerator} {self.memory_gb} GB" if self.memory_gb else self.accelerator

    @property
    def label(self) -> str:
        return f"{self.organisation}/{self.system}" if self.organisation else self.system


COLUMNS = Row.__struct_fields__


class Timed(Struct, frozen=True, gc=False):
    """A row with a time to train, on a known number of accelerators, which is 0 for processors alone."""

    row: Row
    minutes: float
    size: int

    @property
    def accelerator(self) -> str:
        return self.row.accelerator

    @property
    def round(self) -> str:
        return self.row.round


def timed(rows: Iterable[Row], division: str = "closed") -> list[Timed]:
    return [
        Timed(row, row.score, row.accelerators)
        for row in rows
        if row.division == division and row.score and row.accelerators is not None and not row.models
    ]


def on_accelerators(results: Iterable[Timed]) -> list[Timed]:
    return [result for result in results if result.accelerator and result.size]


def fastest(results: Iterable[Timed]) -> Timed:
    return min(results, key=lambda result: result.minutes)


def median_minutes(results: Iterable[Timed]) -> float:
    return median(result.minutes for result in results)


def latest_round(results: Iterable[Timed]) -> str:
    return max((result.round for result in results), key=round_order)


def of_latest_round(results: Sequence[Timed]) -> list[Timed]:
    last = latest_round(results) if results else None
    return [result for result in results if result.round == last]


def table_order(row: Row) -> tuple[object, ...]:
    return round_order(row.round), row.benchmark, row.accelerator, row.accelerators or 0, row.score or 0


def row_of(result: Result) -> Row:
    system = result.system
    return Row(
        round=result.ruleset,
        organisation=result.organisation or "",
        system=result.system_folder,
        benchmark=version_of(result.benchmark or "", result.ruleset).benchmark,
        division=next((known for known in DIVISIONS if known == result.division), ""),
        accelerator=accelerator_of(system)[:_LONGEST_TEXT],
        accelerators=system.accelerators if system else None,
        score=None if result.withheld else rounded_score(result.score),
        memory_gb=memory_gb_of(system),
        nodes=system.nodes if system else None,
        batch_size=_batch_size(result),
        models=result.models,
        train_s=_rounded(result.time.train_s),
        eval_s=_rounded(result.time.eval_s),
        other_s=_rounded(result.time.other_s),
        samples_per_s=_rounded(result.time.samples_per_s),
        joules=None if result.joules_estimated else _rounded(result.joules),
        availability=availability_of(system)[:_LONGEST_TEXT],
        framework=described(system, "framework")[:_LONGEST_TEXT],
        note=result.standing if result.withheld else "",
        marks=_marks(result),
    )


def _marks(result: Result) -> str:
    """Whoever quotes the score should know these."""
    marks = [f"waived {code}" for code in result.waived] + [f"bypassed {code}" for code in result.bypassed]
    marks += [decision.worded for decision in result.decisions]
    check = result.convergence
    is_too_fast = check is not None and not check.passed and check.factor > 1
    if is_too_fast and _TOO_FAST not in (*result.waived, *result.bypassed):
        marks.append(_TOO_FAST)
    return ", ".join(marks)


def _batch_size(result: Result) -> int | None:
    """The commonest. The first rounds' rules do not count it among the hyperparameters."""
    logged = (as_non_negative(run.settings.get(BATCH_SIZE)) for run in result.runs)
    sizes = [round(size) for size in logged if size and size >= 1]
    return mode(sizes) if sizes else None


def rounded_score(minutes: float | None) -> float | None:
    return _rounded(minutes, _SCORE_DIGITS)


def _rounded(figure: float | None, digits: int = _FIGURE_DIGITS) -> float | None:
    return None if figure is None else round_significant(figure, digits)
