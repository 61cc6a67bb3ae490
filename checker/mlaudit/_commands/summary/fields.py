"""The fields that tables of results can have, and how each figure reads in them."""

import datetime
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from mlaudit._base.dates import format_date, format_seconds
from mlaudit._base.numbers import safe_ratio
from mlaudit._base.words import format_amount
from mlaudit._output.document import Cell, Column, Row, Table
from mlaudit._output.figures import (
    format_factor,
    format_mean,
    format_minutes,
    format_p,
    format_quality,
    format_score,
    format_significant,
    mark_estimate,
    number_cell,
)
from mlaudit._output.time_split import SAMPLES, TIME_FIGURES, TimeFigure, delay_place
from mlaudit._rules.spec import Unit
from mlaudit._rules.target import metric_of

from .entry import Entry
from .ranking import inference_of, models_an_hour
from .spread import spread


class Field(NamedTuple):
    column: Column  # where `{unit}` stands for that of the scores
    cell: Callable[[Entry], Cell]


def in_unit(field: Field, unit: Unit) -> Field:
    """The field for results whose scores have that unit."""
    if field is CLOCK and unit != "minutes":
        field = SCORE
    name, meaning = (text.replace("{unit}", unit) for text in (field.column.name, field.column.meaning))
    return Field(Column(name, field.column.numeric, meaning), field.cell)


def tabulate(
    title: str, fields: Sequence[Field], entries: Sequence[Entry], main: Field | None = None
) -> Table:
    """A row for each of those entries of one unit. A column with nothing in it is left out."""
    unit = entries[0].result.unit if entries else "minutes"
    shown = [in_unit(field, unit) for field in fields]
    rows = []
    for entry in entries:
        cells = [field.cell(entry) for field in shown]
        if not entry.result.valid:
            cells = [replace(cell, style="red") for cell in cells]
        rows.append(Row(cells, entry))
    main_column = in_unit(main, unit).column if main else None
    return Table([field.column for field in shown], rows, title, main=main_column).without_empty_columns()


def _format_usd(usd: float) -> str:
    return f"{usd:.2f}" if 1 <= usd < 1e15 else format_significant(usd, 3)


def _format_clock(minutes: float) -> str:
    if minutes > 1e9:  # more than a timedelta holds
        return f"{format_significant(minutes / 60)} hours"
    # Rounded up, so that no entry reads faster than it was.
    return str(datetime.timedelta(seconds=math.ceil(round(60 * minutes, 6))))


def _ranges(numbers: Iterable[int]) -> str:
    """For example `1, 3-5`."""
    spans: list[list[int]] = []
    for number in sorted(set(numbers)):
        if spans and number == spans[-1][-1] + 1:
            spans[-1].append(number)
        else:
            spans.append([number])
    return ", ".join(f"{span[0]}-{span[-1]}" if len(span) > 1 else str(span[0]) for span in spans)


def _text(name: str, text: Callable[[Entry], str], meaning: str = "", style: str = "") -> Field:
    return Field(Column(name, meaning=meaning), lambda entry: Cell(text(entry), style=style))


def _figure(
    name: str,
    value: Callable[[Entry], float | None],
    text: Callable[[float], str] = format_significant,
    meaning: str = "",
) -> Field:
    return Field(Column(name, numeric=True, meaning=meaning), lambda entry: number_cell(value(entry), text))


def _metered(name: str, value: Callable[[Entry], float | None]) -> Field:
    def cell(entry: Entry) -> Cell:
        text = format_significant(value(entry))
        return Cell(mark_estimate(text, is_estimate=entry.result.joules_estimated), value(entry))

    return Field(Column(name, numeric=True), cell)


def rank(measure: str) -> Field:
    meaning = "the place within the benchmark and division, whatever the availability"
    return _figure("rank", lambda entry: entry.ranks.get(measure), str, meaning)


def _score(entry: Entry) -> Cell:
    result = entry.result
    if result.score is None and result.unit == "minutes" and entry.unscored_minutes is not None:
        return Cell(f"({format_minutes(entry.unscored_minutes)})")
    return Cell(format_score(result.score, result.unit), result.score)


def _spread(entry: Entry) -> Cell:
    deviation = spread(entry.result)
    if entry.result.significance and entry.result.unit == "steps":  # which are the same in all runs
        return Cell("")
    return Cell(format_score(deviation, entry.result.unit), deviation)


def _quality(entry: Entry) -> Cell:
    quality = entry.result.quality
    if not isinstance(quality, Mapping) or not quality:
        return Cell(format_quality(quality), metric_of(quality, None))
    # Of several metrics, the first by name sorts the column.
    return Cell(format_quality(dict(sorted(quality.items()))), metric_of(quality, min(quality)))


def _mean(entry: Entry) -> Cell:
    significance = entry.result.significance
    return Cell(format_mean(significance), significance.mean if significance else None)


def _p(entry: Entry) -> Cell:
    significance = entry.result.significance
    return Cell(format_p(significance), significance.p if significance else None)


def _date(entry: Entry) -> Cell:
    return Cell(format_date(entry.result.date_ms, "%Y-%m-%d") or "")


def _gain(entry: Entry) -> Cell:
    before = entry.record_before
    share = safe_ratio(entry.result.score, before.result.score) if before else None
    if share is None:
        return Cell("")
    doubt = " (may be chance)" if before in entry.too_close_to else ""
    return Cell(f"{1 - share:.1%}{doubt}", 1 - share)


