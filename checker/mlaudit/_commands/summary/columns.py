"""The columns that tables of results can have, and how each figure reads in them."""

import datetime
import math
from collections.abc import Callable, Iterable, Mapping

from mlaudit._base.dates import format_seconds
from mlaudit._base.numbers import safe_ratio
from mlaudit._base.words import format_amount
from mlaudit._model.report import Result
from mlaudit._output.figures import (
    format_factor,
    format_minutes,
    format_quality,
    format_significant,
    mark_estimate,
)
from mlaudit._output.time_split import SAMPLES, TIME_COLUMNS, TimeColumn, delay_place
from mlaudit._rules.target import metric_of

from .entry import Entry
from .layouts import ColumnName
from .ranking import inference_of, models_an_hour
from .spread import spread
from .table import Cell, Column, Heading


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


def _text_column(name: str, text: Callable[[Entry], str], meaning: str = "") -> Column:
    return Column(Heading(name, meaning=meaning), lambda entry: Cell(text(entry)))


def _figure_column(
    name: str,
    value: Callable[[Entry], float | None],
    text: Callable[[float], str] = format_significant,
    meaning: str = "",
) -> Column:
    def cell(entry: Entry) -> Cell:
        number = value(entry)
        return Cell("" if number is None else text(number), number)

    return Column(Heading(name, numeric=True, meaning=meaning), cell)


def _metered_column(name: str, value: Callable[[Entry], float | None]) -> Column:
    plain = _figure_column(name, value)

    def cell(entry: Entry) -> Cell:
        text, number = plain.cell(entry)
        return Cell(mark_estimate(text, is_estimate=entry.result.joules_estimated), number)

    return Column(plain.heading, cell)


def rank(measure: str) -> Column:
    meaning = "the place within the benchmark and division, whatever the availability"
    return _figure_column("rank", lambda entry: entry.ranks.get(measure), str, meaning)


def _minutes(entry: Entry) -> Cell:
    result = entry.result
    if result.score is None and entry.unscored_minutes is not None:
        return Cell(f"({format_minutes(entry.unscored_minutes)})")
    return Cell(format_minutes(result.score), result.score)


def _quality(entry: Entry) -> Cell:
    quality = entry.result.quality
    if not isinstance(quality, Mapping) or not quality:
        return Cell(format_quality(quality), metric_of(quality, None))
    # Of several metrics, the first by name sorts the column.
    return Cell(format_quality(dict(sorted(quality.items()))), metric_of(quality, min(quality)))


def _too_close(entry: Entry) -> str:
    ranks = {other.ranks["time"] for other in entry.too_close_to}
    own = entry.ranks.get("time", 0)
    if own - 1 in ranks and own + 1 in ranks:
        ranks.add(own)  # one range reads better than two
    return _ranges(ranks)


def _time_column(column: TimeColumn) -> Column:
    return _figure_column(
        column.name, lambda entry: column.value(entry.result.time), column.form, column.meaning
    )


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
    return ", ".join(f"{mark} {detail}" for mark, detail in mark_details(entry.result).items())


def marks_by_benchmark(entries: Iterable[Entry]) -> str:
    """For a row that holds all results of a system."""
    return "; ".join(f"{entry.result.benchmark}: {marks(entry)}" for entry in entries if entry.result.marks)


def mark_details(result: Result) -> dict[str, str]:
    details = {
        "waived": f"({', '.join(result.waived)})",
        "bypassed": f"({', '.join(result.bypassed)})",
        "scaled": f"x{result.scaling_factor:.4f}",
    }
    return {mark: details[mark] for mark in result.marks}


