"""The runs to submit, and the windows that they were chosen from."""

import json
import math
import os
from pathlib import Path

from mlaudit._base.dates import format_date
from mlaudit._base.words import format_count
from mlaudit._model.report import Report, Run
from mlaudit._submit.selection import Selection, Window

from .figures import format_minutes
from .report_text import ruleset_choice
from .terminal import Span, Terminal


def selection_json(report: Report, selection: Selection) -> str:
    def window_data(window: Window) -> dict[str, object]:
        return {
            "files": [os.path.relpath(each.log) for each in selection.runs_of(window)],
            "minutes": window.minutes if math.isfinite(window.minutes) else None,
        }

    runs = [
        {"file": os.path.relpath(log), "start_ms": start_ms, "valid": run.valid, "minutes": run.minutes}
        for log, run, start_ms in selection.candidates
    ]
    return json.dumps(
        {
            "schema": 1,
            "ruleset": report.ruleset,
            "benchmark": selection.benchmark.name,
            "runs": runs,
            "windows": [window_data(window) for window in selection.windows],
            "chosen": window_data(selection.median) if selection.median else None,
        }
    )


def print_selection(report: Report, selection: Selection, copied_to: Path | None, terminal: Terminal) -> None:
    if report.ruleset_reason:
        terminal.line(*ruleset_choice(report.ruleset, report.ruleset_reason))
        terminal.line()
    _print_runs(selection, report.root, terminal)
    _print_windows(selection, terminal)
    median = selection.median
    among = format_count(len(selection.windows), "window")
    if median is None:
        terminal.line(("No valid result", "bold red"), f": too many runs failed in the median of {among}")
        return
    which = "the median" if len(selection.windows) % 2 == 1 else "the slower of the middle two"
    terminal.line(
        (f"Submit {_window_name(median, selection)}", "bold green"),
        f": {format_minutes(median.minutes)} minutes, {which} of {among} of {selection.benchmark.name}",
    )
    terminal.line(
        f"Copied them to {copied_to}" if copied_to else "--output FOLDER copies them into a result folder"
    )


def _print_runs(selection: Selection, root: Path, terminal: Terminal) -> None:
    chosen = {each.log for each in selection.runs_of(selection.median)} if selection.median else set()
    rows: list[list[Span]] = [
        [
            str(number),
            os.path.relpath(log, root),
            format_date(start_ms, "%Y-%m-%d %H:%M:%S") or "",
            format_minutes(run.minutes),
            _status(run),
            ("chosen" if log in chosen else "", "bold green"),
        ]
        for number, (log, run, start_ms) in enumerate(selection.candidates, 1)
    ]
    terminal.table(("run", "log", "start (UTC)", "minutes", "status", ""), rows, right=("run", "minutes"))
    terminal.line()


def _print_windows(selection: Selection, terminal: Terminal) -> None:
    median = selection.median
    ranks = {window: rank for rank, window in enumerate(selection.ranked, 1)}
    rows: list[list[Span]] = [
        [
            _window_name(window, selection),
            format_minutes(window.minutes) if math.isfinite(window.minutes) else ("infinite", "red"),
            str(ranks[window]),
            ("median" if window == median else "", "bold green"),
        ]
        for window in selection.windows
    ]
    terminal.table(("window", "minutes", "rank", ""), rows, right=("minutes", "rank"))
    terminal.line()


def _window_name(window: Window, selection: Selection) -> str:
    return f"runs {window.first + 1}-{window.first + selection.benchmark.runs}"


def _status(run: Run) -> Span:
    if run.valid:
        return "valid"
    return ("failed: has errors" if run.converged else "failed"), "red"