def _too_close(entry: Entry) -> str:
    ranks = {other.ranks["time"] for other in entry.too_close_to}
    own = entry.ranks.get("time", 0)
    if own - 1 in ranks and own + 1 in ranks:
        ranks.add(own)  # one range reads better than two
    return _ranges(ranks)


def _time_field(figure: TimeFigure) -> Field:
    return Field(figure.column, lambda entry: figure.cell(entry.result.time))


def _worst_delay(entry: Entry) -> str:
    delays = [(delay, run) for run in entry.result.runs for delay in run.delays]
    if not delays:
        return ""
    delay, run = max(delays, key=lambda pair: pair[0].lost_s)
    return f"{delay.kind} {format_seconds(delay.lost_s)}, {delay_place(run.file, delay)}"


def _trained(entry: Entry) -> float | None:
    """Only where the samples do not say the same."""
    result = entry.result
    return None if result.amount == result.time.samples else result.amount


def marks(entry: Entry) -> str:
    """For example `waived (written-rule), scaled x1.0347`."""
    return ", ".join(f"{mark} {detail}".strip() for mark, detail in entry.mark_details.items())


def marks_by_benchmark(entries: Iterable[Entry]) -> str:
    """For a row that holds all results of a system."""
    return "; ".join(f"{entry.result.benchmark}: {marks(entry)}" for entry in entries if entry.result.marks)


ID = _text("id", lambda entry: entry.id, style="dim")
LABEL = _text("system", lambda entry: entry.label)
ENTRY = _text("entry", lambda entry: entry.system)
ORGANISATION = _text("organisation", lambda entry: entry.organisation)
SYSTEM = _text("system", lambda entry: entry.distinct_name)
AVAILABILITY = _text("availability", lambda entry: entry.availability)
ACCELERATOR = _text("accelerator", lambda entry: entry.accelerator)
PROCESSOR = _text("processor", lambda entry: entry.described("host_processor_model_name"))
DESCRIBED_ACCELERATOR = _text("accelerator", lambda entry: entry.described("accelerator_model_name"))
MODEL = _text("model", lambda entry: entry.described("model"))
FRAMEWORK = _text("framework", lambda entry: entry.described("framework"))
STATUS = _text("status", lambda entry: entry.remark)
WARNINGS = _figure("warnings", lambda entry: entry.warnings or None, str)
MARKS = _text(
    "marks",
    marks,
    "a committee waived a finding or moved the result, a flag bypassed a check, or the time was scaled, "
    "for fast convergence or by decision",
)
RECORD_MARKS = _text("marks", marks)
RUNS = _figure("runs", lambda entry: len(entry.result.runs), str)
CHIPS = _figure("chips", lambda entry: entry.accelerators or None, str, "the system's accelerators")
SCORE = Field(Column("{unit}", numeric=True, meaning="the score; a time in brackets is not a score"), _score)
CLOCK = _figure("time", lambda entry: entry.result.score, _format_clock)
SPREAD = Field(
    Column("spread", numeric=True, meaning="the standard deviation of the valid runs, in {unit}"), _spread
)
SCALING_FACTOR = _figure(
    "factor",
    lambda entry: None if entry.result.scaling_factor == 1 else entry.result.scaling_factor,
    "{:.4f}".format,
    "the score is the mean of the kept runs times this",
)
TOO_CLOSE = _text(
    "close to", _too_close, "the ranks that are too close to tell apart from this one, at the 5% level"
)
CLOSE_IN_CONTEST = _text("close to", _too_close, "the ranks that may differ from this one by chance")
SPEED_UP = _figure("speed-up", lambda entry: entry.speed_up, format_factor)
QUALITY = Field(Column("quality", numeric=True), _quality)
MEAN = Field(
    Column("mean", numeric=True, meaning="the mean quality of the runs, which the target is on"), _mean
)
P = Field(Column("p", numeric=True, meaning="of the one-sided test that this mean meets the target"), _p)
DATE = Field(Column("date", meaning="that of the latest run"), _date)
GAIN = Field(Column("gain", numeric=True, meaning="over the record before"), _gain)
USD = _figure("USD", lambda entry: entry.result.usd, _format_usd)
ENERGY = _metered("kJ", lambda entry: safe_ratio(entry.result.joules, 1000))
POWER = _metered("mean W", lambda entry: entry.watts)
UNBEATEN = _text(
    "unbeaten",
    lambda entry: "yes" if entry.unbeaten else "",
    "no other result is as good in this one's time, chips, cost and energy, and better in one; "
    "quality counts only where it is short of the closed target",
    style="green",
)
MODELS = _figure("models", lambda entry: entry.result.models, str)
MODELS_AN_HOUR = _figure("models/h", lambda entry: models_an_hour(entry.result))
LATENCY = _figure("mean ms", lambda entry: inference_of(entry.result).mean_ms)
MEDIAN_LATENCY = _figure("median ms", lambda entry: inference_of(entry.result).median_ms)
P99_LATENCY = _figure("p99 ms", lambda entry: inference_of(entry.result).p99_ms)
INFERENCE_COST = _figure(
    "USD/10k", lambda entry: inference_of(entry.result).usd_per_10000, _format_usd, "the cost of 10,000 items"
)
TIME_SPLIT = (
    *map(_time_field, (*TIME_FIGURES, SAMPLES)),
    _figure("trained", _trained, format_amount, "until the target, in the benchmark's own unit"),
)
WORST_DELAY = _text("worst delay", _worst_delay, "the most seconds that a run lost in one place")
