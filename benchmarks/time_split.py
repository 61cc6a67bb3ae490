"""How much of the valid runs' time the split explains, in whole rounds.

    python benchmarks/time_split.py ROUND...

The status is 1 if under 97% of all runs have three parts that add up, or under 90% have little other time.
"""

import argparse
import math
import sys

import mlaudit

LEAST_SPLIT, LEAST_EXPLAINED = 0.97, 0.90
LITTLE = 0.05  # of the run's time


def is_split(run: mlaudit.Run) -> bool:
    parts = [run.time.train_s, run.time.eval_s, run.time.other_s]
    return None not in parts and math.isclose(sum(parts), 60 * run.minutes, abs_tol=0.001)


def is_explained(run: mlaudit.Run) -> bool:
    return run.time.other_s is not None and run.time.other_s < LITTLE * 60 * run.minutes


def print_shares(name: str, runs: list[mlaudit.Run]) -> tuple[float, float]:
    split, explained = (sum(map(holds, runs)) / len(runs) for holds in (is_split, is_explained))
    print(f"{name}: {len(runs)} valid runs; three parts add up in {split:.1%}, other < 5% in {explained:.1%}")
    return split, explained


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rounds", nargs="+", metavar="ROUND")
    all_runs = []
    for folder in parser.parse_args().rounds:
        report = mlaudit.check(folder, jobs=None)
        runs = [run for result in report.results for run in result.runs if run.valid]
        print_shares(report.ruleset, runs)
        all_runs += runs
    split, explained = print_shares("all", all_runs)
    return int(split < LEAST_SPLIT or explained < LEAST_EXPLAINED)


if __name__ == "__main__":
    sys.exit(main())
