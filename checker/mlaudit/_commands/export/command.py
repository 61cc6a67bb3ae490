"""Write logs as a trace that Perfetto opens, or their events as CSV or JSON Lines. With --metric and a
target, write the evaluations of any tool's records. With --task, write a valid run that reaches the task's
target as a DAWNBench entry; --metric alone then chooses among a benchmark's several. Exits with 1 if an event
is broken or, with --task, if the log has an error."""

import argparse
from pathlib import Path

from mlaudit._base.errors import MlauditError
from mlaudit._base.words import join_words
from mlaudit._check.api import check
from mlaudit._check.records.question import Question
from mlaudit._check.result.entry import DESCRIBING_FIELDS
from mlaudit._check.system import system_around
from mlaudit._commands.common import options
from mlaudit._model.report import Result
from mlaudit._output.report_text import print_report
from mlaudit._output.terminal import Terminal

from .entry import describe_entries, entry_name, tasks, training_table, write_entries
from .evaluations import export_evaluations
from .event_files import FORMAT_BY_SUFFIX, WRITERS, export_events
from .view import exported_view

EXAMPLES = ["export result_0.txt -o trace.json", "export result_0.txt --task CIFAR10 -o entries/"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("log", type=Path, metavar="LOG", help="one run's log (- for standard input)")
    parser.add_argument("more", type=Path, nargs="*", metavar="LOG", help="others, for one trace or table")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="PATH",
        help="a .json trace, a .csv or a .jsonl file (default: standard output); "
        "with --task, the folder where TASK/train/ is written",
    )
    parser.add_argument("--format", choices=list(WRITERS), help="default: by the name of --output")
    names = join_words(tasks().benchmarks, "or")
    parser.add_argument("--task", help=f"write a DAWNBench entry of {names}; the options below are for that")
    options.add_ruleset_arguments(parser)
    parser.add_argument("--name", help="of the entry's files (default: from author, model, hardware and log)")
    parser.add_argument(
        "--whole-curve",
        action="store_true",
        help="keep earlier evaluations that meet the task's target; the entry is then faster than the run",
    )
    for field in DESCRIBING_FIELDS:
        parser.add_argument(f"--{field}", metavar="TEXT", help="default: from the package or the log")
    parser.add_argument("--code-url", metavar="URL", help="where the code is")
    parser.add_argument(
        "--cost-per-hour", type=options.not_negative, metavar="USD", help="default: from the package"
    )
    options.add_question_arguments(parser)


def run(args: argparse.Namespace) -> int:
    if args.task is not None:
        return _export_entry(args)
    form = args.format
    if form is None and args.output:
        form = FORMAT_BY_SUFFIX.get(args.output.suffix.lower())
    if not form:
        raise MlauditError(
            "say what to write: --output with a .json trace, a .csv or a .jsonl file, "
            "--format, or --task for a DAWNBench entry"
        )
    paths = [args.log, *args.more]
    question, ruleset = options.question_of(args), options.named_ruleset(args)
    if question or (ruleset and ruleset.records):
        return export_evaluations(paths, question or Question(), ruleset, form, args.output)
    return export_events(paths, form, args.output)


def _is_one_run(result: Result) -> bool:
    return result.kind == "log" or (not result.is_audited and len(result.runs) == 1)


def _export_entry(args: argparse.Namespace) -> int:
    if args.more or args.format or args.output is None:
        raise MlauditError("a DAWNBench entry takes one log and a folder as --output, and no --format")
    task = tasks().benchmark(args.task)
    if args.name is not None and (not args.name or args.name != entry_name(args.name)):
        raise MlauditError(f"the name must be up to 40 letters, digits, _ and -, unlike {args.name}")
    question = options.question_of(args)
    metric = None
    if question == Question(metric=args.metric):  # alone, it chooses among a benchmark's several
        question, metric = None, args.metric
    report = check(args.log, options.named_ruleset(args), question=question)
    if len(report.results) != 1 or not _is_one_run(report.results[0]):
        raise MlauditError(f"{args.log} is not a log; an entry is one run, so name one")
    (result,) = report.results
    terminal = Terminal()
    if not report.passed:
        print_report(report, terminal, quiet=True)
        terminal.line(("Not exported", "bold red"), ": an entry needs a valid run")
        return 1
    benchmark = report.benchmark_of(result)
    if benchmark is None:
        raise MlauditError(f"{args.log} does not name its benchmark")
    table = training_table(result, benchmark, task, metric, whole_curve=args.whole_curve)
    given = {field: getattr(args, field) for field in DESCRIBING_FIELDS}
    given |= {"codeURL": args.code_url, "costPerHour": args.cost_per_hour}
    entries = describe_entries(result, system_around(args.log, report.rules), task, table, given)
    entry = entries["train"]
    name = args.name or entry_name(
        entry.get("author"), entry.get("model"), entry.get("hardware"), args.log.stem
    )
    for file in write_entries(args.output, task, name, entries, table):
        terminal.line(("Wrote", "bold"), f" {file}")
    lacking = [f"--{field}" for field in DESCRIBING_FIELDS if field not in entry]
    terminal.show(exported_view(result, task, table, lacking))
    if report.caveat:
        terminal.line((report.caveat, "dim"))
    return 0
