"""Tables for people, and how each figure reads in them. The terminal, Markdown and HTML share these."""

import datetime
import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from .._model import Result
from .._output.text import minutes_text, quality_text
from .entry import Entry, ratio
from .ranking import inference_of, metric_of, models_an_hour
from .spread import spread


class Cell(NamedTuple):
    text: str
    value: float | None = None  # to sort by


class Heading(NamedTuple):
    name: str
    numeric: bool = False
    meaning: str = ""


class Row(NamedTuple):
    cells: list[Cell]
    entry: Entry | None = None


class Table(NamedTuple):
    title: str
    headings: list[Heading]
    rows: list[Row]
    note: str = ""
    main: Heading | None = None  # the column that stands out


class Column(NamedTuple):
    heading: Heading
    cell: Callable[[Entry], Cell]


def tabulate(title: str, columns: Sequence[Column], entries: Sequence[Entry], note: str = "") -> Table:
    """A column with nothing in it is left out."""
    filled = [(column.heading, [column.cell(entry) for entry in entries]) for column in columns]
    used = [(heading, cells) for heading, cells in filled if any(cell.text for cell in cells)]
    rows = [Row([cells[index] for _, cells in used], entry) for index, entry in enumerate(entries)]
    return Table(title, [heading for heading, _ in used], rows, note)


def significant(value: float, digits: int = 4) -> str:
    """Without an exponent, unless the number is absurd."""
    if not 1e-9 < abs(value) < 1e15:
        return f"{value:.{digits}g}"
    return f"{value:.{max(digits - 1 - math.floor(math.log10(abs(value))), 0)}f}"


def factor_text(factor: float) -> str:
    return f"{significant(factor, 3)}x"


def _usd_text(usd: float) -> str:
    return f"{usd:.2f}" if 1 <= usd < 1e15 else significant(usd, 3)


def _clock_text(minutes: float) -> str:
    if minutes > 1e9:  # more than a timedelta holds
        return f"{significant(minutes / 60)} hours"
    # Rounded up, so that no entry reads faster than it was.
    return str(datetime.timedelta(seconds=math.ceil(round(60 * minutes, 6))))


def _ranges(numbers: Iterable[int]) -> str:
    """For example `1, 3-5`."""
    runs = itertools.groupby(enumerate(sorted(set(numbers))), lambda pair: pair[1] - pair[0])
    spans = [[number for _, number in run] for _, run in runs]
    return ", ".join(f"{span[0]}-{span[-1]}" if len(span) > 1 else str(span[0]) for span in spans)


def words(name: str, text: Callable[[Entry], str], meaning: str = "") -> Column:
    return Column(Heading(name, meaning=meaning), lambda entry: Cell(text(entry)))


def figure(
    name: str,
    value: Callable[[Entry], float | None],
    text: Callable[[float], str] = significant,
    meaning: str = "",
) -> Column:
    def cell(entry: Entry) -> Cell:
        number = value(entry)
        return Cell("" if number is None else text(number), number)

    return Column(Heading(name, numeric=True, meaning=meaning), cell)


def rank(measure: str) -> Column:
    meaning = "the place within the benchmark and division, whatever the availability"
    return figure("rank", lambda entry: entry.ranks.get(measure), str, meaning)


def unscored_minutes(result: Result) -> float | None:
    return result.runs[0].minutes if result.kind == "log" else result.provisional_minutes


def _minutes(entry: Entry) -> Cell:
    result = entry.result
    if result.score is None and (minutes := unscored_minutes(result)) is not None:
        return Cell(f"({minutes_text(minutes)})")
    return Cell(minutes_text(result.score), result.score)


def _quality(entry: Entry) -> Cell:
    quality = entry.result.quality
    metrics = dict(sorted(quality.items())) if isinstance(quality, dict) else {}
    return Cell(quality_text(metrics or quality), metric_of(quality, next(iter(metrics), None)))


def _too_close(entry: Entry) -> str:
    ranks = {other.ranks["time"] for other in entry.too_close_to}
    own = entry.ranks.get("time", 0)
    return _ranges(ranks | {own} if {own - 1, own + 1} <= ranks else ranks)


ID = words("id", lambda entry: entry.id)
LABEL = words("system", lambda entry: entry.label)
ENTRY = words("entry", lambda entry: entry.system)
ORGANISATION = words("organisation", lambda entry: entry.organisation)
SYSTEM = words("system", lambda entry: entry.system_name)
AVAILABILITY = words("availability", lambda entry: entry.availability)
ACCELERATOR = words("accelerator", lambda entry: entry.described("accelerator_model_name"))
MODEL = words("model", lambda entry: entry.described("model"))
FRAMEWORK = words("framework", lambda entry: entry.described("framework"))
STATUS = words("status", lambda entry: entry.remark)
WARNINGS = figure("warnings", lambda entry: entry.warnings or None, str)
CHIPS = figure("chips", lambda entry: entry.accelerators or None, str, "the system's accelerators")
MINUTES = Column(
    Heading("minutes", numeric=True, meaning="the score; a time in brackets is not a score"), _minutes
)
CLOCK = figure("time", lambda entry: entry.result.score, _clock_text)
SPREAD = figure(
    "spread",
    lambda entry: ratio(spread(entry.result), entry.result.score),
    "{:.1%}".format,
    "the standard deviation of the valid runs, as a share of the score",
)
TOO_CLOSE = words(
    "close to",
    _too_close,
    "the ranks that are too close to tell apart from this one, at the 5% level",
)
SPEED_UP = figure("speed-up", lambda entry: entry.speed_up, factor_text)
QUALITY = Column(Heading("quality", numeric=True), _quality)
USD = figure("USD", lambda entry: entry.result.usd, _usd_text)
ENERGY = figure("kJ", lambda entry: ratio(entry.result.joules, 1000))
POWER = figure("mean W", lambda entry: entry.watts)
UNBEATEN = words(
    "unbeaten",
    lambda entry: "yes" if entry.unbeaten else "",
    "no other result is as good in all of this one's quality, time, cost and energy, and better in one",
)
MODELS = figure("models", lambda entry: entry.result.models, str)
MODELS_AN_HOUR = figure("models/h", lambda entry: models_an_hour(entry.result))
LATENCY = figure("mean ms", lambda entry: inference_of(entry.result).mean_ms)
MEDIAN_LATENCY = figure("median ms", lambda entry: inference_of(entry.result).median_ms)
P99_LATENCY = figure("p99 ms", lambda entry: inference_of(entry.result).p99_ms)
INFERENCE_COST = figure(
    "USD/10k", lambda entry: inference_of(entry.result).usd_per_10000, _usd_text, "the cost of 10,000 items"
)
