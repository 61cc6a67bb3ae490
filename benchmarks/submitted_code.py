"""How much longer a round takes to check with its code than without.

    python benchmarks/submitted_code.py training_results_v5.1 training-5.1

The exit status is 1 if it takes over three times as long.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from checker import check, in_turns

MOST_TIMES = 3
REPEATS = 5


def copy_without_code(round_folder: Path, copy: Path) -> None:
    for package in round_folder.iterdir():
        for name in ("results", "systems"):
            if (package / name).is_dir():
                shutil.copytree(package / name, copy / package.name / name, symlinks=True)


def main(folder: str, ruleset: str) -> int:
    with tempfile.TemporaryDirectory() as bare:
        copy_without_code(Path(folder), Path(bare))
        (seconds, memory), (bare_seconds, bare_memory) = in_turns(
            REPEATS, lambda: check(folder, ruleset, status=None), lambda: check(bare, ruleset, status=None)
        )
    print(f"with code: {seconds:.2f} s and {memory:.0f} MiB")
    print(f"without: {bare_seconds:.2f} s and {bare_memory:.0f} MiB")
    print(f"{seconds / bare_seconds:.2f} times as long")
    return int(seconds > MOST_TIMES * bare_seconds)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