ID = _text_column("id", lambda entry: entry.id)
LABEL = _text_column("system", lambda entry: entry.label)
ENTRY = _text_column("entry", lambda entry: entry.system)
ORGANISATION = _text_column("organisation", lambda entry: entry.organisation)
SYSTEM = _text_column("system", lambda entry: entry.distinct_name)
AVAILABILITY = _text_column("availability", lambda entry: entry.availability)
ACCELERATOR = _text_column("accelerator", lambda entry: entry.accelerator)
PROCESSOR = _text_column("processor", lambda entry: entry.described("host_processor_model_name"))
DESCRIBED_ACCELERATOR = _text_column("accelerator", lambda entry: entry.described("accelerator_model_name"))
MODEL = _text_column("model", lambda entry: entry.described("model"))
FRAMEWORK = _text_column("framework", lambda entry: entry.described("framework"))
STATUS = _text_column("status", lambda entry: entry.remark)
WARNINGS = _figure_column("warnings", lambda entry: entry.warnings or None, str)
MARKS = _text_column(
    "marks",
    marks,
    "a committee waived a finding, a flag bypassed a check, or the time was scaled for fast convergence",
)
CHIPS = _figure_column("chips", lambda entry: entry.accelerators or None, str, "the system's accelerators")
MINUTES = Column(
    Heading("minutes", numeric=True, meaning="the score; a time in brackets is not a score"), _minutes
)
CLOCK = _figure_column("time", lambda entry: entry.result.score, _format_clock)
SPREAD = _figure_column(
    "spread",
    lambda entry: spread(entry.result),
    format_minutes,
    "the standard deviation of the valid runs, in minutes",
)
TOO_CLOSE = _text_column(
    "close to",
    _too_close,
    "the ranks that are too close to tell apart from this one, at the 5% level",
)
SPEED_UP = _figure_column("speed-up", lambda entry: entry.speed_up, format_factor)
QUALITY = Column(Heading("quality", numeric=True), _quality)
USD = _figure_column("USD", lambda entry: entry.result.usd, _format_usd)
ENERGY = _metered_column("kJ", lambda entry: safe_ratio(entry.result.joules, 1000))
POWER = _metered_column("mean W", lambda entry: entry.watts)
UNBEATEN = _text_column(
    "unbeaten",
    lambda entry: "yes" if entry.unbeaten else "",
    "no other result is as good in this one's time, chips, cost and energy, and better in one; "
    "quality counts only where it is short of the closed target",
)
MODELS = _figure_column("models", lambda entry: entry.result.models, str)
MODELS_AN_HOUR = _figure_column("models/h", lambda entry: models_an_hour(entry.result))
LATENCY = _figure_column("mean ms", lambda entry: inference_of(entry.result).mean_ms)
MEDIAN_LATENCY = _figure_column("median ms", lambda entry: inference_of(entry.result).median_ms)
P99_LATENCY = _figure_column("p99 ms", lambda entry: inference_of(entry.result).p99_ms)
INFERENCE_COST = _figure_column(
    "USD/10k", lambda entry: inference_of(entry.result).usd_per_10000, _format_usd, "the cost of 10,000 items"
)
TIME_SPLIT = (
    *map(_time_column, (*TIME_COLUMNS, SAMPLES)),
    _figure_column("trained", _trained, format_amount, "until the target, in the benchmark's own unit"),
)
WORST_DELAY = _text_column("worst delay", _worst_delay, "the most seconds that a run lost in one place")

BY_NAME: Mapping[ColumnName, Column] = {
    "accelerator": ACCELERATOR,
    "availability": AVAILABILITY,
    "chips": CHIPS,
    "clock": CLOCK,
    "described_accelerator": DESCRIBED_ACCELERATOR,
    "energy": ENERGY,
    "entry": ENTRY,
    "framework": FRAMEWORK,
    "inference_cost": INFERENCE_COST,
    "label": LABEL,
    "latency": LATENCY,
    "median_latency": MEDIAN_LATENCY,
    "minutes": MINUTES,
    "model": MODEL,
    "models": MODELS,
    "models_an_hour": MODELS_AN_HOUR,
    "organisation": ORGANISATION,
    "p99_latency": P99_LATENCY,
    "power": POWER,
    "processor": PROCESSOR,
    "quality": QUALITY,
    "speed_up": SPEED_UP,
    "spread": SPREAD,
    "system": SYSTEM,
    "too_close": TOO_CLOSE,
    "usd": USD,
}


def named(names: Iterable[ColumnName]) -> list[Column]:
    """The columns that a layout asks for."""
    return [BY_NAME[name] for name in names]
