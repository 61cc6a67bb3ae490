"""The evaluations of any tool's records, as a table, as JSON Lines or as a trace."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, TextIO

from mlaudit._base.errors import MlauditError
from mlaudit._base.files import from_here
from mlaudit._check.records.question import Question
from mlaudit._check.records.results import read_results
from mlaudit._check.records.survey import choose_by_question
from mlaudit._check.workers import Workers
from mlaudit._commands.common.outputs import refuse_replacing_input
from mlaudit._model.report import NOT_AUDITED, Run
from mlaudit._output.changes import strict_json
from mlaudit._output.spreadsheet import write_csv
from mlaudit._output.terminal import Terminal
from mlaudit._packages.sources import opened
from mlaudit._rules.codes import CODES
from mlaudit._rules.ruleset import Ruleset
from mlaudit._rules.target import Target

from .event_files import opened_output, report_written
from .trace import write_trace_records

_MINUTE_US = 60e6

_Curve = tuple[str, Run, Target]  # with the run's name


def export_evaluations(
    paths: Sequence[Path], question: Question, ruleset: Ruleset | None, form: str, output: Path | None
) -> int:
    """To standard output, without `output`. The status is 1 if a record is damaged or cannot be read."""
    with opened(paths) as source:
        workers = Workers(source, processes=1)
        rules = choose_by_question(question, ruleset, workers).ruleset
        recorded = read_results(workers, rules, most_evaluations=sys.maxsize)
    curves, problems = [], [(each.code, each.path, each.message) for each in recorded.passed_over]
    for result in recorded.results:
        folder = result.place.folder
        for facts in result.runs:
            record = source.root / facts.path
            name = (
                facts.run.file
                if len(recorded.results) == 1 or record == folder
                else f"{folder.name}/{facts.run.file}"
            )
            curves.append((name, facts.run, result.benchmark.target()))
            problems += [(fault.code, record, fault.message) for fault in facts.faults]
            if output and output.resolve() == record.resolve():
                raise MlauditError(f"{output} is one of the exported records; name another file to write")
    if form == "trace" and any(point.minutes is None for _, run, _ in curves for point in run.evaluations):
        raise MlauditError("a trace needs a clock, which not every run has; write a .csv or a .jsonl file")
    if output:
        refuse_replacing_input(output)
    with opened_output(output) as stream:
        _WRITERS[form](curves, stream)
    remarks = Terminal(sys.stderr)
    for _, path, message in problems:
        remarks.line(("warning", "bold yellow"), f": {from_here(path)}: {message}")
    remarks.line((NOT_AUDITED, "dim"))
    report_written(output, form)
    return int(any(CODES[code].severity == "error" and code != "target-missed" for code, _, _ in problems))


def _rows(curves: Sequence[_Curve]) -> Iterator[dict[str, Any]]:
    for name, run, target in curves:
        for point in run.evaluations:
            yield {
                "run": name,
                "metric": target.key,
                "step": point.amount,
                "seconds": None if point.minutes is None else round(60 * point.minutes, 6),
                "value": point.quality,
                "meets_target": target.is_met(point.quality),
            }


def _write_table(curves: Sequence[_Curve], stream: TextIO) -> None:
    write_csv([("run", "metric", "step", "seconds", "value", "meets_target")], stream)
    write_csv((list(row.values()) for row in _rows(curves)), stream)


def _write_json_lines(curves: Sequence[_Curve], stream: TextIO) -> None:
    stream.writelines(f"{strict_json(row)}\n" for row in _rows(curves))


def _write_trace(curves: Sequence[_Curve], stream: TextIO) -> None:
    records = (record for number, curve in enumerate(curves, 1) for record in _trace_of(number, *curve))
    write_trace_records(records, stream)


def _trace_of(number: int, name: str, run: Run, target: Target) -> Iterator[dict[str, Any]]:
    process = {"pid": number, "tid": number}
    yield {"ph": "M", "name": "process_name", **process, "args": {"name": name}}
    if run.minutes is not None:
        span = {"ts": 0, "dur": round(_MINUTE_US * run.minutes)}
        yield {"ph": "X", "name": "to the target", **process, **span, "args": {"step": run.amount}}
    for point in run.evaluations:
        time_us = round(_MINUTE_US * (point.minutes or 0))
        yield {"ph": "C", "name": target.key, **process, "ts": time_us, "args": {"value": point.quality}}


_WRITERS = {"trace": _write_trace, "csv": _write_table, "jsonl": _write_json_lines}
