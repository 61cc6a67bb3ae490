"""Records whose clocks the tests choose. They are written with their formats' own libraries."""

import json
from pathlib import Path

START = 1_760_000_000
ACCURACIES = (0.5, 0.7, 0.85, 0.92, 0.95)
TARGET = ("--metric", "acc", "--at-least", 0.9)


def curve(every=100, seconds=60, values=ACCURACIES, first=1):
    """Rows of step, seconds and value."""
    return [(every * count, seconds * count, value) for count, value in enumerate(values, first)]


def write_events(folder, opened, rows=(), *, tag="acc", process=1, summaries=()):
    """`opened` and the rows' seconds are since START."""
    from tensorboard.compat.proto.event_pb2 import Event
    from tensorboard.compat.proto.summary_pb2 import Summary
    from tensorboard.summary.writer.record_writer import RecordWriter

    events = [Event(wall_time=START + opened, file_version="brain.Event:2")]
    events += [Event(wall_time=START + opened, summary=summary) for summary in summaries]
    for step, seconds, value in rows:
        summary = Summary(value=[Summary.Value(tag=tag, simple_value=value)])
        events.append(Event(wall_time=START + seconds, step=step, summary=summary))
    folder.mkdir(parents=True, exist_ok=True)
    file = folder / f"events.out.tfevents.{START + opened}.host.{process}.0"
    with file.open("wb") as stream:
        for event in events:
            RecordWriter(stream).write(event.SerializeToString())
    return file


def write_text(file, text):
    file = Path(file)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(text if isinstance(text, bytes) else text.encode())
    return file


def write_table(file, rows, *, clock=True):
    lines = [f"{step},{seconds},{value}" if clock else f"{step},{value}" for step, seconds, value in rows]
    return write_text(file, "\n".join(["step,_runtime,acc" if clock else "step,acc", *lines, ""]))


def write_json_lines(file, rows):
    lines = [json.dumps({"_step": step, "_runtime": seconds, "acc": value}) for step, seconds, value in rows]
    return write_text(file, "\n".join([*lines, ""]))


def runs_in(report):
    """The steps and the minutes of each run in `check`'s JSON."""
    return [(run["steps"], run["minutes"]) for result in report["results"] for run in result["runs"]]


def codes_in(report):
    return [(finding["severity"], finding["code"]) for finding in report["findings"]]
