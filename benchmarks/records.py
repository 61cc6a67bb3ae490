"""How fast a TensorBoard folder is read, beside TensorBoard's own reader, and how that grows with the runs.

    python benchmarks/records.py

The scalars are invented, and written by TensorBoard's own writer. The exit status is 1 if a million of them
take longer than with that reader or over 300 MiB, or if ten times the runs take over 11 times as long.
"""

import random
import sys
import tempfile
from pathlib import Path

from tensorboard.compat.proto.event_pb2 import Event
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.summary.writer.record_writer import RecordWriter

from checker import MLAUDIT, timed

SCALARS, MOST_MIB = 1_000_000, 300
RUNS, SCALARS_A_RUN, GROWTH, MOST_GROWTH = 100, 2000, 10, 11
START = 1_760_000_000
# It is timed after its imports, which load TensorFlow where that is installed.
THEIR_READER = """
import sys, time
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
began = time.perf_counter()
events = EventAccumulator(sys.argv[1], size_guidance={"scalars": 0}).Reload()
assert sum(len(events.Scalars(tag)) for tag in events.Tags()["scalars"]) == int(sys.argv[2])
open(sys.argv[3], "w").write(str(time.perf_counter() - began))
"""


def write_run(folder: Path, scalars: int, tags: int) -> Path:
    """The metric meets its target only at the very end."""
    folder.mkdir(parents=True)
    chance = random.Random(folder.name)
    steps = scalars // tags
    with (folder / f"events.out.tfevents.{START}.host.1.0").open("wb") as stream:
        writer = RecordWriter(stream)
        writer.write(Event(wall_time=START, file_version="brain.Event:2").SerializeToString())
        for step in range(1, steps + 1):
            for tag in ["val_acc", "step_time", *(f"layer_{each}" for each in range(tags))][:tags]:
                value = Summary.Value(tag=tag, simple_value=1 if step == steps else chance.random() / 2)
                event = Event(wall_time=START + step, step=step, summary=Summary(value=[value]))
                writer.write(event.SerializeToString())
    return folder


def checked(folder: Path) -> tuple[float, float]:
    return timed(MLAUDIT, "check", folder, "--metric", "val_acc", "--at-least", "0.9", status=0)


def is_as_fast(scratch: Path, tags: int) -> bool:
    folder = write_run(scratch / f"{tags}-tags", SCALARS, tags)
    seconds, memory = checked(folder)
    timed(sys.executable, "-c", THEIR_READER, folder, str(SCALARS), scratch / "seconds", status=0)
    theirs = float((scratch / "seconds").read_text())
    print(
        f"{SCALARS} scalars of {tags} tags: {seconds:.1f} s and {memory:.0f} MiB; "
        f"TensorBoard takes {theirs:.1f} s, or {theirs / seconds:.1f} times as long",
        flush=True,
    )
    return seconds <= theirs and memory < MOST_MIB


def grows_evenly(scratch: Path) -> bool:
    seconds = []
    for runs in (RUNS, GROWTH * RUNS):
        for run in range(runs):
            write_run(scratch / f"{runs}-runs" / f"seed-{run}", SCALARS_A_RUN, tags=10)
        seconds.append(checked(scratch / f"{runs}-runs")[0])
    growth = seconds[1] / seconds[0]
    print(f"{RUNS} runs take {seconds[0]:.1f} s, and {GROWTH} times as many {growth:.1f} times as long")
    return growth <= MOST_GROWTH


def main() -> int:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        return int(not all([is_as_fast(scratch, 1), is_as_fast(scratch, 10), grows_evenly(scratch)]))


if __name__ == "__main__":
    sys.exit(main())
