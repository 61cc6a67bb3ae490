"""A watched run as it goes on, as text or as JSON lines. Each finding and each evaluation is shown once."""

import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import asdict

from mlaudit._base.words import format_amount
from mlaudit._model.report import Run
from mlaudit._output.document import Block, Line
from mlaudit._output.figures import format_minutes, format_quality, format_significant, format_trained
from mlaudit._output.findings import finding_lines, note_line
from mlaudit._output.report_json import finding_data
from mlaudit._output.report_text import levels_shown, ruleset_choice
from mlaudit._output.spans import Span
from mlaudit._output.terminal import Terminal

from .follower import Status, Verdict
from .forecast import Forecast
from .outlook import Progress


class WatchDisplay:
    def __init__(self, log: Path, *, as_json: bool, quiet: bool) -> None:
        self._folder = log.absolute().parent
        self._terminal = None if as_json else Terminal()
        self._quiet = quiet
        self._shown: set[object] = set()

    def wait_for(self, what: str) -> None:
        if not self._quiet:
            self._show("remark", {"message": f"waiting for {what}"}, [Line(f"Waiting for {what}")])

    def update(self, status: Status) -> None:
        if not self._quiet:
            self._show_progress(status)
        for finding in (*status.findings, *status.advice):
            identity = finding.severity, finding.code, finding.key, finding.line
            if finding.severity in levels_shown(self._quiet) and self._is_new(identity):
                self._show("finding", finding_data(finding), finding_lines([finding], self._folder))
        for remark in status.remarks:
            if self._is_new(remark):
                self._show("remark", {"message": remark}, [note_line(remark)])
        if verdict := status.verdict:
            minutes = status.run.minutes if status.run else None
            self._show(
                "verdict", {**asdict(verdict), "minutes": minutes}, [_verdict_line(verdict, status.run)]
            )

    def _show_progress(self, status: Status) -> None:
        if status.choice and self._is_new("ruleset"):
            name, reason = status.choice.ruleset.name, status.choice.reason
            lines = [ruleset_choice(name, reason)] if reason else []
            self._show("ruleset", {"ruleset": name, "reason": reason}, lines)
        for progress in status.progress:
            if self._is_new((progress.evaluation.minutes, progress.evaluation.amount)):
                fields = msgspec.to_builtins(progress)
                evaluation = fields.pop("evaluation")
                fields["finish_minutes"] = progress.forecast.minutes if progress.forecast else None
                self._show("evaluation", evaluation | fields, [_evaluation_line(progress, status)])

    def _show(self, kind: str, fields: dict[str, Any], lines: Iterable[Block]) -> None:
        if self._terminal:
            self._terminal.show(lines)
        else:
            print(json.dumps({"schema": 1, "type": kind, **fields}))
        sys.stdout.flush()

    def _is_new(self, thing: object) -> bool:
        known = thing in self._shown
        self._shown.add(thing)
        return not known


def _evaluation_line(progress: Progress, status: Status) -> Line:
    assert status.benchmark  # only a run with one has evaluations
    evaluation = progress.evaluation
    quality = format_quality(evaluation.quality)
    clock = "" if evaluation.minutes is None else f"{format_minutes(evaluation.minutes):>9} min  "
    spans: list[Span] = [(clock, "dim"), f"{status.quality_key} "]
    if progress.meets_target:
        spans += [(quality, "bold green"), " meets the target"]
    else:
        spans += [(quality, "bold"), f", target {progress.goal}"]
    if evaluation.amount is not None:
        spans.append(f"; {status.benchmark.axis} {format_amount(evaluation.amount)}")
    if progress.share is not None:
        spans.append(f", {progress.share:.0%} of the reference's")
    if progress.samples_per_s:
        spans.append(f"; {format_significant(progress.samples_per_s, 3)} samples/s")
    elif progress.amount_per_s:
        spans.append(f"; {format_significant(60 * progress.amount_per_s, 3)} a minute")
    if progress.forecast:
        spans.append(f", finish expected at {_forecast_worded(progress.forecast, status.benchmark.axis)}")
    return Line(*spans)


def _forecast_worded(forecast: Forecast, axis: str) -> str:
    figures = (forecast.amount, *forecast.amount_range)
    if forecast.minutes is not None and forecast.minutes_range:
        figures = (forecast.minutes, *forecast.minutes_range)
    likely, low, high = (format_significant(figure, 3) for figure in figures)
    when = f"{likely} {axis}" if forecast.minutes is None else f"{likely} min"
    return f"{when} ({low} to {high}, by {'runs like it' if forecast.source == 'runs' else 'the reference'})"


def _verdict_line(verdict: Verdict, run: Run | None) -> Line:
    is_recorded = run is not None and run.record is not None
    if verdict.passed and run:
        took = (
            f"{format_trained(run.amount)} steps"
            if run.minutes is None
            else f"{format_minutes(run.minutes)} minutes"
        )
        return Line(
            ("PASS", "bold green"), f": the run {'met the target' if is_recorded else 'is valid'}, in {took}"
        )
    if verdict.gave_up:
        return Line(("GAVE UP", "bold red"), f": {verdict.gave_up}")
    return Line(
        ("FAIL", "bold red"), ": this run has no valid time" if is_recorded else ": this run will be refused"
    )
