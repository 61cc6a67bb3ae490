"""Times `history` and `estimate` on the bundled table, beside `mlaudit --version`.

    python benchmarks/history.py

The status is 1 if one of them takes a second or more.
"""

import statistics
import subprocess
import sys
import tempfile
import time

REPEATS = 9
LIMIT_S = 1
COMMANDS = (
    "--version",
    "history",
    "history --format json",
    "history --output history.html",
    "estimate llama2_70b_lora --accelerator H100 --accelerators 48",
    "estimate bert --deadline 10 --output choices.html",
)


def seconds_of(command: str, folder: str) -> float:
    start = time.perf_counter()
    subprocess.run(
        [sys.executable, "-m", "mlaudit", *command.split()], cwd=folder, capture_output=True, check=True
    )
    return time.perf_counter() - start


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        turns = [[seconds_of(command, folder) for command in COMMANDS] for _ in range(REPEATS)]
    medians = [statistics.median(own) for own in zip(*turns, strict=True)]
    for command, seconds in zip(COMMANDS, medians, strict=True):
        print(f"{seconds:.2f} s, {seconds / medians[0]:.1f} times the start-up: mlaudit {command}")
    return int(max(medians) >= LIMIT_S)


if __name__ == "__main__":
    sys.exit(main())
