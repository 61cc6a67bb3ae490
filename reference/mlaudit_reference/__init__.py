"""A harness that trains a workload to its target, and the mini suite's workloads. It imports no framework.

job = plan_job("image_classification", hyperparameters={"global_batch_size": 128})
outcome = run_job(job, "logs/result_0.txt")
"""

from ._define.download import PinnedFile, PinnedModel
from ._define.interfaces import Array, Arrays, Hyperparameters, Metrics, Predict, Task
from ._define.lookup import find_workload
from ._define.options import Choice, Count, Number
from ._define.session import Session
from ._define.workload import Recipe, Workload
from ._jobs.job import Job, Outcome
from ._jobs.launch import run_job
from ._jobs.plan import plan_job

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
