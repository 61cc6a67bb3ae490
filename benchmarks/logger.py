"""The cost of one event and of the import, beside mlperf-logging's in the same run.

    python benchmarks/logger.py

Each figure is the best of several fresh processes, taken in turns. The exit status is 1 if a ratio is
over its limit.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

# mllog loads a name when it is first used, so the usual one is part of the import.
IMPORTS = {"mllog": "import mllog; mllog.Run", "peer": "from mlperf_logging import mllog"}
EVENTS = 2000
# Python's defaults: pip compiled the peer's byte code, so ours may be cached too, and output is buffered.
ENVIRONMENT = {
    k: v for k, v in os.environ.items() if k not in ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED")
}

IMPORT_PROGRAM = """
import time
started = time.perf_counter()
{statement}
print(time.perf_counter() - started, file=open("seconds", "w"))
"""
EVENT_PROGRAM = """
import time
{statement}
mllog.config(filename="events.log")
logger = mllog.get_mllogger()
{setup}
started = time.perf_counter()
for step in range({events}):
    logger.event("eval_accuracy", step / 7, metadata={{"samples_count": step}})
print((time.perf_counter() - started) / {events}, file=open("seconds", "w"))
assert sum(":::MLLOG" in line for line in open("events.log")) == {events}
"""
# Events of a real run come singly, with cold caches, and each looks whether the log is still at its path.
LONE_EVENT_PROGRAM = """
import time
{statement}
mllog.config(filename="events.log")
logger = mllog.get_mllogger()
{setup}
spent = []
for step in range(101):
    time.sleep(0.002)
    started = time.perf_counter()
    logger.event("eval_accuracy", step / 7, metadata={{"samples_count": step}})
    spent.append(time.perf_counter() - started)
print(sorted(spent)[50], file=open("seconds", "w"))
"""
NO_SETUP = {"mllog": "", "peer": ""}
FILE_ONLY = {"mllog": "mllog.config(stdout=False)", "peer": "del logger.logger.handlers[0]"}

# name, program, set-up, unit, units in a second, the highest ratio allowed if there is one
CASES = [
    ("event, to a file", EVENT_PROGRAM, FILE_ONLY, "µs", 1e6, 0.20),
    ("event, to a file and stdout", EVENT_PROGRAM, NO_SETUP, "µs", 1e6, None),
    ("event, 2 ms after the last", LONE_EVENT_PROGRAM, FILE_ONLY, "µs", 1e6, None),
    ("import", IMPORT_PROGRAM, NO_SETUP, "ms", 1e3, 0.6),
]


def seconds(program: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "train.py")
        script.write_text(program)
        subprocess.run(
            [sys.executable, script], cwd=folder, env=ENVIRONMENT, stdout=subprocess.DEVNULL, check=True
        )
        return float(Path(folder, "seconds").read_text())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--repeats", type=int, default=15, help="processes for each figure (default: 15)")
    repeats = parser.parse_args().repeats

    print(f"{'':28}{'mllog':>11}{'peer':>11}{'ratio':>8}{'limit':>8}")
    within_limits = True
    for name, program, setup, unit, scale, limit in CASES:
        programs = [
            program.format(statement=IMPORTS[who], setup=setup[who], events=EVENTS) for who in IMPORTS
        ]
        turns = [[seconds(each) for each in programs] for _ in range(repeats)]
        ours, peers = (min(times) * scale for times in zip(*turns, strict=True))
        ratio = ours / peers
        within_limits &= limit is None or ratio <= limit
        print(f"{name:28}{ours:8.1f} {unit}{peers:8.1f} {unit}{ratio:8.3f}{limit or '-':>8}")
    return 0 if within_limits else 1


if __name__ == "__main__":
    sys.exit(main())
