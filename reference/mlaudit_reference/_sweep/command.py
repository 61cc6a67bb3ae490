"""Train a grid of settings over several seeds, then tabulate and plot throughput, samples to converge and
time to the target. Repeat the command to resume, or to add values or seeds."""

import argparse
import importlib.util
import re
import sys
from pathlib import Path
from typing import Any

from mlaudit import MlauditError
from mlaudit.toolkit import Terminal, format_count, join_words, locked

from .._define.lookup import find_workload
from .._define.options import Count
from .._define.suite import RETIRED_SUITE
from .._jobs.arguments import add_workload_arguments, assignment, require_inputs_taken
from .._jobs.launch import run_job
from .grid import Grid, Point, plan_grid
from .retired import as_retired, is_retired
from .store import Store, Trials
from .tables import print_tables, tabulate, write_markdown, write_runs

EXAMPLES = ["sweep image_classification --vary global_batch_size=64,256 --seeds 5"]
_MOST_SEEDS = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "benchmark",
        metavar="BENCHMARK",
        help="such as image_classification, or your own FILE.py or MODULE:CLASS",
    )
    add_workload_arguments(parser)
    add(
        "--vary",
        action="append",
        required=True,
        type=_axis,
        metavar="KEY=A,B,...",
        help="the values of a hyperparameter, or of framework, processes or threads; the first is the "
        "baseline; repeat it for a grid",
    )
    add(
        "--set",
        action="append",
        default=[],
        type=assignment,
        metavar="KEY=VALUE",
        help="change a setting in every run, such as framework=tensorflow; may be repeated",
    )
    add("--seeds", type=int, default=5, metavar="N", help="runs of each configuration; default: 5")
    add(
        "-o",
        "--output",
        type=Path,
        metavar="FOLDER",
        help="for logs, tables and the plot; default: sweeps/[SUITE-]BENCHMARK",
    )
    add("--no-train", action="store_true", help="only tabulate and plot the runs that are finished")


def run(args: argparse.Namespace) -> int:
    Count(at_most=_MOST_SEEDS).require("--seeds", args.seeds)
    workload, inputs = find_workload(args.benchmark), dict(args.input)
    require_inputs_taken([workload], inputs)
    if _reads_retired_suite(args) and RETIRED_SUITE not in workload.recipes:
        folder = args.output or Path("sweeps", workload.name)
        grid = plan_grid(args.benchmark, args.vary, args.set, inputs=inputs)
        return _sweep(as_retired(grid, folder), folder, args)
    grid = plan_grid(args.benchmark, args.vary, args.set, ruleset=args.ruleset, inputs=inputs)
    suite = grid.baseline_job._suite
    folder = args.output or Path("sweeps", f"{suite}-{grid.benchmark}" if suite else grid.benchmark)
    if args.no_train:
        return _sweep(grid, folder, args)
    folder.absolute().parent.mkdir(parents=True, exist_ok=True)
    with locked(folder, waits=False):
        return _sweep(grid, folder, args)


def _reads_retired_suite(args: argparse.Namespace) -> bool:
    if not args.no_train:
        return False
    if args.ruleset:
        return bool(args.ruleset == RETIRED_SUITE)
    return args.output is not None and is_retired(args.output)


def _sweep(grid: Grid, folder: Path, args: argparse.Namespace) -> int:
    store = Store(folder, grid)
    if changes := store.changes():
        stale = f"{changes}, so its runs are of other code or inputs"
        if not args.no_train:
            raise MlauditError(f"{stale}; choose another --output, or read the old ones with --no-train")
        Terminal().line((f"{stale}.", "yellow"))
    trials = store.finished(args.seeds)
    if not args.no_train and (pending := _pending(grid, trials, args.seeds)):
        _train(grid, store, pending, trials)
    if not any(trials.values()):
        raise MlauditError(f"no run of this grid is finished in {folder}")

    terminal, tables = Terminal(), tabulate(grid, trials)
    print_tables(tables, terminal)
    files = [folder / "tables.md", folder / "runs.csv"]
    write_markdown(tables, files[0])
    write_runs(grid, trials, files[1])
    if importlib.util.find_spec("matplotlib"):
        from .plot import write_plot

        files.append(folder / "plot.png")
        write_plot(grid, trials, files[2])
    else:
        advice = "install it and repeat the command; no finished run is made again"
        terminal.line((f"The plot needs matplotlib: {advice}.", "yellow"))
    terminal.line(f"Wrote {join_words(map(str, files))}")
    if missing := len(_pending(grid, trials, args.seeds)):
        can_go_on = grid.baseline_job.ruleset in grid.baseline_job._workload.recipes
        advice = "; repeat the command to go on" if can_go_on else ""
        terminal.line((f"The sweep lacks {format_count(missing, 'run')}{advice}.", "yellow"))
    return 1 if missing and not args.no_train else 0


def _pending(grid: Grid, trials: Trials, seeds: int) -> list[tuple[Point, int]]:
    """A run that gave up is finished too: making it again would be picking seeds."""
    return [(point, seed) for point, seed in grid.schedule(seeds) if seed not in trials[point]]


def _train(grid: Grid, store: Store, pending: list[tuple[Point, int]], trials: Trials) -> None:
    grid.baseline_job._workload.prepare()
    store.claim()
    progress = Terminal(sys.stderr)
    finished = sum(map(len, trials.values()))
    progress.line(f"{format_count(len(pending), 'run')} to make, {finished} finished earlier")
    for number, (point, seed) in enumerate(pending, 1):
        label = f"[{number}/{len(pending)}] {grid.label(point)}, seed {seed}: "
        try:
            run_job(grid.jobs[point], store.log(point, seed), seed=seed)
            trial = trials[point][seed] = store.read(point, seed)
        except MlauditError as error:  # one configuration that runs out of memory must not cost the others
            for line in f"{label}{error}".splitlines():
                progress.line((line, "red"))
            continue
        verdict = "reached the target in" if trial.converged else "gave up after"
        outcome = f"{verdict} {trial.seconds:.1f} s and {trial.samples:.0f} samples"
        progress.line(label, (outcome, "" if trial.converged else "yellow"))
    progress.line()


def _axis(text: str) -> tuple[str, list[Any]]:
    key, _, listing = (part.strip() for part in text.partition("="))
    words = [word.strip() for word in listing.split(",")]
    if not (key and all(words)):
        raise argparse.ArgumentTypeError(f"{text!r} is not KEY=A,B,...")
    if any(re.match(r"0\d", word) for word in words):
        raise argparse.ArgumentTypeError(
            f"commas separate the values in {text!r}, so write numbers like 1024 and 0.05"
        )
    values = [assignment(f"{key}={word}")[1] for word in words]
    if len(set(values)) < len(values):
        raise argparse.ArgumentTypeError(f"{text!r} has a value twice")
    return key, values
