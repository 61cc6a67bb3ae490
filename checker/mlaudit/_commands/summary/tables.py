"""Which tables of results a summary has, and what goes into each. Those in one table have one unit."""

import math
from collections.abc import Iterable, Iterator, Sequence

from mlaudit._base.groups import group_by, unique
from mlaudit._output.document import Cell, Column, Row, Section, Table
from mlaudit._output.figures import format_factor, number_cell

from . import fields
from .entry import Entry
from .fields import Field, in_unit, tabulate
from .progress import records_among
from .ranking import measure_title
from .speed_up import SuiteScore
from .summary import Summary

_UNRANKED_UNDER = {"time": "time", "log": "time", "throughput": "throughput", "inference": "latency"}


def section_title(summary: Summary, entry: Entry) -> str:
    if not summary.layout.has_divisions:
        return "Rankings"
    division = entry.division_name.capitalize()
    return f"{division}, {entry.availability}" if entry.availability else division


def boards(
    summary: Summary,
    entries: Sequence[Entry],
    who: Sequence[Field],
    last: Sequence[Field],
    beside_score: Sequence[Field] = (),
) -> Iterator[Table]:
    """A ranking by each measure that those entries of one benchmark have. `who` names the systems."""
    for measure, ranking in summary.layout.rankings.items():
        listed = [entry for entry in entries if _is_listed_under(measure, entry)]
        if not listed:
            continue
        listed.sort(key=lambda entry: (entry.ranks.get(measure, math.inf), entry.result.path))
        figures = list(ranking.figures)
        if measure == "time":
            figures += beside_score
        title = measure_title(measure, listed[0].result.unit)
        yield tabulate(title, [fields.rank(measure), *who, *figures, *last], listed, main=ranking.by)


def _is_listed_under(measure: str, entry: Entry) -> bool:
    if entry.ranks:
        return measure in entry.ranks
    return measure == _UNRANKED_UNDER[entry.result.kind]


def legend(summary: Summary, tables: Iterable[Table]) -> list[tuple[str, str]]:
    """Those tables' columns with what they mean, where a name does not say it all."""
    meanings = []
    for column in unique(column for table in tables for column in table.columns):
        if column == fields.SPEED_UP.column:
            meanings.append((column.name, f"the time of {summary.speed_up_over} over this result's"))
        elif column.meaning:
            meanings.append((column.name, column.meaning))
    return meanings


def side_by_side(summary: Summary, entries: Sequence[Entry], who: Sequence[Field], *last: Field) -> Table:
    score = summary.layout.score
    figures = [fields.CHIPS, score, fields.QUALITY, fields.USD, fields.ENERGY, fields.POWER]
    names = [field for field in who if field not in figures]
    shown = [*names, *figures, fields.UNBEATEN, *last]
    return tabulate("time, quality, cost and energy", shown, entries, main=score)


def records_over_time(rivals: Sequence[Entry], who: Sequence[Field]) -> Table:
    """It has no rows unless a record was broken."""
    records = records_among(rivals)
    shown = [fields.DATE, *who, fields.SCORE, fields.GAIN]
    return tabulate("records over time", shown, records if len(records) > 1 else [], main=fields.SCORE)


def time_split(entries: Sequence[Entry], who: Sequence[Field], *more: Field) -> Table:
    """Of the results whose logs tell it. Without any, it has no rows."""
    told = [entry for entry in entries if entry.result.time.train_s is not None]
    return tabulate("where the time goes", [*who, *fields.TIME_SPLIT, *more], told)


def facts_table(summary: Summary, entry: Entry) -> Table:
    """One row with all the figures of a result, under names that need no legend."""
    unit = entry.result.unit
    score = in_unit(summary.layout.score, unit)
    by_name = {
        "time" if score == fields.CLOCK else f"score, {unit}": score,
        f"spread, {unit}": fields.SPREAD,
        "too close to rank": fields.TOO_CLOSE,
        f"speed-up over {summary.speed_up_over}": fields.SPEED_UP,
        "models trained": fields.MODELS,
        "models an hour": fields.MODELS_AN_HOUR,
        "quality": fields.QUALITY,
        "p": fields.P,
        "cost, USD": fields.USD,
        "energy, kJ": fields.ENERGY,
        "mean power, W": fields.POWER,
        "mean latency, ms": fields.LATENCY,
        "median latency, ms": fields.MEDIAN_LATENCY,
        "99th percentile, ms": fields.P99_LATENCY,
        "10,000 items, USD": fields.INFERENCE_COST,
        "scaling factor": fields.SCALING_FACTOR,
        **{f"rank by {measure_title(measure, unit)}": fields.rank(measure) for measure in entry.ranks},
    }
    named = [Field(Column(name, meaning=each.column.meaning), each.cell) for name, each in by_name.items()]
    return tabulate("figures", named, [entry])


def suite_section(summary: Summary) -> Section:
    weights = ", ".join(f"{name} x{weight:g}" for name, weight in summary.weights.items())
    note = f"Custom, not the suite's score. Weights: {weights}." if summary.custom else ""
    mean = Column("geometric mean", numeric=True)
    columns = [Column("system"), Column("availability"), mean, fields.MARKS.column]
    tables = [
        Table(columns, list(map(_suite_row, scores)), division, note, main=mean).without_empty_columns()
        for division, scores in group_by(summary.suite, lambda score: score.first.division_name).items()
    ]
    return Section(summary.suite_title, tables)


def _suite_row(score: SuiteScore) -> Row:
    mean = number_cell(score.geometric_mean, format_factor)
    marks = unique(mark for entry in score.entries for mark in entry.result.marks)
    return Row([Cell(score.first.label), Cell(score.first.availability), mean, Cell(", ".join(marks))])
