"""The runs of one result in the terminal, and where their time went."""

from collections.abc import Iterator, Sequence

from mlaudit._base.words import format_count
from mlaudit._model.report import Result, Run, TimeSplit

from .document import Block, Line, Table, table_of
from .figures import figure_in, format_minutes, format_quality, format_trained
from .spans import Span
from .time_split import TIME_FIGURES, delay_place, delay_words, mean_run_name

_HEADERS = ("run", "minutes", "trained", "quality", "status")
_TIME_HEADERS = tuple(figure.name for figure in TIME_FIGURES)
_FIGURES = ("minutes", "trained", *_TIME_HEADERS)
_WIDTH_FOR_ONE_TABLE = 110
_MOST_RECORDED_RUNS = 30


def runs_view(result: Result, width: int | None, *, with_time: bool) -> Iterator[Block]:
    rows = [_run_row(run, scored=result.score is not None) for run in result.runs]
    if not with_time:
        yield table_of(_HEADERS, rows, right=_FIGURES)
        return
    splits = [run.time for run in result.runs]
    if len(result.runs) > 1 and any(run.converged for run in result.runs):
        rows.append(_mean_row(result))
        splits.append(result.time)
    yield from _with_time(rows, splits, width)
    for run in result.runs:
        for delay in run.delays:
            yield Line((delay_place(run.file, delay), "blue"), f": {delay_words(delay)}")


def recorded_runs_table(result: Result, *, verbose: bool, title: str = "") -> Table:
    """The first to reach the target comes first. One that never did is always shown."""
    reaching = [run for run in result.runs if run.valid]
    reaching.sort(key=lambda run: figure_in(result.unit, run) or 0)
    shown = reaching if verbose else reaching[:_MOST_RECORDED_RUNS]
    rows: list[list[Span]] = [
        [
            run.file,
            format_minutes(run.minutes),
            format_trained(run.amount),
            format_quality(run.quality),
            _fate_on_mean(run) if result.significance else _fate(run),
        ]
        for run in (*shown, *(run for run in result.runs if not run.valid))
    ]
    left_out = len(reaching) - len(shown)
    note = f"-v lists {format_count(left_out, 'slower run')} too." if left_out else ""
    figures = ("minutes", "steps", "quality")
    return table_of(("run", *figures, "status"), rows, right=figures, title=title, note=note)


def _fate(run: Run) -> Span:
    if run.valid:
        return "reached"
    if run.converged:
        return "invalid", "red"
    return ("failed" if run.quality is None else "missed; this is its best"), "red"


def _fate_on_mean(run: Run) -> Span:
    if not run.kept:
        return "a copy; not counted", "red"
    if not run.valid:
        return "invalid", "red"
    return "reached" if run.converged else "missed, as single runs may"


def _with_time(rows: Sequence[list[Span]], splits: Sequence[TimeSplit], width: int | None) -> Iterator[Block]:
    times = [[figure.cell(split).text for figure in TIME_FIGURES] for split in splits]
    if width is None or width >= _WIDTH_FOR_ONE_TABLE:
        whole = [[*row, *time] for row, time in zip(rows, times, strict=True)]
        yield table_of((*_HEADERS, *_TIME_HEADERS), whole, right=_FIGURES)
        return
    yield table_of(_HEADERS, rows, right=_FIGURES)
    if any(map(any, times)):
        yield Line()
        named = [[row[0], *time] for row, time in zip(rows, times, strict=True)]
        yield table_of(("run", *_TIME_HEADERS), named, right=_FIGURES)


def _run_row(run: Run, *, scored: bool) -> list[Span]:
    status: Span = "valid"
    if not run.valid:
        status = "failed", "red"
    elif scored and not run.kept:
        status = "dropped"
    return [
        run.file,
        format_minutes(run.minutes),
        format_trained(run.amount),
        format_quality(run.quality),
        status,
    ]


def _mean_row(result: Result) -> list[Span]:
    minutes = format_minutes(result.minutes) if result.kind == "time" else ""
    name = (mean_run_name(result), "bold")
    return [name, minutes, format_trained(result.amount), format_quality(result.quality), ""]
