"""Pick the runs to submit from more than enough. Runs are ordered by their start, every window of N
consecutive runs is scored, and the window with the median score is taken (of two, the slower). A window with
too many failed runs counts as infinite. Exits with 1 if the median is infinite."""

import argparse
import json
import math
import os
import time
from pathlib import Path

from .._api import as_ruleset, check
from .._model import Report, Run
from .._output.terminal import Span, Terminal
from .._output.text import minutes_text
from .._packaging.selection import Selection, Window, copy_runs, select
from .._run.clock import is_date
from .._values import counted
from . import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="+", metavar="PATH", help="all the runs, failed ones too: logs, or folders of logs"
    )
    options.add_ruleset_arguments(parser)
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FOLDER",
        help="copy the chosen runs and their power logs into this result folder",
    )
    parser.add_argument("--format", choices=("text", "json"), default="text", help="default: text")


def run(args: argparse.Namespace) -> int:
    report = check(args.paths, options.named_ruleset(args), jobs=None)
    selection = select(report, as_ruleset(report.ruleset))
    median = selection.median
    if median and args.output:
        copy_runs(selection.runs_of(median), args.output)
    if args.format == "json":
        print(_json(report, selection))
    else:
        _show(report, selection, args.output)
    return 0 if median else 1


def _json(report: Report, selection: Selection) -> str:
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


def _show(report: Report, selection: Selection, output: Path | None) -> None:
    terminal, size, median = Terminal(), selection.benchmark.runs, selection.median
    if report.ruleset_reason:
        terminal.line(("ruleset", "bold"), f": {report.ruleset}, because {report.ruleset_reason}")
        terminal.line()
    chosen = {each.log for each in selection.runs_of(median)} if median else set()
    runs: list[list[Span]] = [
        [
            str(number),
            os.path.relpath(log, report.root),
            time.strftime("%Y-%m-%d %H:%M:%S", time.gmtime(start_ms / 1000)) if is_date(start_ms) else "",
            minutes_text(run.minutes),
            _status(run),
            ("chosen" if log in chosen else "", "bold green"),
        ]
        for number, (log, run, start_ms) in enumerate(selection.candidates, 1)
    ]
    terminal.table(("run", "log", "start (UTC)", "minutes", "status", ""), runs, right=("run", "minutes"))
    terminal.line()
    ranks = {window: rank for rank, window in enumerate(selection.ranked, 1)}
    windows: list[list[Span]] = [
        [
            f"runs {window.first + 1}-{window.first + size}",
            minutes_text(window.minutes) if math.isfinite(window.minutes) else ("infinite", "red"),
            str(ranks[window]),
            ("median" if window == median else "", "bold green"),
        ]
        for window in selection.windows
    ]
    terminal.table(("window", "minutes", "rank", ""), windows, right=("minutes", "rank"))
    terminal.line()
    among = counted(len(windows), "window")
    if not median:
        terminal.line(("No valid result", "bold red"), f": too many runs failed in the median of {among}")
        return
    which = "the median" if len(windows) % 2 else "the slower of the middle two"
    terminal.line(
        (f"Submit runs {median.first + 1}-{median.first + size}", "bold green"),
        f": {minutes_text(median.minutes)} minutes, {which} of {among} of {selection.benchmark.name}",
    )
    terminal.line(
        f"Copied them to {output}" if output else "--output FOLDER copies them into a result folder"
    )


def _status(run: Run) -> Span:
    return "valid" if run.valid else ("failed: has errors" if run.converged else "failed", "red")
