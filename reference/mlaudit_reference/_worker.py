"""The process of one run, or of one rank. It starts in the folder of its job and its log."""

import dataclasses
import json
import os
import sys
from pathlib import Path

from mlaudit import MlauditError

from ._job import Job
from ._launch import JOB_FILE, LOG_FILE, OUTCOME_FILE
from ._logged_run import train
from ._lookup import add_to_import_path


def main() -> None:
    folder = Path.cwd()
    order = json.loads((folder / JOB_FILE).read_bytes())
    # Started there, `python -m` would have let the user's files hide libraries.
    os.chdir(order["working_directory"])
    for entry in order["import_path"]:
        add_to_import_path(entry)
    outcome = train(
        Job(**order["job"]), order["seed"], order["provenance"], order["data_files"], folder / LOG_FILE
    )
    if outcome:
        (folder / OUTCOME_FILE).write_text(json.dumps(dataclasses.asdict(outcome)), encoding="utf-8")


if __name__ == "__main__":
    try:
        main()
    except MlauditError as error:
        sys.exit(str(error))
