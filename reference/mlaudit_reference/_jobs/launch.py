"""Runs a job in a fresh process."""

import dataclasses
import json
import os
import re
import secrets
import subprocess
import sys
import tempfile
from pathlib import Path

from mlaudit import MlauditError
from mlaudit.toolkit import locked

from .._define.download import cache_folder
from .._define.files import write_whole
from .._define.suite import choose_ruleset
from .gpus import gpus_of, variables_that_show_only
from .job import Job, Outcome
from .provenance import provenance
from .tf32 import WITHOUT_TF32

JOB_FILE, LOG_FILE, OUTCOME_FILE, REFUSAL_FILE = "job.json", "log.txt", "outcome.json", "refusal.txt"
_OUTPUT_SHOWN = 3000
_THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS")
# A run has its own ranks, even when this process is itself a rank of Slurm, MPI or torchrun.
_OF_A_LAUNCHER = re.compile(
    r"((LOCAL|NODE|GROUP|ROLE)_)?(RANK|WORLD_SIZE)|NNODES|MASTER_(ADDR|PORT)|TORCHELASTIC_.*"
    r"|SLURM_(PROCID|LOCALID|NODEID|NNODES|NTASKS|NPROCS|STEP_NUM_TASKS)"
    r"|(OMPI|MV2)_COMM_WORLD_.*|PMIX?_.*|MPI_LOCAL.*"
)


def run_job(job: Job, log: str | os.PathLike[str], *, seed: int | None = None) -> Outcome:
    """Train once in a fresh process, with a fresh seed unless one is given. Missing data is fetched.

    The log appears only when the run has finished, converged or not, so a log that exists is a whole one.

    Raises:
        MlauditError: the log exists or is being made, the data cannot be fetched, there are more processes
            than GPUs, the training did not follow its settings, or the process failed.
    """
    choose_ruleset([job._workload], job.ruleset)  # the job of a retired suite is only for reading
    log = Path(log)
    log.parent.mkdir(parents=True, exist_ok=True)
    with locked(log, waits=False):
        if log.exists():
            raise MlauditError(f"{log} exists already, and a run's log is never replaced")
        return _train(job, log, seed)


def _train(job: Job, log: Path, seed: int | None) -> Outcome:
    gpus = gpus_of(job)
    data_files = job._workload.prepare()
    order = {
        "job": dataclasses.asdict(job),
        "seed": secrets.randbelow(2**31) if seed is None else seed,
        "device_type": "cuda" if gpus else "cpu",
        "provenance": provenance(job._workload),
        "data_files": None if data_files is None else [os.path.abspath(file) for file in data_files],
        "working_directory": os.getcwd(),
        "import_path": [os.path.abspath(folder) for folder in sys.path],
    }
    with tempfile.TemporaryDirectory(prefix="mlaudit-run-") as scratch:
        folder = Path(scratch)
        (folder / JOB_FILE).write_text(json.dumps(order), encoding="utf-8")
        _run_worker(job, folder, variables_that_show_only(gpus))
        write_whole(log, (folder / LOG_FILE).read_bytes())
        return Outcome(**json.loads((folder / OUTCOME_FILE).read_bytes()))


def _run_worker(job: Job, folder: Path, visible_gpus: dict[str, str]) -> None:
    command = [sys.executable, "-m"]
    if job.processes > 1:
        torchrun = ["torch.distributed.run", "--standalone", "--local-addr=localhost"]
        command += [*torchrun, f"--nproc-per-node={job.processes}", "-m"]
    command.append("mlaudit_reference._train.worker")
    inherited = {name: value for name, value in os.environ.items() if not _OF_A_LAUNCHER.fullmatch(name)}
    environment = inherited | {
        **visible_gpus,
        **WITHOUT_TF32,
        "MLAUDIT_DATA_DIR": str(cache_folder().absolute()),
        "KERAS_BACKEND": "tensorflow",
        **dict.fromkeys(_THREAD_VARIABLES, str(job.threads)),
    }
    with subprocess.Popen(
        command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as worker:
        try:
            output = worker.communicate()[0].decode(errors="replace")
        finally:
            worker.terminate()  # not kill: torchrun has to pass it on to its ranks
    if (folder / REFUSAL_FILE).exists():
        raise MlauditError((folder / REFUSAL_FILE).read_text(encoding="utf-8"))
    if worker.returncode:
        raise MlauditError(
            f"the process that trains {job.benchmark} ended with status {worker.returncode}. "
            f"Its last output:\n{output[-_OUTPUT_SHOWN:].rstrip()}"
        )
