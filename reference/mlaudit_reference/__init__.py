"""A harness that trains a workload to its target, and the mini suite's workloads. It imports no framework.

job = plan_job("image_classification", hyperparameters={"global_batch_size": 128})
outcome = run_job(job, "logs/result_0.txt")
"""

from ._download import PinnedFile, PinnedModel
from ._interfaces import Array, Arrays, Hyperparameters, Metrics, Predict, Task
from ._job import Job, Outcome
from ._launch import run_job
from ._lookup import find_workload
from ._options import Choice, Count, Number
from ._plan import plan_job
from ._session import Session
from ._workload import Recipe, Workload

__all__ = [
    "Array",
    "Arrays",
    "Choice",
    "Count",
    "Hyperparameters",
    "Job",
    "Metrics",
    "Number",
    "Outcome",
    "PinnedFile",
    "PinnedModel",
    "Predict",
    "Recipe",
    "Session",
    "Task",
    "Workload",
    "find_workload",
    "plan_job",
    "run_job",
]
