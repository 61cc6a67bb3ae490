"""The runs of one result in the terminal, and where their time went."""

from collections.abc import Sequence

from mlaudit._base.words import format_amount
from mlaudit._model.report import Result, Run, TimeSplit

from .figures import format_minutes, format_quality
from .terminal import Span, Terminal
from .time_split import TIME_COLUMNS, delay_place, delay_words, mean_run_name

_HEADERS = ("run", "minutes", "trained", "quality", "status")
_TIME_HEADERS = tuple(column.name for column in TIME_COLUMNS)
_FIGURES = ("minutes", "trained", *_TIME_HEADERS)
_WIDTH_FOR_ONE_TABLE = 110


def print_runs(result: Result, terminal: Terminal, *, with_time: bool) -> None:
    rows = [_run_row(run, scored=result.score is not None) for run in result.runs]
    if not with_time:
        terminal.table(_HEADERS, rows, right=_FIGURES)
        return
    splits = [run.time for run in result.runs]
    if len(result.runs) > 1 and any(run.converged for run in result.runs):
        rows.append(_mean_row(result))
        splits.append(result.time)
    _print_with_time(rows, splits, terminal)
    for run in result.runs:
        for delay in run.delays:
            terminal.line((delay_place(run.file, delay), "blue"), f": {delay_words(delay)}")


def _print_with_time(rows: Sequence[list[Span]], splits: Sequence[TimeSplit], terminal: Terminal) -> None:
    times = [[column.text(split) for column in TIME_COLUMNS] for split in splits]
    if terminal.width is None or terminal.width >= _WIDTH_FOR_ONE_TABLE:
        whole = [[*row, *time] for row, time in zip(rows, times, strict=True)]
        terminal.table((*_HEADERS, *_TIME_HEADERS), whole, right=_FIGURES)
        return
    terminal.table(_HEADERS, rows, right=_FIGURES)
    if any(map(any, times)):
        terminal.line()
        named = [[row[0], *time] for row, time in zip(rows, times, strict=True)]
        terminal.table(("run", *_TIME_HEADERS), named, right=_FIGURES)


def _run_row(run: Run, *, scored: bool) -> list[Span]:
    status: Span = "valid"
    if not run.valid:
        status = "failed", "red"
    elif scored and not run.kept:
        status = "dropped"
    return [run.file, format_minutes(run.minutes), _trained(run.amount), format_quality(run.quality), status]


def _mean_row(result: Result) -> list[Span]:
    minutes = format_minutes(result.minutes) if result.kind == "time" else ""
    return [
        (mean_run_name(result), "bold"),
        minutes,
        _trained(result.amount),
        format_quality(result.quality),
        "",
    ]


def _trained(amount: float | None) -> str:
    return "" if amount is None else format_amount(amount)
