"""What classical methods score on the reference workloads: python benchmarks/baselines [WORKLOAD...]

Each workload has a module of its name, whose METHODS map a description to a function that fits on a task's
training data and returns a `predict` for `Task.evaluate`. No setting was chosen on held-out data.
"""

import argparse
import importlib
import time
from collections.abc import Callable
from functools import partial

import trivial
from threadpoolctl import threadpool_limits

import mlaudit
from mlaudit_reference import Metrics, Predict, Task, find_workload, plan_job

RULESET = "mini-2.0"
WORKLOADS = list(mlaudit.load_ruleset(RULESET).benchmarks)


def load_task(name: str) -> Task:
    workload = find_workload(name)
    workload.prepare()
    return workload.task(plan_job(name, ruleset=RULESET).hyperparameters)


def fit_and_evaluate(fit: Callable[[Task], Predict], task: Task) -> Metrics:
    return task.evaluate(fit(task))


def print_row(workload: str, method: str, measure: Callable[[], Metrics]) -> None:
    with threadpool_limits(1):
        start = time.perf_counter()
        metrics = measure()
        seconds = time.perf_counter() - start
    score = ", ".join(f"{name} {value:.4f}".removeprefix("eval_accuracy ") for name, value in metrics.items())
    print(f"| {workload} | {method} | {score} | {seconds:.1f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Score classical methods on the reference workloads.")
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD", help="default: all")
    workloads = parser.parse_args().workloads or WORKLOADS
    if unknown := [workload for workload in workloads if workload not in WORKLOADS]:
        parser.error(f"no baseline for {', '.join(unknown)}; choose from {', '.join(WORKLOADS)}")
    print("| Workload | Method | Score | Seconds |\n|---|---|---|--:|")
    for workload in workloads:
        task = load_task(workload)
        print_row(workload, "trivial baseline", partial(getattr(trivial, workload), task))
        for method, fit in importlib.import_module(workload).METHODS.items():
            print_row(workload, method, partial(fit_and_evaluate, fit, task))


if __name__ == "__main__":
    main()
