"""Write a valid run as a DAWNBench training entry and, where its latency was logged, an inference entry. The
run has to reach the target of the task that you name. Exits with 1 if its log has an error."""

import argparse
import os
from pathlib import Path

from msgspec.structs import replace

from .._api import as_ruleset, check
from .._choice import ruleset_of_entries
from .._dawnbench import DESCRIBING_FIELDS
from .._dawnbench_export import Table, descriptions, entry_name, training_table, write_entries
from .._errors import MlauditError
from .._layout import package_around
from .._model import Result, System
from .._output.terminal import Terminal
from .._output.text import minutes_text
from .._result.system import UNFILLED, SystemFile
from .._rules.ruleset import Benchmark, Ruleset
from .._values import computed, counted, listed
from . import options
from .check import show


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("log", type=Path, metavar="LOG", help="one run's log")
    tasks = listed(ruleset_of_entries()[0].benchmarks, "or")
    parser.add_argument("--task", required=True, help=f"the task to enter it under: {tasks}")
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="FOLDER", help="where TASK/train/ is written"
    )
    options.add_ruleset_arguments(parser)
    parser.add_argument("--name", help="of the entry's files (default: from author, model, hardware and log)")
    parser.add_argument("--metric", metavar="NAME", help="which one, where the benchmark has several")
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


def run(args: argparse.Namespace) -> int:
    task = ruleset_of_entries()[0].benchmark(args.task)
    if args.name is not None and (not args.name or args.name != entry_name(args.name)):
        raise MlauditError(f"the name must be up to 40 letters, digits, _ and -, unlike {args.name}")
    report = check(args.log, options.named_ruleset(args))
    if [result.kind for result in report.results] != ["log"]:
        raise MlauditError(f"{args.log} is not a log; an entry is one run, so name one")
    (result,), ruleset, terminal = report.results, as_ruleset(report.ruleset), Terminal()
    if not report.passed:
        show(report, quiet=True)
        terminal.line(("Not exported", "bold red"), ": an entry needs a valid run")
        return 1
    if result.benchmark is None:
        raise MlauditError(f"{args.log} does not name its benchmark")
    benchmark = ruleset.benchmark(result.benchmark)
    table = training_table(result, benchmark, task, args.metric, whole_curve=args.whole_curve)
    given = {field: getattr(args, field) for field in DESCRIBING_FIELDS}
    given |= {"codeURL": args.code_url, "costPerHour": args.cost_per_hour}
    entries = descriptions(result, _system_of(args.log, ruleset), task, table, given)
    entry = entries["train"]
    name = args.name or entry_name(*map(entry.get, ("author", "model", "hardware")), args.log.stem)
    for file in write_entries(args.output, task, name, entries, table):
        terminal.line(("Wrote", "bold"), f" {file}")
    lacking = [f"--{field}" for field in DESCRIBING_FIELDS if field not in entry]
    _explain(terminal, result, task, table, lacking)
    return 0


def _system_of(log: Path, ruleset: Ruleset) -> System | None:
    folder = Path(os.path.abspath(log)).parent
    package = package_around(folder)
    if not package or not (parts := folder.relative_to(package / "results").parts):
        return None
    system = SystemFile(package, parts[0], ruleset, str).system
    filled = {field: value for field, value in system.description.items() if value != UNFILLED}
    return replace(system, description=filled)


def _explain(terminal: Terminal, result: Result, task: Benchmark, table: Table, lacking: list[str]) -> None:
    target = task.target()
    reached = next(row for row in table.rows if target.is_met(row.quality))
    scale = "" if table.factor == 1 else f" (the logged quality times {computed(table.factor)})"
    terminal.line(
        f"{minutes_text(reached.hours * 60)} minutes to a {target.key} of {computed(reached.quality)}{scale}"
    )
    notes = [
        f"this is a run of {result.benchmark}; it compares with other {task.name} entries only if it "
        f"trained on that data and measured {target.key}"
    ]
    if table.left_out:
        notes.append(
            f"the table leaves out {counted(table.left_out, 'earlier evaluation')} at or over the task's "
            "target, so that the entry has the run's time; --whole-curve keeps them"
        )
    if lacking:
        notes.append(f"the entry is incomplete without {listed(lacking)}")
    for note in notes:
        terminal.line(("note", "bold cyan"), f": {note}")
