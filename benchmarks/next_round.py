"""Hides whole rounds from the history, and measures `mlaudit estimate`'s range for the next round on them.

    python benchmarks/next_round.py

Each round of MLPerf Training is estimated from the earlier ones alone. A result has no estimate if its
benchmark or its accelerator was new.
"""

import os
from collections.abc import Iterator, Sequence
from statistics import fmean, median
from typing import NamedTuple

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the matrices are small

from mlaudit import MlauditError
from mlaudit._base.groups import group_by
from mlaudit._commands.estimate.estimate import Estimate, Estimator
from mlaudit._commands.estimate.grounds import Grounds
from mlaudit._history.row import Timed, on_accelerators, timed
from mlaudit._history.table import read_history
from mlaudit._history.versions import round_order

HISTORY = [row for row in read_history() if row.round.startswith("training-")]


class Trial(NamedTuple):
    minutes: float
    estimate: Estimate


def trials_of(hidden: Sequence[Timed]) -> Iterator[Trial]:
    known = [row for row in HISTORY if round_order(row.round) < round_order(hidden[0].round)]
    versions = {result.row.version for result in on_accelerators(timed(known))}
    for version, results in group_by(hidden, lambda result: result.row.version).items():
        if version not in versions:
            continue
        estimator = Estimator(Grounds(known, version.benchmark), {})
        for result in results:
            try:
                estimate = estimator.estimate(result.accelerator, result.size)
            except MlauditError:
                continue
            if estimate.next_round:
                yield Trial(result.minutes, estimate)


def table_line(name: str, results: int, trials: Sequence[Trial]) -> str:
    ranges = [(each.minutes, each.estimate.next_round) for each in trials]
    shares = [
        fmean(expected.low <= minutes <= expected.high for minutes, expected in ranges),
        fmean(minutes < expected.low for minutes, expected in ranges),
        fmean(each.estimate.minutes.low <= each.minutes <= each.estimate.minutes.high for each in trials),
    ]
    width = median(expected.high / expected.low for _, expected in ranges)
    cells = [name, f"{len(trials)} of {results}", *(f"{share:.0%}" for share in shares), f"{width:.2f}"]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    by_round = group_by(on_accelerators(timed(HISTORY)), lambda result: result.round)
    print("| Hidden | Results | In range | Faster | In the range of the round before | Top over bottom |")
    everything = []
    for name in sorted(by_round, key=round_order):
        if trials := list(trials_of(by_round[name])):
            print(table_line(name, len(by_round[name]), trials), flush=True)
            everything += trials
    print(table_line("all", sum(map(len, by_round.values())), everything))


if __name__ == "__main__":
    main()
