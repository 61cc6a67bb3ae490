"""How fast the NanoGPT speedrun's records are checked, beside a plain search of each line for its loss.

    python benchmarks/speedrun.py modded-nanogpt/records

The exit status is 1 if the check takes over 20 s.
"""

import sys

from checker import MLAUDIT, timed

MOST_SECONDS = 20
PLAIN_SEARCH = r"""
import pathlib, re, sys
loss = re.compile(r"step:(\d+)/\d+ val_loss:(\S+)")
for file in pathlib.Path(sys.argv[1]).rglob("*.txt"):
    with file.open(errors="replace") as lines:
        losses = [found[2] for found in map(loss.search, lines) if found]
"""


def main(records: str) -> int:
    plain, _ = timed(sys.executable, "-c", PLAIN_SEARCH, records, status=0)
    seconds, memory = timed(MLAUDIT, "check", records, status=1)
    print(f"{seconds:.1f} s and {memory:.0f} MiB, or {seconds / plain:.1f} times as long as the plain search")
    return int(seconds > MOST_SECONDS)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
