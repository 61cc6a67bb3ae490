"""Which tables of results a summary has, and what goes into each."""

import math
from collections.abc import Iterable, Iterator, Sequence

from mlaudit._base.groups import group_by, unique
from mlaudit._output.figures import format_factor

from . import columns
from .entry import Entry
from .ranking import MEASURES
from .speed_up import SuiteScore
from .summary import Summary, standing
from .table import Cell, Column, Heading, Row, Table, tabulate, without_empty_columns

_UNRANKED_UNDER = {"time": "time", "log": "time", "throughput": "throughput", "inference": "latency"}


def benchmark_name(entry: Entry) -> str:
    return entry.result.benchmark or "unknown benchmark"


def division_name(entry: Entry) -> str:
    return f"{entry.result.division or 'unknown'} division"


def boards(
    summary: Summary,
    entries: Sequence[Entry],
    who: Sequence[Column],
    last: Sequence[Column],
    beside_time: Sequence[Column] = (),
) -> Iterator[Table]:
    """A ranking by each measure that those entries of one benchmark have. `who` names the systems."""
    for measure, ranking in summary.layout.rankings.items():
        listed = [entry for entry in entries if _is_listed_under(measure, entry)]
        if not listed:
            continue
        listed.sort(key=lambda entry: (entry.ranks.get(measure, math.inf), entry.result.path))
        figures = columns.named(ranking.figures)
        if measure == "time":
            figures += beside_time
        table = tabulate(MEASURES[measure].title, [columns.rank(measure), *who, *figures, *last], listed)
        yield table._replace(main=columns.BY_NAME[ranking.by].heading)


def _is_listed_under(measure: str, entry: Entry) -> bool:
    if entry.ranks:
        return measure in entry.ranks
    return measure == _UNRANKED_UNDER[entry.result.kind]


def legend(summary: Summary, tables: Iterable[Table]) -> dict[str, str]:
    """What those tables' columns mean, where a name does not say it all."""
    meanings = {}
    for table in tables:
        for heading in table.headings:
            if heading == columns.SPEED_UP.heading:
                meanings[heading.name] = f"the time of {summary.speed_up_over} over this result's"
            elif heading.meaning:
                meanings[heading.name] = heading.meaning
    return meanings


def side_by_side(
    summary: Summary, entries: Sequence[Entry], who: Sequence[Column], *last: Column, note: str = ""
) -> Table:
    figures = columns.named(["chips", summary.layout.time, "quality", "usd", "energy", "power"])
    shown = [*(column for column in who if column not in figures), *figures, columns.UNBEATEN, *last]
    table = tabulate("time, quality, cost and energy", shown, sorted(entries, key=standing), note)
    return table._replace(main=columns.BY_NAME[summary.layout.time].heading)


def time_split(entries: Sequence[Entry], who: Sequence[Column], *more: Column) -> Table:
    """Of the results whose logs tell it. Without any, it has no rows."""
    told = sorted((entry for entry in entries if entry.result.time.train_s is not None), key=standing)
    return tabulate("where the time goes", [*who, *columns.TIME_SPLIT, *more], told)


def suite_title(summary: Summary) -> str:
    scope = "a custom subset" if summary.custom else "the whole suite"
    return f"Geometric mean of speed-ups over {summary.speed_up_over}, for {scope}"


def suite_tables(summary: Summary) -> Iterator[Table]:
    weights = ", ".join(f"{name} x{weight:g}" for name, weight in summary.weights.items())
    note = f"Custom, not the suite's score. Weights: {weights}." if summary.custom else ""
    mean = Heading("geometric mean", numeric=True)
    for division, scores in group_by(summary.suite, lambda score: division_name(score.first)).items():
        rows = [_suite_row(score) for score in scores]
        headings = [Heading("system"), Heading("availability"), mean, columns.MARKS.heading]
        yield without_empty_columns(Table(division, headings, rows, note, main=mean))


def _suite_row(score: SuiteScore) -> Row:
    mean = Cell(format_factor(score.geometric_mean), score.geometric_mean)
    marks = unique(mark for entry in score.entries for mark in entry.result.marks)
    return Row([Cell(score.first.label), Cell(score.first.availability), mean, Cell(", ".join(marks))])
