"""Hides published results from the history, and measures `mlaudit estimate` on them beside linear scaling.

    python benchmarks/estimates.py training-5.0 training-5.1

Each benchmark, model and size of a round is estimated without any later round. The truth is the median of
its closed scores. An error is the larger of estimate / truth and truth / estimate, less 1.
"""

import argparse
import math
import os
from collections.abc import Callable, Sequence
from multiprocessing import Pool
from statistics import fmean, median
from typing import NamedTuple

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the processes have the cores

from mlaudit import MlauditError
from mlaudit._base.groups import group_by
from mlaudit._commands.estimate.estimate import Estimator
from mlaudit._commands.estimate.grounds import Grounds
from mlaudit._history.row import Row, Timed, median_minutes, of_latest_round, on_accelerators, timed
from mlaudit._history.table import read_history
from mlaudit._history.versions import round_order

HISTORY = read_history()
ONE_ROUND = "its size in that round, where an earlier one has it"
# Which results of the benchmark are hidden, by their being of the model and by their size.
HIDING: dict[str, Callable[[bool, int, int], bool]] = {
    ONE_ROUND: lambda is_own, size, asked: is_own and size == asked,
    "its size": lambda is_own, size, asked: is_own and size == asked,
    "its size and all larger": lambda is_own, size, asked: is_own and size >= asked,
    "those sizes of every model": lambda is_own, size, asked: size >= asked,
    "its accelerator": lambda is_own, size, asked: is_own,
}


class Trial(NamedTuple):
    error: float
    is_in_range: bool
    range_factor: float
    linear_error: float | None
    batch_size_error: float | None


def error_of(estimate: float, truth: float) -> float:
    return max(estimate / truth, truth / estimate) - 1


def linear(known: Sequence[Timed], size: int) -> float:
    """From the nearest size, in its latest round."""
    nearest = min({each.size for each in known}, key=lambda other: (abs(math.log(other / size)), other))
    at_size = of_latest_round([each for each in known if each.size == nearest])
    return median_minutes(at_size) * nearest / size


def trial(hiding: str, truths: Sequence[Timed]) -> Trial | str:
    """Or why there is none."""
    asked = truths[0]

    def is_hidden(row: Row) -> bool:
        if hiding == ONE_ROUND and row.round != asked.round:
            return False
        is_own = row.accelerator == asked.accelerator
        return row.benchmark == asked.row.benchmark and HIDING[hiding](
            is_own, row.accelerators or 0, asked.size
        )

    known = [
        row for row in HISTORY if round_order(row.round) <= round_order(asked.round) and not is_hidden(row)
    ]
    comparable = [each for each in on_accelerators(timed(known)) if each.row.version == asked.row.version]
    alike = [each for each in comparable if each.accelerator == asked.accelerator]
    if not alike and hiding != "its accelerator":
        return "does not apply"
    try:
        estimate = Estimator(Grounds(known, asked.row.benchmark), {}).estimate(asked.accelerator, asked.size)
    except MlauditError:
        return "refused"
    if hiding == ONE_ROUND and not estimate.measured:
        return "does not apply"
    truth = median_minutes(truths)
    batch_sizes = [each.row.batch_size for each in truths if each.row.batch_size]
    return Trial(
        error_of(estimate.minutes.value, truth),
        estimate.minutes.low <= truth <= estimate.minutes.high,
        estimate.minutes.high / estimate.minutes.value,
        # Without its own results, linear scaling has only those of the other models.
        error_of(linear(alike or comparable, asked.size), truth) if comparable else None,
        error_of(estimate.batch_size, median(batch_sizes)) if estimate.batch_size and batch_sizes else None,
    )


def table_line(hiding: str, round_name: str, outcomes: Sequence[Trial | str]) -> str:
    trials = [each for each in outcomes if isinstance(each, Trial)]
    cells = [hiding, round_name, str(len(trials)), str(outcomes.count("refused"))]
    if trials:
        linear_errors = [each.linear_error for each in trials if each.linear_error is not None]
        batch_errors = [each.batch_size_error for each in trials if each.batch_size_error is not None]
        cells += [
            f"{median(each.error for each in trials):.1%}",
            f"{median(linear_errors):.0%}",
            f"{fmean(each.is_in_range for each in trials):.0%}",
            f"{median(each.range_factor for each in trials):.2f}",
            f"{fmean(error <= 1 for error in batch_errors):.0%}",
        ]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("rounds", nargs="+")
    rounds = parser.parse_args().rounds
    print("| Hidden | Round | Estimates | Refused | Median error | Linear scaling | In range | Top of range "
          "over estimate | Batch size within 2x |")  # fmt: skip
    with Pool() as pool:
        for hiding in HIDING:
            for round_name in rounds:
                results = [each for each in on_accelerators(timed(HISTORY)) if each.round == round_name]
                setups = group_by(results, lambda each: (each.row.benchmark, each.accelerator, each.size))
                outcomes = pool.starmap(trial, [(hiding, truths) for truths in setups.values()])
                print(table_line(hiding, round_name, outcomes), flush=True)


if __name__ == "__main__":
    main()
