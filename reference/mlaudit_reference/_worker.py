"""The process of one run, or of one rank. Its job and its log are in the working directory."""

import dataclasses
import json
from pathlib import Path

import mllog

from ._job import Job
from ._launch import JOB_FILE, LOG_FILE, OUTCOME_FILE
from ._loop import train

if __name__ == "__main__":
    order = json.loads(Path(JOB_FILE).read_bytes())
    outcome = train(Job(**order["job"]), order["seed"], order["provenance"], Path(LOG_FILE))
    if mllog.rank() == 0:
        Path(OUTCOME_FILE).write_text(json.dumps(dataclasses.asdict(outcome)), encoding="utf-8")
