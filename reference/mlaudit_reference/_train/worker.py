"""The process of one run, or of one rank. It starts in the folder of its job and its log."""

import dataclasses
import json
import os
import sys
from pathlib import Path

from mlaudit import MlauditError

from .._define.files import write_whole
from .._define.lookup import add_to_import_path
from .._jobs.job import Job
from .._jobs.launch import JOB_FILE, LOG_FILE, OUTCOME_FILE, REFUSAL_FILE
from .logged_run import train


def main() -> None:
    folder = Path.cwd()
    order = json.loads((folder / JOB_FILE).read_bytes())
    # Started there, `python -m` would have let the user's files hide libraries.
    os.chdir(order["working_directory"])
    for entry in order["import_path"]:
        add_to_import_path(entry)
    facts = {key: order[key] for key in ("seed", "device_type", "provenance", "data_files")}
    try:
        outcome = train(Job(**order["job"]), folder / LOG_FILE, **facts)
    except MlauditError as error:  # in a file, as torchrun would bury it under a traceback of its own
        write_whole(folder / REFUSAL_FILE, str(error).encode(errors="backslashreplace"))
        sys.exit(1)
    if outcome:
        (folder / OUTCOME_FILE).write_text(json.dumps(dataclasses.asdict(outcome)), encoding="utf-8")


if __name__ == "__main__":
    main()
