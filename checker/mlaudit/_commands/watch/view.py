"""A watched run as it goes on, as text or as JSON lines. Each finding and each evaluation is shown once."""

import json
import sys
from pathlib import Path
from typing import Any

from msgspec.structs import asdict

from mlaudit._base.words import format_amount
from mlaudit._check.choice import Choice
from mlaudit._model.report import Finding
from mlaudit._output.figures import format_minutes, format_quality, format_significant
from mlaudit._output.findings import finding_lines, note_line
from mlaudit._output.report_json import finding_data
from mlaudit._output.report_text import levels_shown, ruleset_choice
from mlaudit._output.spans import Span
from mlaudit._output.terminal import Terminal

from .follower import Status, Verdict
from .outlook import Progress


class TextLines:
    def __init__(self, log: Path, terminal: Terminal) -> None:
        self._folder = log.absolute().parent
        self._terminal = terminal

    def waiting(self, what: str) -> None:
        self._terminal.line(f"Waiting for {what}")

    def ruleset(self, choice: Choice) -> None:
        if choice.reason:
            self._terminal.line(*ruleset_choice(choice.ruleset.name, choice.reason))

    def evaluation(self, progress: Progress, status: Status) -> None:
        assert status.benchmark  # only a run with one has evaluations
        evaluation = progress.evaluation
        quality = format_quality(evaluation.quality)
        spans: list[Span] = [
            (f"{format_minutes(evaluation.minutes):>9} min  ", "dim"),
            f"{status.quality_key} ",
        ]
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
        if progress.finish_minutes:
            spans.append(f", finish expected at {format_significant(progress.finish_minutes, 3)} min")
        self._terminal.line(*spans)

    def finding(self, finding: Finding) -> None:
        self._terminal.show(finding_lines([finding], self._folder))

    def remark(self, text: str) -> None:
        self._terminal.line(*note_line(text))

    def verdict(self, verdict: Verdict, minutes: float | None) -> None:
        if verdict.passed:
            self._terminal.line(
                ("PASS", "bold green"), f": the run is valid, in {format_minutes(minutes)} minutes"
            )
        elif verdict.gave_up:
            self._terminal.line(("GAVE UP", "bold red"), f": {verdict.gave_up}")
        else:
            self._terminal.line(("FAIL", "bold red"), ": this run will be refused")


class JsonLines:
    def waiting(self, what: str) -> None:
        self.remark(f"waiting for {what}")

    def ruleset(self, choice: Choice) -> None:
        self._write("ruleset", {"ruleset": choice.ruleset.name, "reason": choice.reason})

    def evaluation(self, progress: Progress, status: Status) -> None:
        fields = asdict(progress)
        self._write("evaluation", {**asdict(fields.pop("evaluation")), **fields})

    def finding(self, finding: Finding) -> None:
        self._write("finding", finding_data(finding))

    def remark(self, text: str) -> None:
        self._write("remark", {"message": text})

    def verdict(self, verdict: Verdict, minutes: float | None) -> None:
        self._write("verdict", {**asdict(verdict), "minutes": minutes})

    def _write(self, kind: str, fields: dict[str, Any]) -> None:
        print(json.dumps({"schema": 1, "type": kind, **fields}))


class WatchDisplay:
    def __init__(self, lines: TextLines | JsonLines, *, quiet: bool) -> None:
        self._lines = lines
        self._quiet = quiet
        self._shown: set[object] = set()

    def wait_for(self, what: str) -> None:
        if not self._quiet:
            self._lines.waiting(what)
            sys.stdout.flush()

    def update(self, status: Status) -> None:
        if not self._quiet:
            self._show_progress(status)
        for finding in (*status.findings, *status.advice):
            identity = finding.severity, finding.code, finding.key, finding.line
            if finding.severity in levels_shown(self._quiet) and self._is_new(identity):
                self._lines.finding(finding)
        for remark in status.remarks:
            if self._is_new(remark):
                self._lines.remark(remark)
        if status.verdict:
            self._lines.verdict(status.verdict, status.run.minutes if status.run else None)
        sys.stdout.flush()

    def _show_progress(self, status: Status) -> None:
        if status.choice and self._is_new("ruleset"):
            self._lines.ruleset(status.choice)
        for progress in status.progress:
            if self._is_new((progress.evaluation.minutes, progress.evaluation.amount)):
                self._lines.evaluation(progress, status)

    def _is_new(self, thing: object) -> bool:
        known = thing in self._shown
        self._shown.add(thing)
        return not known
