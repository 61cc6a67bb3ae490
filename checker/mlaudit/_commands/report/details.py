"""What the report says of one result when it is opened."""

import json
from collections import Counter

from mlaudit._base.numbers import is_number
from mlaudit._base.words import format_count, format_number
from mlaudit._commands.summary import Entry
from mlaudit._model.report import Result, Run
from mlaudit._output.document import Cell, Column, Row, Table
from mlaudit._output.figures import (
    format_minutes,
    format_quality,
    format_significant,
    mark_estimate,
    number_cell,
)
from mlaudit._output.time_split import SAMPLES, TIME_FIGURES, delay_place, delay_words, mean_run_name

_LONGEST_SETTING = 400


def target_text(entry: Entry) -> str:
    if not entry.benchmark:
        return ""
    settings = entry.result.runs[0].settings
    closed = entry.benchmark.target("closed")
    own = entry.benchmark.target(entry.result.division or "open")
    goal = f"{closed.key} {closed.goal_worded(None, settings)}"
    if entry.benchmark.on_mean:
        text = f"The target is a mean {goal}."
    elif own.thresholds(settings) == closed.thresholds(settings):
        text = f"The target is {goal}."
    else:
        text = f"The closed target is {goal}. An open run only has to be {own.worded(settings)}."
    return f"{text} Checkpoints are evaluated off the clock, in any order." if own.off_clock else text


def hyperparameter_texts(entry: Entry) -> dict[str, str]:
    """Where the runs differ, each value with the number of runs that have it."""
    runs = entry.result.runs
    texts = {key: format_setting(value) for key, value in entry.result.hyperparameters.items()}
    for key in texts:
        values = Counter(format_setting(run.settings[key]) for run in runs if key in run.settings)
        if len(values) > 1:
            texts[key] = ", ".join(
                f"{text} ({format_count(count, 'run')})" for text, count in values.most_common()
            )
    return texts


def run_state(run: Run, entry: Entry) -> str:
    if not run.valid:
        return "failed"
    if entry.result.score is None:
        return "valid"
    return "kept" if run.kept else "dropped"


def runs_table(entry: Entry) -> Table:
    trained = "trained" if entry.result.is_audited else "steps"
    figures = (Column(name, numeric=True) for name in ("minutes", trained, "quality", "kJ"))
    rows = []
    for run in entry.result.runs:
        kilojoules = format_significant(run.joules / 1000) if run.joules else ""
        cells = [
            Cell(run.file),
            number_cell(run.minutes, format_minutes),
            number_cell(run.amount, lambda amount: format_number(round(amount, 4))),
            Cell(format_quality(run.quality)),
            Cell(mark_estimate(kilojoules, is_estimate=run.joules_estimated), run.joules),
            Cell(run_state(run, entry)),
        ]
        rows.append(Row(cells))
    return Table([Column("run"), *figures, Column("status")], rows, "runs").without_empty_columns()


def time_table(entry: Entry) -> Table | None:
    result = entry.result
    if all(run.time.train_s is None for run in result.runs):
        return None
    splits = [(run.file, run.time) for run in result.runs]
    if len(splits) > 1:
        splits.append((mean_run_name(result), result.time))
    parts = (*TIME_FIGURES, SAMPLES)
    columns = [Column("run"), *(part.column for part in parts)]
    rows = [Row([Cell(name), *(part.cell(split) for part in parts)]) for name, split in splits]
    return Table(columns, rows, "where the time goes").without_empty_columns()


def runs_caption(result: Result) -> str:
    if result.kind == "throughput":
        return "From the first start to the last stop."
    if result.score is None:
        return f"There is no score: {result.no_score_because}."
    if not result.is_audited:
        return ""
    return "The score is the mean of the kept runs, times the scaling factor."


def delays(entry: Entry) -> list[tuple[str, str]]:
    """Each one's place, and what happened there."""
    runs = entry.result.runs
    return [(delay_place(run.file, delay), delay_words(delay)) for run in runs for delay in run.delays]


def convergence_text(entry: Entry) -> str:
    convergence = entry.result.convergence
    if convergence is None:
        return "Convergence was not compared with the reference's."
    needed = f"The runs need a mean of {format_significant(convergence.mean)} "
    needed += f"at batch size {format_number(convergence.batch_size)}"
    if convergence.reference_mean is None or convergence.lowest_mean is None:
        return f"{needed}, where the reference has no point."
    reference = format_significant(convergence.reference_mean)
    lowest = format_significant(convergence.lowest_mean)
    outcome = "Passed" if convergence.passed else "Failed"
    return f"{needed}; the reference needs {reference}, and the lowest allowed is {lowest}. {outcome}."


def format_setting(value: object) -> str:
    """Numbers are written alike, so that 1 and 1.0 do not seem to differ."""
    if is_number(value):
        return format_number(value)
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _LONGEST_SETTING else f"{text[:_LONGEST_SETTING]}..."
