"""The runs and metrics of records that were checked without a target, and the command to try."""

import argparse
import shlex
from collections.abc import Iterator

from mlaudit._base.words import format_count
from mlaudit._check.records.survey import Survey, SurveyedRun, as_flag
from mlaudit._output.document import Block, Line, Note, table_of
from mlaudit._output.figures import format_quality

_MOST_ROWS = 30


def survey_view(survey: Survey, args: argparse.Namespace) -> Iterator[Block]:
    most = None if args.verbose else _MOST_ROWS
    figures = ("evaluations", f"best {survey.metric}")
    runs = [_row(run, survey) for run in survey.runs[:most]]
    yield table_of(("run", "format", *figures), runs, right=figures)
    yield from _left_out(len(survey.runs) - len(runs), "run")
    metrics = [[name, f"{count} of {survey.records}"] for name, count in survey.metrics.items()][:most]
    yield table_of(("metric", "in records"), metrics, right=["in records"])
    yield from _left_out(len(survey.metrics) - len(metrics), "metric")
    yield Line("To see when each run reached a quality, try:")
    yield Line((f"  {shlex.join(_command(survey, args))}", "bold"))
    yield Line()


def _row(run: SurveyedRun, survey: Survey) -> list[str]:
    if run.span is None:
        return [run.name, run.format, "0", ""]
    best = run.span.highest if survey.is_higher_better else run.span.lowest
    return [run.name, run.format, str(run.span.count), format_quality(best)]


def _left_out(count: int, noun: str) -> Iterator[Block]:
    if count:
        yield Note(f"-v lists {format_count(count, f'more {noun}')}.")
    yield Line()


def _command(survey: Survey, args: argparse.Namespace) -> list[str]:
    paths = [f"./{path}" if path.startswith("-") and path != "-" else path for path in args.paths]
    command = ["mlaudit", "check", *paths, *survey.flags]
    for name in ("step", "seconds", "pattern"):
        if value := getattr(args, name):
            command += as_flag(f"--{name}", value)
    return command
