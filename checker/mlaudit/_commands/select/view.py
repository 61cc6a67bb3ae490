"""The runs to submit, the windows that they were chosen from, and all that was left out."""

import math
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from mlaudit._base.dates import format_date
from mlaudit._base.words import format_count, format_value
from mlaudit._model.report import Run
from mlaudit._output.changes import strict_json
from mlaudit._output.document import Block, Line, table_of
from mlaudit._output.figures import format_minutes
from mlaudit._output.findings import note_line, with_line
from mlaudit._output.report_text import ruleset_choice
from mlaudit._output.spans import Span

from .selection import Choice, Selection
from .windows import Window, ranked


def selection_json(selection: Selection, folders: Mapping[str, Path]) -> str:
    series = [_choice_data(choice, folders) for choice in selection.choices]
    left_out = [
        {"file": os.path.relpath(each.path), "line": each.line, "reason": each.reason}
        for each in selection.left_out
    ]
    of_the_only_one = series[0] if len(series) == 1 else dict.fromkeys(series[0])
    head = {"schema": 1, "ruleset": selection.dump.report.ruleset}
    return strict_json({**head, **of_the_only_one, "series": series, "left_out": left_out})


def _choice_data(choice: Choice, folders: Mapping[str, Path]) -> dict[str, Any]:
    def window_data(window: Window) -> dict[str, object]:
        return {
            "files": [os.path.relpath(each.log) for each in choice.runs_of(window)],
            "minutes": window.minutes if math.isfinite(window.minutes) else None,
        }

    runs = [
        {
            "file": os.path.relpath(each.log),
            "start_ms": each.start_ms,
            "valid": each.run.valid,
            "minutes": each.run.minutes,
            "line": each.line,
            "chosen": each in choice.chosen,
            "assumed": each in choice.assumed,
        }
        for each in choice.candidates
    ]
    folder = folders.get(choice.benchmark.name) if choice.median else None
    return {
        "benchmark": choice.benchmark.name,
        "runs": runs,
        "windows": [window_data(window) for window in choice.windows],
        "chosen": window_data(choice.median) if choice.median else None,
        "settings": choice.settings,
        "needed": choice.needed,
        "copied_to": str(folder) if folder else None,
    }


def selection_view(selection: Selection, folders: Mapping[str, Path]) -> Iterator[Block]:
    report, root = selection.dump.report, selection.dump.root
    if report.ruleset_reason:
        yield ruleset_choice(report.ruleset, report.ruleset_reason)
        yield Line()
    if selection.left_out:
        rows = [
            [with_line(os.path.relpath(each.path, root), each.line), each.reason]
            for each in selection.left_out
        ]
        yield table_of(("left out", "because"), rows)
        yield Line()
    for choice in selection.choices:
        if len(selection.choices) > 1:
            yield Line((_title(choice), "bold"))
        yield from _runs(choice, root)
        if choice.windows:
            yield from _windows(choice)
    for choice in selection.choices:
        yield _verdict(choice)
    if len(selection.choices) > len(selection.by_benchmark):
        yield note_line("--where KEY=VALUE takes one configuration, and --ignore KEY joins them")
    for folder in folders.values():
        yield Line(f"Copied them to {folder}")
    if not folders and any(choice.median for choice in selection.choices):
        yield Line("--output FOLDER copies them into a result folder")


def _title(choice: Choice) -> str:
    settings = ", ".join(f"{key} {format_value(value)}" for key, value in choice.settings.items())
    return f"{choice.benchmark.name} with {settings}" if settings else choice.benchmark.name


def _verdict(choice: Choice) -> Line:
    among = f"{format_count(len(choice.windows), 'window')} of {_title(choice)}"
    more = f"it needs {format_count(choice.needed, 'more valid run')}"
    if not choice.windows:
        has = f"{_title(choice)} has {len(choice.candidates)} of {choice.size} runs"
        return Line(("Too few runs", "bold red"), f": {has}; {more}")
    if choice.median is None:
        return Line(
            ("No valid result", "bold red"), f": too many runs failed in the median of {among}; {more}"
        )
    which = "the median" if len(choice.windows) % 2 == 1 else "the slower of the middle two"
    return Line(
        (f"Submit {_window_name(choice.median, choice)}", "bold green"),
        f": {format_minutes(choice.median.minutes)} minutes, {which} of {among}",
    )


def _runs(choice: Choice, root: Path) -> Iterator[Block]:
    rows: list[list[Span]] = [
        [
            str(number),
            each.name(root),
            format_date(each.start_ms, "%Y-%m-%d %H:%M:%S") or "",
            format_minutes(each.run.minutes),
            _status(each.run),
            ("chosen" if each in choice.chosen else "", "bold green"),
            "its settings would fit another series too" if each in choice.assumed else "",
        ]
        for number, each in enumerate(choice.candidates, 1)
    ]
    yield table_of(("run", "log", "start (UTC)", "minutes", "status", "", ""), rows, right=("run", "minutes"))
    yield Line()


def _windows(choice: Choice) -> Iterator[Block]:
    ranks = {window: rank for rank, window in enumerate(ranked(choice.windows), 1)}
    rows: list[list[Span]] = [
        [
            _window_name(window, choice),
            format_minutes(window.minutes) if math.isfinite(window.minutes) else ("infinite", "red"),
            str(ranks[window]),
            ("median" if window == choice.median else "", "bold green"),
        ]
        for window in choice.windows
    ]
    yield table_of(("window", "minutes", "rank", ""), rows, right=("minutes", "rank"))
    yield Line()


def _window_name(window: Window, choice: Choice) -> str:
    return f"runs {window.first + 1}-{window.first + choice.size}"


def _status(run: Run) -> Span:
    if run.valid:
        return "valid"
    return ("failed: has errors" if run.converged else "failed"), "red"
