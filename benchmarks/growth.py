"""How `select` and `estimate --deadline` grow, from a large input to one of ten times that size.

    python benchmarks/growth.py

The inputs are invented, and hard. The exit status is 1 if ten times the input takes over 15 times the time,
or over 10 times the memory.
"""

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from checker import MLAUDIT, timed
from generated import RULESET, valid_events, write_log
from invented_history import LORA, row, write_history

GROWTH, MOST_TIME, MOST_MEMORY = 10, 15, 10


def select_from(folder: Path, logs: int, settings: int) -> list:
    """Every tenth job dies before it has logged what tells the series apart."""
    for index in range(logs):
        rate = 1e-4 * (1 + index % settings / logs)
        events = valid_events(index=index, minutes=10 + index / logs, opt_base_learning_rate=rate)
        write_log(folder / f"job_{index}.txt", events[:2] if index % 10 == 9 else events)
    return ["select", folder, "--ruleset", RULESET]


def estimate_from(folder: Path, sizes: int) -> list:
    rows = [
        row("NVIDIA H100", size, 200 / size**0.8, batch_size=size, joules=1e7) for size in range(1, sizes + 1)
    ]
    return ["estimate", LORA, "--deadline", "5", "--history", write_history(folder / "history.csv", rows)]


class Trial(NamedTuple):
    count: int
    prepare: Callable[[Path, int], list]
    status: int

    def measure(self, growth: int) -> tuple[float, float]:
        with tempfile.TemporaryDirectory() as folder:
            return timed(MLAUDIT, *self.prepare(Path(folder), self.count * growth), status=self.status)


TRIALS = {
    "select, logs of different settings": Trial(
        2000, lambda folder, logs: select_from(folder, logs, logs), 2
    ),
    "select, logs of one setting": Trial(2000, lambda folder, logs: select_from(folder, logs, 1), 0),
    "estimate --deadline, sizes": Trial(4000, estimate_from, 0),
}


def main() -> int:
    is_too_steep = False
    for name, trial in TRIALS.items():
        (seconds, memory), (more_seconds, more_memory) = trial.measure(1), trial.measure(GROWTH)
        time_ratio, memory_ratio = more_seconds / seconds, more_memory / memory
        print(
            f"{name}: {trial.count} take {seconds:.1f} s and {memory:.0f} MiB; "
            f"{GROWTH} times as many take {time_ratio:.1f} and {memory_ratio:.1f} times that",
            flush=True,
        )
        is_too_steep |= time_ratio > MOST_TIME or memory_ratio > MOST_MEMORY
    return int(is_too_steep)


if __name__ == "__main__":
    sys.exit(main())
