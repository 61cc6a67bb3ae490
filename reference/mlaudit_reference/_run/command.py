"""Train workloads of the mini suite, or your own, the required number of times, write a package, then check
and score it. Repeat the command to resume after an interruption."""

import argparse
import contextlib
from pathlib import Path

from rich.console import Console
from rich.text import Text

import mlaudit
from mlaudit import MlauditError
from mlaudit.toolkit import locked, print_report

from .._define.interfaces import FRAMEWORKS
from .._define.lookup import find_workload
from .._define.options import Count
from .._define.suite import CURRENT_SUITE, choose_ruleset
from .._jobs.arguments import add_workload_arguments, assignment, require_inputs_taken
from .._jobs.job import Job, Outcome
from .._jobs.launch import run_job
from .._jobs.plan import plan_job
from .package import Package

EXAMPLES = ["run recommendation --ruleset mini-2.0", "run my_model.py --division open --set opt_name=adamw"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "benchmarks",
        nargs="*",
        metavar="BENCHMARK",
        help="a name, or your own workload as FILE.py or MODULE:CLASS; "
        f"default: all that the framework has of the ruleset, or of {CURRENT_SUITE}",
    )
    add_workload_arguments(parser)
    add("--framework", choices=list(FRAMEWORKS), default="pytorch", help="default: pytorch")
    add("--division", type=str.lower, choices=("closed", "open"), default="closed", help="default: closed")
    add(
        "--set",
        action="append",
        default=[],
        type=assignment,
        metavar="KEY=VALUE",
        help="change a hyperparameter, such as global_batch_size=128 or precision=bf16; may be repeated",
    )
    add(
        "--nproc",
        type=int,
        default=1,
        metavar="N",
        help="data-parallel processes, under torchrun; default: 1",
    )
    add("--threads", type=int, default=1, metavar="N", help="CPU threads of each process; default: 1")
    add("--latency", action="store_true", help="measure one-item inference after the clock stops")
    add("--cost-per-hour", type=float, metavar="USD", help="the machine's price, for the cost of a result")
    add(
        "--runs",
        type=int,
        metavar="N",
        help="another number of runs, for a trial or a calibration; not scored",
    )
    add(
        "-o",
        "--output",
        type=Path,
        default=Path("submissions"),
        metavar="FOLDER",
        help="default: submissions",
    )
    add(
        "--org",
        "--organisation",
        "--organization",
        default="local",
        metavar="NAME",
        help="the submitter, and the package's name in FOLDER; default: local",
    )
    add("--system", metavar="NAME", help="default: FRAMEWORK-DIVISION, after the suite if its logs name it")
    add("-v", "--verbose", action="store_true", help="show the check's notes, and every run")


def run(args: argparse.Namespace) -> int:
    if args.runs is not None:
        Count(at_most=10_000).require("--runs", args.runs)
    jobs = _jobs(args)
    rules = jobs[0]._rules
    package = Package(args.output / args.org)
    scored = all(args.runs in (None, job._benchmark_rules.runs) for job in jobs)
    for job in jobs:
        package.refuse_mixing(job)
        if scored and job.division == "closed":
            _require_reference_point(job)
    for job in jobs:
        job._workload.prepare()

    console = Console(stderr=True, soft_wrap=True)
    with contextlib.ExitStack() as locks:
        for job in jobs:
            package.results(job).parent.mkdir(parents=True, exist_ok=True)
            locks.enter_context(locked(package.results(job), waits=False))
            package.refuse_mixing(job)  # another command may have come and gone meanwhile
        for job in jobs:
            package.describe(job)
            runs = args.runs or job._benchmark_rules.runs
            _finish_runs(job, package.results(job), runs, console)

    if not scored:
        results = package.results(jobs[0]).parent
        console.print(Text(f"The logs are in {results}. They are not scored, because of --runs."))
        return 0
    console.print(Text(f"The package is {package.folder}\n"))
    report = mlaudit.check([package.results(job) for job in jobs], ruleset=rules)
    print_report(report, verbose=args.verbose)
    return 0 if report.passed else 1


def _jobs(args: argparse.Namespace) -> list[Job]:
    names = list(dict.fromkeys(args.benchmarks))
    if not names:
        names = _whole_suite(args.ruleset or CURRENT_SUITE, args.framework)
    workloads = [find_workload(name) for name in names]
    ruleset = choose_ruleset(workloads, args.ruleset)
    require_inputs_taken(workloads, dict(args.input))
    jobs = [
        plan_job(
            name,
            framework=args.framework,
            division=args.division,
            hyperparameters=dict(args.set),
            processes=args.nproc,
            threads=args.threads,
            latency=args.latency,
            cost_per_hour=args.cost_per_hour,
            org=args.org,
            system=args.system,
            ruleset=ruleset,
            inputs=dict(args.input),
        )
        for name in names
    ]
    if len({job.benchmark for job in jobs}) < len(jobs) or len({job._rules for job in jobs}) > 1:
        raise MlauditError("these workloads have the same name or different rule files: run them one by one")
    return jobs


def _whole_suite(ruleset: str, framework: str) -> list[str]:
    rules = mlaudit.load_ruleset(ruleset)
    names = [name for name in rules.benchmarks if framework in find_workload(name).frameworks]
    if not names:
        raise MlauditError(f"no workload of {rules.name} has a model in {framework}")
    return names


def _require_reference_point(job: Job) -> None:
    """The one error that `plan_job` lets through, for runs that are not scored."""
    for finding in mlaudit.plan(job._rules, job.benchmark, settings=job.hyperparameters).findings:
        if finding.severity == "error":
            raise MlauditError(
                f"{job.benchmark}: {finding.message}, so a closed result would be refused: "
                "use a smaller batch size, or --division open"
            )


def _finish_runs(job: Job, folder: Path, runs: int, console: Console) -> None:
    """A run that ended without converging is finished too: making it again would be picking seeds."""
    for number in range(runs):
        log, label = folder / f"result_{number}.txt", f"{job.benchmark} {number + 1}/{runs}"
        if log.exists():
            console.print(Text(f"{label}: finished earlier", style="dim"))
            continue
        with console.status(Text(f"{label}: training")):
            outcome = run_job(job, log)
        style = "" if outcome.converged else "yellow"
        console.print(Text(f"{label}: {_format_outcome(outcome)}", style=style))


def _format_outcome(outcome: Outcome) -> str:
    verdict = "reached the target in" if outcome.converged else "gave up after"
    figures = [f"{name} {value:.4g}" for name, value in outcome.quality.items()]
    if outcome.latency_ms:
        figures.append(f"median latency {outcome.latency_ms['median']:.3g} ms")
    return f"{verdict} {outcome.seconds:.1f} s and {outcome.samples} samples ({', '.join(figures)})"
