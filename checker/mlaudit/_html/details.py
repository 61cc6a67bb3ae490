"""What the report says of one result when it is opened."""

import json
from typing import NamedTuple

from .._model import Run
from .._output.text import minutes_text, quality_text
from .._summary import columns as c
from .._summary.columns import Cell, Heading, Row, Table, significant
from .._summary.entry import Entry
from .._summary.ranking import MEASURES
from .._summary.summary import Summary
from .._values import computed, is_number

_LONGEST_SETTING = 400


class Fact(NamedTuple):
    name: str
    text: str
    meaning: str = ""


def facts(entry: Entry, summary: Summary) -> list[Fact]:
    factor = entry.result.scaling_factor
    columns = {
        "time" if summary.of_dawnbench else "score, minutes": c.CLOCK if summary.of_dawnbench else c.MINUTES,
        "spread": c.SPREAD,
        "too close to rank": c.TOO_CLOSE,
        f"speed-up over {summary.speed_up_over}": c.SPEED_UP,
        "models trained": c.MODELS,
        "models an hour": c.MODELS_AN_HOUR,
        "quality": c.QUALITY,
        "cost, USD": c.USD,
        "energy, kJ": c.ENERGY,
        "mean power, W": c.POWER,
        "mean latency, ms": c.LATENCY,
        "median latency, ms": c.MEDIAN_LATENCY,
        "99th percentile, ms": c.P99_LATENCY,
        "10,000 items, USD": c.INFERENCE_COST,
    }
    found = [
        *(Fact(name, column.cell(entry).text, column.heading.meaning) for name, column in columns.items()),
        Fact(
            "scaling factor", f"{factor:.4f}" if factor != 1 else "", "the score is the mean time times this"
        ),
        *(Fact(f"rank by {MEASURES[name].title}", str(place)) for name, place in entry.ranks.items()),
    ]
    return [fact for fact in found if fact.text]


def target_text(entry: Entry) -> str:
    if not entry.benchmark:
        return ""
    target = entry.benchmark.target(entry.result.division or "open")
    text = f"The target is {target.key} {target.worded(entry.result.runs[0].settings)}."
    return f"{text} Evaluations may be logged after the clock has stopped." if target._off_clock else text


def run_state(run: Run, entry: Entry) -> str:
    if not run.valid:
        return "failed"
    return "valid" if entry.result.score is None else "kept" if run.kept else "dropped"


def runs_table(entry: Entry) -> Table:
    runs = entry.result.runs
    metered = any(run.joules for run in runs)
    numbers = ("minutes", "trained", "quality", *["kJ"] * metered)
    headings = [Heading("run"), *(Heading(name, numeric=True) for name in numbers), Heading("status")]
    rows = [
        Row(
            [
                Cell(run.file),
                Cell(minutes_text(run.minutes), run.minutes),
                Cell("" if run.amount is None else computed(round(run.amount, 4)), run.amount),
                Cell(quality_text(run.quality)),
                *[Cell(significant(run.joules / 1000) if run.joules else "", run.joules)] * metered,
                Cell(run_state(run, entry)),
            ]
        )
        for run in runs
    ]
    return Table("runs", headings, rows)


def convergence_text(entry: Entry) -> str:
    convergence = entry.result.convergence
    if convergence is None:
        return "Convergence was not compared with the reference's."
    needed = f"The runs need a mean of {significant(convergence.mean)} "
    needed += f"at batch size {computed(convergence.batch_size)}"
    if convergence.reference_mean is None or convergence.lowest_mean is None:
        return f"{needed}, where the reference has no point."
    return (
        f"{needed}; the reference needs {significant(convergence.reference_mean)}, and the lowest allowed is "
        f"{significant(convergence.lowest_mean)}. {'Passed' if convergence.passed else 'Failed'}."
    )


def setting_text(value: object) -> str:
    """Numbers are written alike, so that 1 and 1.0 do not seem to differ."""
    if is_number(value):
        return computed(value)
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _LONGEST_SETTING else f"{text[:_LONGEST_SETTING]}..."
